"""What the coach sends in each state, and what it makes of the boats' answers."""

import math
from collections.abc import Callable

from funfair.games.coach.settings import CoachSettings
from funfair.games.coach.shake import Shake
from funfair.games.coach.states import OURS, PATIENCE_SECONDS, TRANSITIONS, Cause, State
from funfair.games.kit import Event, Press, Stage, Tilt, Timer
from funfair.games.kit.boats import (
    LOWEST_MORALE,
    BoatAvailable,
    BoatMorale,
    BoatMutiny,
    BoatTaken,
    Radio,
    Sticks,
    notch,
)

SLOT_SECONDS = 0.21  # a little longer than the radio's, so that no backlog can last
ASSERT_SECONDS = 1.0
ANALOG_SECONDS = 1.0
VELOCITY_DUE_SECONDS = 0.8  # a boat stops its motors after a second without
MUTINY_SECONDS = 10.0  # a boat throws off a coach who has not put its mutiny down by then
TIME_TO_SHAKE_SECONDS = 3.0


class Helm:
    """Its timers run on in a pause, because the boat's do."""

    def __init__(
        self, stage: Stage, settings: CoachSettings, on_change: Callable[[State, Cause], object]
    ) -> None:
        """`on_change` hears of the state that was left, and why."""
        self.state = State.STARTUP
        self.boat: int | None = None
        self.morale: int | None = None
        self.team_colour: str = settings.team_colour
        self.shake = Shake(settings.shake_g)
        self._stage = stage
        self._settings = settings
        self._on_change = on_change
        self._radio = stage.device("radio", Radio)
        self._sending: Timer | None = None
        self._patience: Timer | None = None
        self._velocity_at = self._analog_at = -math.inf
        self._digital_wanted = False
        self._mutiny_at = 0.0
        self._boat_in_mutiny = False
        self._deadline: Timer | None = None

    @property
    def sticks(self) -> Sticks:
        return self._stage.latest(Sticks) or Sticks()

    def begin(self) -> None:
        self._radio.sign_on(self._settings.team_number)
        self._choose(self._settings.team_number)
        self._enter(State.STARTUP)

    def end(self) -> None:
        """The radio itself stops the boat and lets it go."""
        _cancel(self._sending, self._patience, self._deadline)

    def hold_mutiny(self) -> None:
        """A boat knows no pause, and would throw us off. So its mutiny is put down on the air, and
        goes on here: the player still owes the shake, within the time that was left.
        """
        if self.state is State.MUTINY and not self._deadline and self._stage.rules_version >= 2:
            left = self._mutiny_at + MUTINY_SECONDS - self._stage.now
            self._deadline = self._stage.after(max(left, TIME_TO_SHAKE_SECONDS), self._give_up)
            self._keep_sending(SLOT_SECONDS, self._keep_boat)

    def handle(self, event: Event) -> None:
        match event:
            case BoatAvailable(boat) if self.boat in (None, boat):
                self._choose(boat)
                if self.state is State.ASSERTING:
                    self._renew_patience()
                self._follow(Cause.AVAILABLE)
            case BoatTaken(self.boat, coach):
                self._follow(Cause.WON if coach == self._settings.team_number else Cause.LOST)
            case BoatMorale(self.boat, morale) if self.state in OURS:
                self._renew_patience()
                if self.state is not State.MUTINY:
                    self.morale = morale
                if morale > LOWEST_MORALE:
                    self._boat_in_mutiny = False
                    self._follow(Cause.MORALE)
            case BoatMutiny(self.boat) if self.state in OURS:
                self._renew_patience()
                self.morale, self._boat_in_mutiny = LOWEST_MORALE, True
                self._follow(Cause.MUTINY)
            case Tilt() if self.state is State.MUTINY and not self._stage.paused:
                self.shake.feel(event, self._stage.now)
                if self.shake.progress(self._stage.now) == 1:
                    self._follow(Cause.SHAKEN)
            case Press("red"):
                self._follow(Cause.ASSERT)
            case Press("yellow") if self.state in OURS:
                self._radio.jettison()
                self._follow(Cause.JETTISON)
            case Press("green") if self.state is State.PAIRED:
                self._digital_wanted = True
            case Press("blue") if self.state not in OURS:
                self.team_colour = "blue" if self.team_colour == "red" else "red"

    def _follow(self, cause: Cause) -> None:
        before = self.state
        if (following := TRANSITIONS[before].get(cause)) is not None:
            self._enter(following)
            self._on_change(before, cause)

    def _enter(self, state: State) -> None:
        self.state = state
        _cancel(self._sending, self._deadline)
        self._deadline = None
        self._renew_patience()
        if state not in OURS:
            self.morale = None
        match state:
            case State.STARTUP | State.AWAITING_RESULT:
                self._keep_sending(
                    ASSERT_SECONDS, lambda: self._radio.assert_command(self.team_colour)
                )
            case State.UNPAIRED:
                self._choose(None)
            case State.PAIRED:
                self.morale = self.morale or 0
                self._velocity_at, self._digital_wanted = -math.inf, False
                self._keep_sending(SLOT_SECONDS, self._fill_slot)
            case State.MUTINY:
                self.shake = Shake(self._settings.shake_g)
                self._mutiny_at = self._stage.now
                if self._stage.paused:
                    self.hold_mutiny()
            case State.SUPPRESSING:
                self._keep_sending(SLOT_SECONDS, self._radio.suppress_mutiny)

    def _keep_boat(self) -> None:
        if self._boat_in_mutiny:
            self._radio.suppress_mutiny()
        else:
            self._radio.steer(0, 0)

    def _give_up(self) -> None:
        """The boat then says that it is free, as it does after a mutiny of its own."""
        _cancel(self._sending)
        self._radio.jettison()

    def _fill_slot(self) -> None:
        now, sticks = self._stage.now, self.sticks
        overdue = now - self._velocity_at >= VELOCITY_DUE_SECONDS
        if self._stage.paused:
            self._radio.steer(0, 0)  # which also keeps the boat ours
        elif not overdue and now - self._analog_at >= ANALOG_SECONDS:
            self._analog_at = now
            self._radio.free_analog(round(100 * sticks.aux))
        elif not overdue and self._digital_wanted:
            self._digital_wanted = False
            self._radio.free_digital()
        else:
            self._velocity_at = now
            self._radio.steer(notch(sticks.speed), notch(sticks.turn))

    def _choose(self, boat: int | None) -> None:
        if boat != self.boat:
            self.boat = boat
            self._radio.choose(boat)

    def _keep_sending(self, seconds: float, send: Callable[[], None]) -> None:
        self._sending = self._stage.every(seconds, send, runs_on=True)
        send()

    def _renew_patience(self) -> None:
        _cancel(self._patience)
        if (seconds := PATIENCE_SECONDS.get(self.state)) is not None:
            self._patience = self._stage.after(
                seconds, lambda: self._follow(Cause.SILENCE), runs_on=True
            )


def _cancel(*timers: Timer | None) -> None:
    for timer in filter(None, timers):
        timer.cancel()
