"""The balloon game, from state to state."""

from collections.abc import Iterator, Sequence

from funfair.games.balloon import tracks
from funfair.games.balloon.bellows import Bellows
from funfair.games.balloon.dealer import Dealer
from funfair.games.balloon.deck import BY_CODE, PANEL_PROPS, PLAYER_CARDS, Card, Kind
from funfair.games.balloon.prompt import prompt
from funfair.games.balloon.rules import FULL, JUST_OVER_FULL, MODES, PLAYER_COUNTS, Move, Table
from funfair.games.balloon.scene import Choice, Scene, State
from funfair.games.balloon.settings import BalloonSettings, Mode
from funfair.games.kit import Event, Game, Needs, Press, Stage, Timer, Wiring, air, phrase

CAPTION_SECONDS = 1.0  # for a move in which no air moves
FUSE_PUMP_SECONDS = 0.5
FUSE_PERIOD_SECONDS = 2.0
DOUBLE_PRESS_SECONDS = 1.0
OUTCOMES = (
    phrase("player 1 lost"),
    phrase("player 2 lost"),
    phrase("player 3 lost"),
    phrase("player 4 lost"),
    phrase("player 5 lost"),
)


def _deals(wiring: Wiring) -> bool:
    return "card_reader" not in wiring.devices and "matrix" in wiring.devices


class Balloon(Game[BalloonSettings]):
    title = "Balloon"
    how_to_play = (
        "Two to five players take turns to play a card, which pumps the balloon up or lets it "
        "down. Whoever takes it past 100 loses. An Imp, a Cork or a Fuse is aimed at a player, "
        "and waits for their turn."
    )
    Settings = BalloonSettings
    tracks = tracks.ALL
    rules_version = 2
    shows_result = True
    panel_props = PANEL_PROPS

    def __init__(self, stage: Stage, settings: BalloonSettings) -> None:
        from funfair.games.balloon.presenter import Presenter  # only the chosen game loads its art

        super().__init__(stage, settings)
        self.state: State = "title"
        self.mode = settings.mode
        self.players = settings.players
        self.table: Table | None = None
        self._deals = _deals(stage.wiring)
        self._dealer: Dealer | None = None
        self._bellows = Bellows(stage)
        self._presenter = Presenter(stage, self._scene)
        self._held: Card | None = None
        self._move: Move | None = None
        self._chosen = 0
        self._start_heard_from = DOUBLE_PRESS_SECONDS
        self._fuse: Timer | None = None
        slot = stage.latest(air.Slot)
        self._slot_is_empty = slot is None or slot.empty

    @classmethod
    def needs(cls, settings: BalloonSettings, wiring: Wiring) -> Needs:
        uses = ("digits", "buzzer", "mp3")
        if _deals(wiring):
            return Needs(devices=("pump", "valve", "matrix"), buttons=("select",), uses=uses)
        return Needs(devices=("pump", "valve", "card_reader"), uses=(*uses, "matrix"))

    def show_title(self) -> None:
        self._presenter.show_title()

    def show_demo(self) -> None:
        from funfair.games.balloon.attract import show_demo

        show_demo(self.stage, self._deals)

    def show_help(self) -> None:
        from funfair.games.balloon.attract import show_help

        show_help(self.stage, self._deals)

    def start(self) -> None:
        self._bellows.empty()
        self._presenter.start()
        if self._bellows.burst:
            self._enter("new_balloon")
        else:
            self._ask_for_players()

    def handle(self, event: Event) -> None:
        self._bellows.handle(event)
        if isinstance(event, air.Slot):
            self._slot_is_empty = event.empty
        if isinstance(event, Press):
            self._pressed(event.button)
        elif isinstance(event, air.CardRead) and self.state != "over":
            self._slot_is_empty = False  # a player's event overtakes the reading that says so
            self._inserted(BY_CODE.get(event.code))
        elif isinstance(event, air.Slot | air.VentState) and not self.stage.paused:
            self._go_on_if_clear()

    def resume(self) -> None:
        self._start_heard_from = self.stage.now + DOUBLE_PRESS_SECONDS
        self._presenter.resume()
        self._go_on_if_clear()

    def score_so_far(self) -> int | None:
        return self.table.cards_played if self.table else None

    def details(self) -> dict[str, object]:
        table = self.table
        lost = table is not None and self.state in ("finale", "over")
        return {
            "state": self.state,
            "players": self.players,
            "player": table and table.player,
            "volume": round(self._bellows.volume, 2),
            "mode": self.mode,
            "loser": table.player if table and lost else None,
            "direction": table and table.direction,
            "held": self._held and self._held.name,
            "waiting": table and [[c.name for c in cards] for cards in table.waiting.values()],
            "cards_played": table.cards_played if table else 0,
            "refused": self._presenter.refusal_in_english,
            "fuse_burning": bool(table and table.fuse and self.state in ("turn", "aiming")),
            "prompt": prompt(self._scene(), self._presenter.refusal),
            "controls": ["deal"],
            "card_in_slot": not self._slot_is_empty,
            "choices": [getattr(choice, "name", choice) for choice in self._choices()],
            "chosen": self._chosen if self._choices() else None,
        }

    # What the players do.

    def _pressed(self, button: str) -> None:
        choices = self._choices()
        if self._is_double_press(button):
            return
        if button == "start" and self.state == "new_balloon":
            self._bellows.mark_burst(False)
            self._ask_for_players()
        elif button == "select" and choices:
            self._chosen = (self._chosen + 1) % len(choices)
            self._presenter.beep("step")
            self._presenter.refresh()
        elif button == "start" and choices:
            self._choose(choices[self._chosen])

    def _is_double_press(self, button: str) -> bool:
        """A `start` soon after another, with no `select` between, would choose unasked."""
        now = self.stage.now
        if button == "select":
            self._start_heard_from = now
        elif button == "start" and self.stage.rules_version >= 2:
            if now < self._start_heard_from:
                return True
            self._start_heard_from = now + DOUBLE_PRESS_SECONDS
        return False

    def _choices(self) -> Sequence[Choice]:
        """What `select` steps through, where the cabinet deals."""
        table, dealer = self.table, self._dealer
        if table and dealer and self.state == "turn":
            return dealer.hands[table.player]
        if table and dealer and self.state == "aiming":
            return PLAYER_CARDS[: table.players]
        if self._deals and self.state == "players":
            return PLAYER_COUNTS
        return MODES if self.state == "mode" else ()

    def _choose(self, choice: Choice) -> None:
        if isinstance(choice, Card):
            self._inserted(choice)
            return
        self._presenter.beep("accept")
        if isinstance(choice, int):
            self.players = choice
            self._enter("mode", chosen=MODES.index(self.mode))
        else:
            self._set_mode(choice)
            self._get_ready()

    def _inserted(self, card: Card | None) -> None:
        table = self.table
        if card is None:
            self._presenter.refuse(phrase("unknown card"))
        elif self.state == "players":
            self._inserted_before_play(card)
        elif table and self.state == "turn":
            self._inserted_in_turn(table, card)
        elif table and self._held and self.state == "aiming":
            if card.kind is Kind.PLAYER and card.amount <= table.players:
                self._play(table, self._held, card.amount)
            else:
                self._presenter.refuse(phrase("player 1 to {players}"))
        else:
            self._presenter.refuse(phrase("not yet"))

    def _inserted_before_play(self, card: Card) -> None:
        if card.kind is Kind.YIN_YANG:
            self._presenter.beep("accept")
            self._presenter.refusal = None
            self._set_mode(MODES[(MODES.index(self.mode) + 1) % len(MODES)])
        elif card.kind is Kind.PLAYER and card.amount in PLAYER_COUNTS:
            self._presenter.beep("accept")
            self.players = card.amount
            self._get_ready()
        else:
            self._presenter.refuse(phrase("player 2 to 5"))

    def _inserted_in_turn(self, table: Table, card: Card) -> None:
        if card.kind is Kind.PLAYER:
            self._presenter.refuse(phrase("nothing to aim"))
        elif card.aimed:
            self._presenter.beep("accept")
            self._held = card
            self._enter("aiming", chosen=table.seat_after(table.player) - 1)
        else:
            self._play(table, card)

    # The flow of a game.

    def _ask_for_players(self) -> None:
        if self.players is None:
            self._enter("players")
        else:
            self._get_ready()

    def _set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.stage.log(f"the mode is {mode}")

    def _get_ready(self) -> None:
        self._enter("getting_ready")
        self._go_on_if_clear()

    def _go_on_if_clear(self) -> None:
        if self.table is None:
            self._bellows.empty()  # again, if a fault has cut the vent short
        if not self._slot_is_empty:
            return
        if self.state == "getting_ready" and self.players and self._bellows.known_empty:
            self._begin_play(self.players)
        elif self.state == "card_out" and self.table:
            self.table.pass_turn()
            self._open_turn(self.table)

    def _begin_play(self, players: int) -> None:
        random, scale = self.stage.random, self.settings.inflate_scale
        self.table = Table(players, self.mode, scale, random, lambda: self._bellows.volume)
        self._dealer = Dealer(players, random) if self._deals else None
        self.stage.notice_player()
        self._open_turn(self.table)

    def _open_turn(self, table: Table) -> None:
        self._perform(table, table.open_turn(), then="turn")

    def _await_card(self, table: Table) -> None:
        self._enter("turn")
        self._presenter.beep("turn" if table.cards_played else "start")
        if table.fuse:
            first = FUSE_PERIOD_SECONDS - FUSE_PUMP_SECONDS
            self._fuse = self.stage.after(first, lambda: self._burn_fuse(table))

    def _burn_fuse(self, table: Table) -> None:
        bellows = self._bellows

        def lose_if_over() -> None:
            if bellows.volume > FULL:
                self._lose(table)

        self._fuse = self.stage.after(FUSE_PERIOD_SECONDS, lambda: self._burn_fuse(table))
        if not bellows.busy:
            volume = min(bellows.volume + bellows.percent_in(FUSE_PUMP_SECONDS), JUST_OVER_FULL)
            bellows.move_to(volume, air.FULL_INTENSITY, lose_if_over)

    def _put_out_fuse(self) -> None:
        if self._fuse is not None:
            self._fuse.cancel()

    def _play(self, table: Table, card: Card, target: int | None = None) -> None:
        self._presenter.beep("accept")
        self.stage.log(f"player {table.player} plays {card.name}" + f" at {target}" * card.aimed)
        if self._dealer:
            self._dealer.replace(table.player, card)
        self._held = None
        self._put_out_fuse()
        self._move = Move(card.name, card)
        self._enter("acting")
        moves = table.play(card, target)
        self._bellows.cut_short(lambda: self._perform(table, moves, then="card_out"))

    def _perform(self, table: Table, moves: Iterator[Move], then: State) -> None:
        """Make the next of `moves`, and come back here when it is over."""
        bellows = self._bellows

        def carry_on() -> None:
            self._perform(table, moves, then)

        if bellows.volume > FULL:
            self._lose(table)
            return
        self._move = move = next(moves, None)
        if move is None and then == "turn":
            self._await_card(table)
        elif move is None:
            self._enter(then)
            self._go_on_if_clear()
        else:
            self._enter("acting")
            volume = max(0.0, min(bellows.volume + move.amount, JUST_OVER_FULL))
            if volume == bellows.volume:
                self.stage.after(CAPTION_SECONDS, carry_on)
            else:
                bellows.move_to(volume, move.intensity, carry_on)

    def _lose(self, table: Table) -> None:
        bellows, finale = self._bellows, self.settings.finale

        def finish() -> None:
            self._enter("over")
            self._presenter.beep("loss")
            self.stage.finish(OUTCOMES[table.player - 1], table.cards_played)

        self._put_out_fuse()
        self._held = self._move = None
        if finale:
            self._enter("finale")
            bellows.mark_burst(True)
            bellows.move_to(bellows.volume + finale, air.FULL_INTENSITY, finish)
        else:
            finish()

    def _enter(self, state: State, chosen: int = 0) -> None:
        if state == self.state:
            return
        self.state, self._chosen = state, chosen
        self.start_pauses = not self._deals and state != "new_balloon"
        whose = f", player {self.table.player}" if self.table else ""
        self.stage.log(f"{state.replace('_', ' ')} (volume {self._bellows.volume:.0f}{whose})")
        self._presenter.refresh()

    def _scene(self) -> Scene:
        bellows = self._bellows
        return Scene(
            state=self.state,
            mode=self.mode,
            players=self.players,
            table=self.table,
            volume=bellows.volume,
            flow=-1 if self.state == "getting_ready" and bellows.venting else bellows.flow,
            move=self._move,
            held=self._held,
            choices=self._choices(),
            chosen=self._chosen,
            slot_is_empty=self._slot_is_empty,
            say=self.stage.say,
        )
