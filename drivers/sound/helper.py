"""The process that mixes the sound and feeds the card.

It plays silence between sounds, because a TV takes a second to wake, and would swallow a beep.
"""

import time
from collections.abc import Callable

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.helper import serve
from funfair.drivers.buses.sound_card import BLOCK_SAMPLES, SoundCard, choose_devices
from funfair.drivers.sound.messages import Message, Options
from funfair.drivers.sound.mixer import Mixer
from funfair.drivers.sound.synthesiser import SAMPLE_RATE

# A card sets the pace. This is for a device with no clock, such as ALSA's `null` or `file`.
SHORTEST_BLOCK_SECONDS = 0.998 * BLOCK_SAMPLES / SAMPLE_RATE
CATCH_UP_SECONDS = 0.1
RETRY_SECONDS = 30.0  # for a better output that would not open


class SoundHelper:
    def __init__(self, choose: Callable[[str], list[str]] = choose_devices) -> None:
        self.warnings: list[str] = []
        self._note: str | None = None
        self._choose = choose
        self._mixer = Mixer(self.warnings.append)
        self._card: SoundCard | None = None
        self._output = "auto"
        self._buffer_ms = 0
        self._chosen_from: tuple[list[str], int] = ([], 0)
        self._retry_at = 0.0
        self._due = 0.0

    def take(self, message: Message) -> None:
        if isinstance(message, Options):
            self._output = message.output
            self._buffer_ms = max(self._buffer_ms, message.buffer_ms)  # of the two drivers
        else:
            self._mixer.take(message)

    def check(self) -> str | None:
        try:
            devices = self._choose(self._output)
            if self._chosen_from[1] != self._buffer_ms or (
                self._card and self._card.device not in devices
            ):
                self.close()
            # Trying a card holds the mixer up, so one that failed is tried again only in silence.
            retry = self._note and self._mixer.is_silent and time.monotonic() >= self._retry_at
            if self._card and self._chosen_from[0] == devices and not retry:
                self._card.complaints()
            else:
                self._open_the_best(devices)
        except DeviceError:
            self.close()
            raise
        return self._note

    def _open_the_best(self, devices: list[str]) -> None:
        self._chosen_from = (devices, self._buffer_ms)
        self._retry_at = time.monotonic() + RETRY_SECONDS
        failures: list[DeviceError] = []
        for device in devices:
            if not (self._card and self._card.device == device):
                if self._card and self._card.device == "default":
                    self.close()  # it may be holding that very card
                try:
                    card = SoundCard(device, SAMPLE_RATE, self._buffer_ms)
                except DeviceError as error:
                    failures.append(error)
                    continue
                self.close()
                self._card, self._due = card, time.monotonic()
            self._note = f"it plays to {device}, since it {failures[0]}" if failures else None
            return
        raise failures[0]

    def work(self) -> float | None:
        if self._card is None:
            return None
        if (now := time.monotonic()) >= self._due:
            try:
                self._card.play(self._mixer.mix(BLOCK_SAMPLES))
            except DeviceError:
                self.close()
                raise
            self._due = max(self._due, now - CATCH_UP_SECONDS) + SHORTEST_BLOCK_SECONDS
        return max(0.0, self._due - time.monotonic())

    def close(self) -> None:
        card, self._card, self._note = self._card, None, None
        if card:
            card.close()


if __name__ == "__main__":
    serve(SoundHelper(), Message)
