"""The streams: status for watchers, and outputs for the panel."""

import binascii
import io
from collections import deque
from typing import Any

from PIL import Image

from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.daemon.control.varlink import Feed, Parameters
from funfair.daemon.logs import Entry
from funfair.games.engine.kinds import ONLY_ONE


class PngCache:
    """However many clients ask, a frame is encoded once."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[Image.Image, str]] = {}

    def png(self, key: str, picture: Image.Image) -> str:
        last = self._last.get(key)
        if last is None or (last[0] is not picture and last[0] != picture):
            file = io.BytesIO()
            picture.save(file, "PNG", compress_level=1)
            last = picture, binascii.b2a_base64(file.getbuffer(), newline=False).decode()
        self._last[key] = picture, last[1]
        return last[1]


class StatusFeed(Feed):
    gap_seconds = 0.1

    def __init__(self, cabinet: Cabinet) -> None:
        self._cabinet = cabinet
        self._told: object = None

    def news(self) -> Parameters | None:
        if (state := self._cabinet.state()) == self._told:
            return None
        self._told = state
        return self._cabinet.status(state)


class OutputFeed(Feed):
    gap_seconds = 1 / 40

    def __init__(self, cabinet: Cabinet, recent: deque[Entry], pngs: PngCache) -> None:
        self._cabinet = cabinet
        self._recent = recent
        self._pngs = pngs
        self._told: dict[str, object] = {}
        self._told_faults: dict[str, str] | None = None
        self._last_entry = 0

    def news(self) -> Parameters | None:
        news: dict[str, object] = {"devices": self._changed_views(), "events": self._new_events()}
        models = self._cabinet.hardware.models
        faults: dict[str, str] = {
            name: model.fault for name, model in models.items() if model.fault != "none"
        }
        if faults != self._told_faults:
            news["faults"] = self._told_faults = faults
        return news if news["devices"] or news["events"] or "faults" in news else None

    def _changed_views(self) -> dict[str, object]:
        hardware = self._cabinet.hardware
        wiring = self._cabinet.config.setup.wiring
        changed = {}
        for name, driver in hardware.drivers.items():
            view = hardware.view(name)
            model: Any = hardware.models.get(name)
            if isinstance(view, Image.Image):
                # A sound model shows the same as its driver, whose picture costs nothing.
                picture = model.picture() if model and model.fault != "none" else view
                view = {"png": self._pngs.png(name, picture)}
            elif model and not driver.serves_others:
                view = {**(view if isinstance(view, dict) else {}), **model.get()}
            if isinstance(view, dict) and (kind := wiring.type_of(name)) not in ONLY_ONE:
                view = {**view, "type": kind}
            if view is not None and view != self._told.get(name):
                self._told[name] = changed[name] = view
        return changed

    def _new_events(self) -> list[dict[str, object]]:
        entries = [entry for entry in self._recent.copy() if entry.number > self._last_entry]
        if entries:
            self._last_entry = entries[-1].number
        return [{"time": entry.time, "level": entry.level, "text": entry.text} for entry in entries]
