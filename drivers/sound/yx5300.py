"""YX5300, DFPlayer Mini or one of their clones: plays MP3 files from its own card."""

import logging
import math
from collections.abc import Iterator, Mapping
from typing import Literal

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import Claim, DeviceSettings, PortPath, port_claims
from funfair.drivers.sound import yx5300_frames as wire
from funfair.drivers.sound.effects import Effects
from funfair.drivers.sound.yx5300_frames import Frame, FrameReader
from funfair.games.core.sound_files import SoundFile
from funfair.games.kit import Track

log = logging.getLogger(__name__)

BAUD = 9600
FOLDER = 1  # tracks go by folder and name: an index follows the order of copying instead
LAST_TRACK = 255
FILE_FOLDERS = range(2, 100)  # for games' own sound files
ANSWER_SECONDS = 1.2  # the slowest clone known takes 1.05 s
START_SECONDS = 1.8  # and 1.6 s to know that it is playing
SHORTEST_LOOP_SECONDS = 0.5  # "finished" often comes twice
RESET_SECONDS = 3.0  # a module that has reset says "ready" within this
TRIES = 3
# A rushed module drops commands. Each gap includes the 10 ms that a frame takes on the wire.
GAP_SECONDS = 0.035
SLOW_GAP_SECONDS = 0.36
LONGER_GAPS = {wire.PLAY_FROM_FOLDER: 0.06, wire.SELECT_DEVICE: 0.22}
QUERIES = (wire.QUERY_STATE, wire.QUERY_VOLUME)


def place_on_card(number: int) -> tuple[int, int]:
    """The folder, and the number in it. A sound file's own number is spread over the folders."""
    if number <= LAST_TRACK:
        return FOLDER, number
    folder, file = divmod(number, LAST_TRACK)
    return FILE_FOLDERS[folder % len(FILE_FOLDERS)], file + 1


def _play_frame(number: int) -> Frame:
    folder, file = place_on_card(number)
    return Frame(wire.PLAY_FROM_FOLDER, folder << 8 | file)


class Mp3Settings(DeviceSettings, frozen=True, kw_only=True):
    chip: Literal["yx5300"] = "yx5300"
    port: PortPath = "/dev/serial0"
    checksum: bool = True
    """False for a clone that takes only frames without one."""
    replies: bool = True
    """False for a module that never answers, or whose TX is not wired."""

    def claims(self) -> Iterator[Claim]:
        return port_claims(self.port)


class Yx5300(Driver):
    """Holds what is wanted, and sends whichever command brings the module closer to it.

    So commands never pile up behind the gaps, and `stop` waits for one gap at most.
    """

    Settings = Mp3Settings
    check_seconds = 4.0
    check_seconds_in_use = 2.0

    def __init__(self, settings: Mp3Settings, board: Board, report: Report) -> None:
        self._uart = board.uart(settings.port)
        super().__init__(self._uart, report)
        self._settings = settings
        self._reader = FrameReader()
        self._volume = 0
        self._wanted: tuple[int, int | None, bool] = (0, None, False)  # serial, track, loop
        self._effects = Effects()  # for the panel, which can mix them
        self._music_ends_at = -math.inf
        self._effect_serial: int | None = None
        self._sent_volume: int | None = None
        self._sent_serial: int | None = None
        self._extras: list[Frame] = []
        self._next_turn: Timer | None = None
        self._setting_up = False

        self._last_command = wire.STOP
        self._sent_at = {wire.STOP: -math.inf}  # by command
        self._free_at = 0.0
        self._awaiting: dict[int, Timer] = {}  # each runs out if its query goes unanswered
        self._missed_answers = 0
        self._refusals = 0
        self._refused: int | None = None  # the command, until it is tried again
        self._refusal: str | None = None
        self._card_is_out = False
        self._tracks: Mapping[int, Track | SoundFile] = {}
        self._on_trial: int | None = None  # the last track begun, until it is known to have played
        self._resets = 0  # in a row, each as a track began
        self._missing: set[int] = set()

        # What this module has shown itself to be.
        self._answer_seconds = 0.0
        self._slow = False
        self._knows_its_state = False

    def play(self, track: int | SoundFile, loop: bool = False) -> None:
        if isinstance(track, int) and not (1 <= track <= LAST_TRACK or track in self._tracks):
            log.warning("the MP3 module has no track %d; they are 1 to %d", track, LAST_TRACK)
            return
        seconds = known.seconds if (known := self._tracks.get(int(track))) else 0.0
        self._music_ends_at = math.inf if loop else self.bus.now() + seconds
        self._want(int(track), loop)

    def effect(self, track: int | SoundFile) -> None:
        """The module plays one thing at a time, and the music comes first."""
        self._effects.begin(int(track))
        if self.bus.now() >= self._music_ends_at:
            self._effect_serial = self._wanted[0] + 1
            self._want(int(track), False)

    def stop(self) -> None:
        self._effects.end_all()
        self._music_ends_at = -math.inf
        if self._wanted[1] is not None:
            self._want(None, False)

    def set_volume(self, volume: int) -> None:
        self._volume = volume
        self.run_once(self._send_next)

    def halt(self) -> None:
        self.stop()

    def meet(self, neighbours: Neighbours) -> None:
        self._tracks = neighbours.tracks

    def set_up(self) -> Steps:
        self._setting_up = True  # a module that has just reset would play at full volume
        self._uart.open(BAUD, lambda: self.guard(self._receive))
        self._reader = FrameReader()
        self._awaiting.clear()
        self._slow = not self._settings.replies
        if self._settings.replies:
            if self._free_at > self.bus.now():
                yield self._free_at - self.bus.now()
            self._write(Frame(wire.QUERY_STATE))
            while self._awaiting:
                yield 0.005
        self._drop_jingle()  # it is stale by now
        self._sent_volume = self._sent_serial = None
        self._extras = [Frame(wire.SELECT_DEVICE, wire.CARD)]
        self._setting_up = False
        self.run_once(self._send_next)

    def check(self) -> None:
        if self._settings.replies:
            self._ask(wire.QUERY_STATE)
        else:
            self._sent_volume = None  # it may have reset unheard
        self._send_next()

    def leave_safe(self) -> Steps:
        yield max(0.0, min(self._free_at - self.bus.now(), SLOW_GAP_SECONDS))
        self._write(Frame(wire.STOP))

    def view(self) -> dict[str, object]:
        serial, track, loop = self._wanted
        music = None if serial == self._effect_serial else track
        order = {"asked_for": music, "loop": loop, "tracks_begun": serial}
        return {"track": track, "volume": self._volume, "effects": self._effects.newest, **order}

    def self_test(self, operator: Operator) -> None:
        self.play(1)
        operator.confirm(
            "Do you hear a tune?",
            "check the speaker and the volume, and fill the card with `funfair sounds`",
        )

    # Sending.

    def _want(self, track: int | None, loop: bool) -> None:
        self._wanted = (self._wanted[0] + 1, track, loop)
        self.run_once(self._send_next, Priority.URGENT)

    def _drop_jingle(self) -> None:
        serial, track, loop = self._wanted
        self._wanted = (serial, track if loop else None, loop)

    def _ask(self, query: int) -> None:
        if query not in self._awaiting and Frame(query) not in self._extras:
            self._extras.append(Frame(query))

    def _send_next(self) -> None:
        if self._next_turn is not None:
            self._next_turn.cancel()
        if self._setting_up or (frame := self._next_frame()) is None:
            return
        if (wait := self._free_at - self.bus.now()) <= 0:
            self._note_sent(frame)
            self._write(frame)
            wait = self._free_at - self.bus.now()
        if self._next_frame() is not None:
            self._next_turn = self.later(wait, self._send_next)

    def _next_frame(self) -> Frame | None:
        serial, track, _ = self._wanted
        if self._extras and self._extras[0].command == wire.SELECT_DEVICE:
            return self._extras[0]
        if serial != self._sent_serial and track is None:
            return Frame(wire.STOP)
        # It powers on at full volume, so no track begins until the volume is known to be set.
        if wire.QUERY_VOLUME in self._awaiting:
            return None
        if self._volume != self._sent_volume:
            return Frame(wire.SET_VOLUME, self._volume)
        if Frame(wire.QUERY_VOLUME) in self._extras:
            return Frame(wire.QUERY_VOLUME)
        if serial != self._sent_serial and track is not None:
            return _play_frame(track)
        return self._extras[0] if self._extras else None

    def _note_sent(self, frame: Frame) -> None:
        if frame in self._extras:
            self._extras.remove(frame)
        if frame.command == self._refused:
            self._refused = None
        if frame.command == wire.SET_VOLUME:
            self._sent_volume = frame.value
            if not self._slow:
                self._ask(wire.QUERY_VOLUME)
        elif frame.command in (wire.STOP, wire.PLAY_FROM_FOLDER):
            serial, track, loop = self._wanted
            if frame != (Frame(wire.STOP) if track is None else _play_frame(track)):
                return  # the game changed its mind this very moment
            self._sent_serial = serial
            self._extras = [extra for extra in self._extras if extra.command != wire.REPEAT]
            if track is not None:
                self._on_trial = track
                repeat = wire.REPEAT_ON if loop else wire.REPEAT_OFF
                self._extras.insert(0, Frame(wire.REPEAT, repeat))

    def _write(self, frame: Frame) -> None:
        self._uart.write(frame.encode(self._settings.checksum))
        command, now = frame.command, self.bus.now()
        self._last_command, self._sent_at[command] = command, now
        self._free_at = now + max(
            LONGER_GAPS.get(command, GAP_SECONDS),
            SLOW_GAP_SECONDS if self._slow else 0.0,
            min(2 * self._answer_seconds, ANSWER_SECONDS),
        )
        if command in QUERIES:
            self._awaiting[command] = self.later(ANSWER_SECONDS, lambda: self._miss(command))

    def _seconds_since(self, command: int) -> float:
        return self.bus.now() - self._sent_at.get(command, -math.inf)

    # Listening.

    def _receive(self) -> None:
        data = self._uart.read()
        if self._settings.replies and (frames := self._reader.feed(data)):
            for frame in frames:
                self._hear(*frame)
            self.set_unfit(self._fault())
            self.run_once(self._send_next)

    def _hear(self, reply: int, value: int) -> None:
        if reply in self._awaiting:
            self._awaiting.pop(reply).cancel()
            self._answer_seconds = self._seconds_since(reply)
            if reply == wire.QUERY_STATE:
                self._hear_state(value & 0xFF)
            elif value != self._sent_volume:
                self._slow_down()
        elif reply == wire.ERROR:
            self._hear_error(value)
        elif reply == wire.READY and self._has_just_begun:
            self._hear_reset()
        elif reply in (wire.READY, wire.CARD_INSERTED):
            # Some modules answer "select the card" with one of these.
            if self._seconds_since(wire.SELECT_DEVICE) < ANSWER_SECONDS and not self._card_is_out:
                self._sent_volume = None
            else:
                self._refused, self._card_is_out, self._on_trial = None, False, None
                self._missing.clear()  # it may be another card
                self.restart()
        elif reply == wire.CARD_REMOVED:
            self._card_is_out = True
        elif reply in wire.FINISHED and self._knows_its_state:
            self._ask(wire.QUERY_STATE)
        elif reply in wire.FINISHED:
            self._loop_by_hand(SHORTEST_LOOP_SECONDS)

    @property
    def _has_just_begun(self) -> bool:
        is_recent = self._seconds_since(wire.PLAY_FROM_FOLDER) < RESET_SECONDS
        return is_recent and self._on_trial is not None

    def _hear_reset(self) -> None:
        """The speaker's first surge can pull a weak supply down. The track gets a few tries."""
        self._resets += 1
        self._on_trial = self._sent_volume = self._sent_serial = None
        self._hold_back()
        if self._resets >= TRIES:
            self._drop_jingle()
            self._free_at = self.bus.now() + RESET_SECONDS  # each try is a click in the speaker

    def _fault(self) -> str | None:
        """Why it cannot be doing its job, although it answers."""
        if self._card_is_out:
            return "its card was taken out"
        if self._resets >= TRIES:
            return "it resets whenever it starts to play; give it a stronger 5 V, or lower `volume`"
        if self._missing:
            names = ", ".join(sorted(self._tracks[number].name for number in self._missing))
            return f"its card lacks {names}; fill it with `funfair sounds`"
        return self._refusal

    def _hear_state(self, state: int) -> None:
        self._missed_answers = 0
        self._card_is_out &= state != wire.PLAYING  # "inserted" can be lost on the wire
        if self._refused is None and not self._card_is_out:
            self._refusals, self._refusal = 0, None
        if self._on_trial is not None and not self._has_just_begun:
            self._missing.discard(self._on_trial)
            self._on_trial, self._resets = None, 0
        # A GD3200B says "stopped" whatever it is doing.
        self._knows_its_state |= state == wire.PLAYING
        if state == wire.STOPPED and self._knows_its_state:
            self._loop_by_hand(START_SECONDS)

    def _hear_error(self, error: int) -> None:
        command = self._last_command
        just_played = self._seconds_since(wire.PLAY_FROM_FOLDER) < START_SECONDS
        if just_played and error in wire.NO_SUCH_TRACK:
            log.warning("the MP3 module's card lacks a track; fill it with `funfair sounds`")
            if self._on_trial and self._on_trial in self._tracks:  # others are a game's mistake
                self._missing.add(self._on_trial)
            self._on_trial = None
        elif command in self._awaiting:
            self._miss(command, error)
        elif command in (wire.SET_VOLUME, wire.PLAY_FROM_FOLDER):  # it can do without the others
            self._refused = command
            self._refusals += 1
            self._hold_back()
            if command == wire.SET_VOLUME:
                self._sent_volume = None
            else:
                self._sent_serial = self._on_trial = None
            if self._refusals >= TRIES:
                self._drop_jingle()
                self._refusal = self._explain(error)

    def _miss(self, query: int, error: int | None = None) -> None:
        """A query got no answer, or an error for one."""
        self._awaiting.pop(query).cancel()
        if query == wire.QUERY_VOLUME:
            self._slow_down()
        elif self._setting_up or self._missed_answers + 1 >= TRIES:
            if self._setting_up and error in (None, wire.ASLEEP):
                self._write(Frame(wire.RESET))
            self._setting_up = True
            raise DeviceError(self._explain(error))
        else:
            self._missed_answers += 1
            self._hold_back()
            self._ask(query)
        self._send_next()

    def _slow_down(self) -> None:
        """It missed the volume, or cannot say. From now on it gets time for every command."""
        self._slow = True
        self._sent_volume = None
        self._hold_back()

    def _hold_back(self) -> None:
        self._free_at = max(self._free_at, self._sent_at[self._last_command] + SLOW_GAP_SECONDS)

    def _loop_by_hand(self, after_seconds: float) -> None:
        """Some clones ignore the repeat command."""
        serial, _, loop = self._wanted
        began = loop and serial == self._sent_serial
        if began and self._seconds_since(wire.PLAY_FROM_FOLDER) > after_seconds:
            self._sent_serial = None

    def _explain(self, error: int | None) -> str:
        other_form = f"try checksum = {str(not self._settings.checksum).lower()}"
        if error is None:
            return (
                f"no answer on {self._uart.path}; check its power and card, cross TX and RX, "
                f"or {other_form}. For a module that never answers, set replies = false"
            )
        if error in wire.BAD_FRAME:
            return f"it cannot read the commands (error {error}); {other_form}"
        return f"it refuses commands (error {error}); give it a FAT32 card of 32 GB or less"
