"""The process that mixes the sound and feeds the card.

It plays silence between sounds, because a TV takes a second to wake, and would swallow a beep.
"""

import time

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.helper import serve
from funfair.drivers.buses.sound_card import BLOCK_SAMPLES, SoundCard, choose_device
from funfair.drivers.sound.messages import Message, Options
from funfair.drivers.sound.mixer import Mixer
from funfair.drivers.sound.synthesiser import SAMPLE_RATE

# A card sets the pace. This is for a device with no clock, such as ALSA's `null` or `file`.
SHORTEST_BLOCK_SECONDS = 0.998 * BLOCK_SAMPLES / SAMPLE_RATE
CATCH_UP_SECONDS = 0.1


class SoundHelper:
    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._mixer = Mixer(self.warnings.append)
        self._card: SoundCard | None = None
        self._output = "auto"
        self._buffer_ms = 0
        self._opened_as = ("", 0)
        self._due = 0.0

    def take(self, message: Message) -> None:
        if isinstance(message, Options):
            self._output = message.output
            self._buffer_ms = max(self._buffer_ms, message.buffer_ms)  # of the two drivers
        else:
            self._mixer.take(message)

    def check(self) -> None:
        try:
            device = choose_device(self._output)
            if self._card and self._opened_as == (device, self._buffer_ms):
                self._card.complaints()
                return
            self.close()  # if it is open, a better speaker has been plugged in
            self._card = SoundCard(device, SAMPLE_RATE, self._buffer_ms)
            self._opened_as = (device, self._buffer_ms)
            self._due = time.monotonic()
        except DeviceError:
            self.close()
            raise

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
        card, self._card = self._card, None
        if card:
            card.close()


if __name__ == "__main__":
    serve(SoundHelper(), Message)
