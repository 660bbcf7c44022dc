"""The tracks and the buzzer's notes through the Pi's own sound: HDMI, a USB speaker or the jack."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Priority
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.helped import HelpedDriver
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings, PortPath
from funfair.drivers.sound.effects import Effects
from funfair.drivers.sound.messages import Message, Music, Notes, Options, Sounding, Tunes, Volume
from funfair.games.core.sound_files import SoundFile
from funfair.games.kit import Track

MOST_NOTES = 4096  # what fits into one message
IF_SILENT = "turn up the volume, on the TV or speaker too, and check `output`"


class AlsaSettings(DeviceSettings, frozen=True, kw_only=True):
    chip: Literal["alsa"] = "alsa"
    output: PortPath = "auto"
    """Or "hdmi", "usb", "jack", or the name of an ALSA device."""
    buffer_ms: Annotated[int, Meta(ge=12, le=500)] = 24

    @property
    def bus(self) -> str:
        return f"sound ({self.output})"


class AlsaMp3Settings(AlsaSettings, frozen=True, kw_only=True):
    folder: PortPath = "/etc/funfair/sounds"


class _Alsa(HelpedDriver):
    def __init__(self, settings: AlsaSettings, board: Board, report: Report) -> None:
        super().__init__(settings.bus, "funfair.drivers.sound.helper", board, report)
        self._options = Options(settings.output, settings.buffer_ms)
        self._volume = 0
        self._begun = 0

    def stop(self) -> None:
        raise NotImplementedError

    def halt(self) -> None:
        self.stop()

    def set_volume(self, volume: int) -> None:
        self._volume = volume
        self.run_once(self._send_volume, Priority.URGENT)

    def set_up(self) -> Steps:
        yield from self.connect(self._options)
        self._send_volume()

    def _send_volume(self) -> None:
        self._send(Volume(self._volume))

    def _send(self, message: Message) -> None:
        if not self.helper.send(message):
            raise DeviceError("the helper process for sound has fallen behind")


class AlsaMp3(_Alsa):
    Settings = AlsaMp3Settings

    def __init__(self, settings: AlsaMp3Settings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self._folder = settings.folder
        self._tracks: Mapping[int, Track | SoundFile] = {}
        self._effects = Effects()
        self._wanted = Music(None)

    def play(self, track: int | SoundFile, loop: bool = False) -> None:
        self._want(self._music(int(track), loop))

    def effect(self, track: int | SoundFile) -> None:
        self._effects.begin(int(track))
        self.run_once(self._send_effects, Priority.URGENT)

    def stop(self) -> None:
        if self._effects.newest:
            self._effects.end_all()
            self.run_once(self._send_effects, Priority.URGENT)
        if self._wanted.number is not None:
            self._want(Music(None))

    def meet(self, neighbours: Neighbours) -> None:
        self._tracks = neighbours.tracks

    def set_up(self) -> Steps:
        yield from super().set_up()
        self._send(Tunes(self._folder))
        self._effects.end_all()
        self._send_effects()
        if not self._wanted.loop:
            self._wanted = Music(None)  # a jingle is stale by now
        self.run_once(self._send_music)

    def view(self) -> dict[str, object]:
        wanted = self._wanted
        return {
            "track": wanted.number,
            "asked_for": wanted.number,
            "loop": wanted.loop,
            "volume": self._volume,
            "tracks_begun": self._begun,
            "effects": self._effects.newest,
        }

    def self_test(self, operator: Operator) -> None:
        self.play(1)
        operator.confirm("Do you hear a tune?", IF_SILENT)

    def _music(self, number: int, loop: bool = False) -> Music:
        if isinstance(track := self._tracks.get(number), SoundFile):
            return Music(number, loop=loop, file=str(track._path))
        return Music(number, track, loop)

    def _send_effects(self) -> None:
        newest = self._effects.newest
        self._send(Sounding({serial: self._music(number) for serial, number in newest}))

    def _want(self, music: Music) -> None:
        self._wanted = music
        self._begun += 1
        self.run_once(self._send_music, Priority.URGENT)

    def _send_music(self) -> None:
        self._send(self._wanted)


class AlsaBuzzer(_Alsa):
    Settings = AlsaSettings
    _tune: tuple[tuple[float, float], ...] = ()

    def play(self, notes: Sequence[tuple[float, float]]) -> None:
        """Play (hertz, seconds) pairs, in place of whatever is playing. 0 Hz is a rest."""
        self._tune = tuple(notes[:MOST_NOTES]) if self._volume else ()
        self._begun += 1
        self.run_once(self._send_notes, Priority.URGENT)

    def stop(self) -> None:
        if self._tune:
            self.play(())

    def set_up(self) -> Steps:
        yield from super().set_up()
        self._send(Notes(()))  # a `stop` may have been dropped while it was down

    def view(self) -> dict[str, object]:
        return {"tune": self._tune, "tunes_begun": self._begun}

    def self_test(self, operator: Operator) -> None:
        self.play([(523, 0.3), (659, 0.3), (784, 0.3)])
        operator.confirm("Did you hear three rising tones?", IF_SILENT)

    def _send_notes(self) -> None:
        self._send(Notes(self._tune))
