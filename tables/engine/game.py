"""One change to one table: the state, the instant, the outside world, and all that happened."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol

from blackjack_api.core.times import format_instant
from tables.engine import events
from tables.engine.facts import Exchange, Payment, RoundRecord, Wager
from tables.engine.shapes import Turn
from tables.engine.state import R, Seat, State
from tables.engine.variant import Variant

# Fields of an event that read otherwise for one player, by player id.
Secrets = dict[int, dict[str, Any]]
NOBODY = 0  # the holder of a secret that no player may see


class Shoes(Protocol):
    """Where a table's shoes are kept, with their secret seeds."""

    def commit(self, number: int) -> str:
        """Draw the seed of a future shoe, and return its commitment."""

    def shuffle(self, number: int, decks: int, client_seed: str) -> None: ...

    def cards(self, number: int, commitment: str) -> Sequence[str]: ...

    def reveal(self, number: int, dealt: int | None) -> None:
        """Make a retired shoe's seed public. None says that all of it was dealt."""


class Game(Generic[R]):
    """Commands change `state` in place, and check before they change: a refusal leaves no trace."""

    # Off for a table that nobody watches or stores. Rounds then move the same cards and money, but do not build the
    # events, payments and history, which are most of their cost.
    recording = True

    def __init__(
        self, variant: Variant[R], state: State[R], now: int, shoes: Shoes, read_bankroll: Callable[[int], int]
    ) -> None:
        self.variant = variant
        self.state = state
        self.now = now
        self.shoes = shoes
        self._read_bankroll = read_bankroll
        self.events: list[tuple[events.Event, Secrets | None]] = []
        self.exchanges: list[Exchange] = []
        self.payments: list[Payment] = []
        self.wagers: list[Wager] = []
        self.rounds: dict[int, RoundRecord] = {}
        self.too_late: set[int] = set()  # players whose turn this very change timed out

    def emit(self, event: events.Event, secrets: Secrets | None = None) -> None:
        if self.recording:
            self.state.version += 1
            self.events.append((event, secrets))

    def bankroll(self, player: int) -> int:
        moved = sum(exchange.amount for exchange in self.exchanges if exchange.player == player)
        return self._read_bankroll(player) - moved

    def wager(self, seat: Seat, kind: str, amount: int) -> None:
        seat.stake -= amount
        seat.bet += amount
        if self.recording:
            number = self.state.round if self.state.in_round else self.state.round + 1
            self.wagers.append(Wager(number, seat.number, seat.player, kind, amount))

    def after(self, seconds: int | None) -> int | None:
        return None if seconds is None else self.now + 1000 * seconds

    def give_turn(self, phase: str, seat: Seat, index: int = 0) -> None:
        self.state.hand_at(seat, index).status = "playing"
        self._await(phase, [seat.number], seat.number, index)

    def ask_side_by_side(self, phase: str, seats: list[Seat]) -> None:
        self._await(phase, [seat.number for seat in seats], None, None)

    def _await(self, phase: str, awaited: list[int], seat: int | None, index: int | None) -> None:
        state = self.state
        state.turns_given += 1
        state.awaited = awaited
        self.announce(phase, Turn(state.turns_given, seat, index), self.after(state.rules.turn_seconds))

    def renumber_turn(self) -> None:
        """Give what is asked side by side a new id, under the same clock."""
        state = self.state
        state.turns_given += 1
        self.announce(state.phase, Turn(state.turns_given, None, None), state.deadline)

    def announce(self, phase: str, turn: Turn | None, deadline: int | None) -> None:
        state = self.state
        state.phase, state.turn, state.deadline = phase, turn, deadline
        if self.recording:
            self.emit(events.TurnChanged(phase, turn, None if deadline is None else format_instant(deadline)))
