"""A speaker on the Pi, and the helper that mixes for it."""

import math
from typing import Any

from funfair.drivers.sim.core.helper import HelpedModel, SimHelper
from funfair.drivers.sim.core.world import World
from funfair.drivers.sound.alsa import AlsaSettings
from funfair.drivers.sound.messages import Message, Music, Notes, Sounding, Volume


class _OnTheSpeaker(HelpedModel):
    def __init__(self, settings: AlsaSettings, world: World) -> None:
        super().__init__(world)
        speaker = world.helpers.setdefault(settings.bus, SimHelper(Message, "no speaker is there"))
        assert isinstance(speaker, SimHelper)
        speaker.models.append(self)
        self._speaker = speaker
        self.power_on()

    @property
    def _silent(self) -> bool:
        return any(model.fault != "none" for model in self._speaker.models)


class AlsaMp3Model(_OnTheSpeaker):
    def power_on(self) -> None:
        self._volume = 0
        self._track: int | None = None
        self._ends_at = 0.0
        self.effects: dict[int, Music] = {}

    def take(self, message: Message) -> None:
        match message:
            case Volume(volume):
                self._volume = volume
            case Music(number, track, loop, file):
                seconds = track.seconds if track else self.world.track_seconds.get(number or 0, 0)
                self._track = number if track or file else None
                self._ends_at = math.inf if loop else self.world.now() + seconds
            case Sounding(effects):
                self.effects = effects

    def get(self) -> dict[str, Any]:
        playing = self.world.now() < self._ends_at and not self._silent
        return {"track": self._track if playing else None, "volume": self._volume}


class AlsaBuzzerModel(_OnTheSpeaker):
    def power_on(self) -> None:
        self._volume = 0
        self._playing = (0.0, Notes(()))

    def take(self, message: Message) -> None:
        match message:
            case Volume(volume):
                self._volume = volume
            case Notes():
                self._playing = (self.world.now(), message)

    def get(self) -> dict[str, Any]:
        ends_at, tune = self._playing
        for hz, seconds in tune.notes if self._volume and not self._silent else ():
            ends_at += seconds
            if self.world.now() < ends_at:
                return {"hz": round(hz)}
        return {"hz": 0}
