"""The interface that a variant of the game implements, and the `GameStep` through which it changes a table.

Seats, bets, clocks and money work the same in all variants. A variant only deals, judges moves and pays.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol

from blackjack_api.values.events import Turn
from tables.engine.records import BankrollTransfer, BankrollTransferKind, Journal
from tables.engine.rules import R, RuleField, rule_fields
from tables.engine.state import BETTING, Seat, State


class MoveSpec(NamedTuple):
    """Describes a move: its summary in the API's docs, the field that it needs, and whether it may be made for less."""

    summary: str
    needs: Literal["amount", "take"] | None = None
    for_less: bool = False
    title: str = ""  # for its button, if that is not just its name


class Bonus(NamedTuple):
    """A hand that pays more than 1:1."""

    title: str
    pays: tuple[int, int]  # (3, 2) wins three for every two that were bet


class Move(NamedTuple):
    action: str
    amount: int = 0  # for a move that takes an amount
    take: bool = False  # whether insurance is taken or declined


class Variant(ABC, Generic[R]):
    name: ClassVar[str]
    # What `GET /variants` tells clients, so that they need to know nothing about a game themselves.
    title: ClassVar[str] = ""  # if it is not just the name
    description: ClassVar[str] = ""
    motto: ClassVar[str] = ""  # printed on the table
    notes: ClassVar[tuple[str, ...]] = ()  # how it differs from blackjack, beyond the rules that a table can set
    bonuses: ClassVar[Mapping[str, Bonus]] = {}
    moves: ClassVar[dict[str, MoveSpec]]
    phases: ClassVar[tuple[str, ...]] = ("playing",)  # of a round, for the schema
    rules_type: type[R]
    # A player deals, from a stake. Money then moves between players, so the variant stays off the leaderboard.
    player_deals: ClassVar[bool] = False
    rounds_per_dealer: ClassVar[int] = 5

    @abstractmethod
    def deal(self, game: "GameStep[R]") -> None:
        """Deal to the empty hands; then give a turn, or finish the round."""

    @abstractmethod
    def forbids(self, state: State[R], seat: Seat, action: str) -> str | None:
        """Return why the awaited seat may not make this move, funds aside, or None if it may.

        Return a sentence, or a reason from `blackjack_api.values.reasons` that clients can word for themselves.
        """

    @abstractmethod
    def play(self, game: "GameStep[R]", seat: Seat, move: Move, cost: int) -> None:
        """Carry out a legal move whose cost has left the stake; then give a turn, or finish the round."""

    @abstractmethod
    def play_for(self, game: "GameStep[R]", seat: Seat) -> None:
        """Decide for an awaited seat that timed out or left."""

    @property
    def rule_fields(self) -> dict[str, RuleField]:
        return rule_fields(type(self.rules_type()))

    def hides_cards(self, rules: R) -> bool:
        """Return whether a round has cards that lie face down."""
        return False

    def cost(self, state: State[R], seat: Seat, move: Move) -> int:
        """Return what a legal move takes from the stake."""
        return 0

    def is_free(self, state: State[R], seat: Seat, action: str) -> bool:
        """Return whether the house puts up the chips for a legal move."""
        return False

    def amount_limit(self, state: State[R], seat: Seat) -> int:
        """Return the largest amount for a move that needs one."""
        return 0

    def max_amount(self, state: State[R], seat: Seat, action: str) -> int:
        """Return the largest amount that a legal move may name, or 0 if it takes none."""
        return state.round_down(self.amount_limit(state, seat)) if self.moves[action].needs == "amount" else 0

    def exposure(self, rules: R, opening_bet: int) -> int:
        """Return the most that a dealer can lose to an opening bet. It matters where a player deals."""
        return 0


class Shoes(Protocol):
    """The storage of a table's shoes and their secret seeds."""

    def commit_to_seed(self, number: int) -> str:
        """Draw the seed of a future shoe, and return its commitment."""

    def shuffle(self, number: int, decks: int, client_seed: str, deck: Sequence[str]) -> None: ...

    def cards(self, number: int, commitment: str) -> Sequence[str]: ...

    def reveal(self, number: int, dealt: int | None) -> None:
        """Make a retired shoe's seed public. `dealt` is None if all of it was dealt."""


class GameStep(Journal[R]):
    """One change of one table: its state, which commands change in place, the time, the shoes and the bankrolls."""

    def __init__(
        self, variant: Variant[R], state: State[R], now: int, shoes: Shoes, read_bankroll: Callable[[int], int]
    ) -> None:
        super().__init__(state)
        self.variant = variant
        self.now = now
        self.counted_until = now  # later deadlines are not enforced: a move made in time may still be queued
        self.shoes = shoes
        self._read_bankroll = read_bankroll
        self.too_late: set[int] = set()  # players whose turn this very change timed out
        self.payment_key = ""  # the idempotency key of a request for which an app pays

    def bankroll(self, player: int) -> int:
        moved = sum(transfer.amount for transfer in self.bankroll_transfers if transfer.player == player)
        return self._read_bankroll(player) - moved

    def wager(self, seat: Seat, kind: str, amount: int) -> None:
        chips = self.state.policies.chips
        # An app pays each cost in full, even if a side bet has just left winnings in the stake.
        if chips.from_bankroll and (needed := amount if chips.paid_by_app else amount - seat.stake) > 0:
            self.move_backing(seat, needed, "top_up" if self.state.in_round else "buy_in")
        seat.stake -= amount
        seat.bet += amount
        self.note_staking(seat, kind, amount)

    def move_backing(self, seat: Seat, amount: int, kind: BankrollTransferKind) -> None:
        """Move money from the bankroll that backs a seat to its stake, or back if the amount is negative."""
        if self.state.policies.chips.paid_by_app:
            seat.paid += max(amount, 0)
        else:
            self.state.bankrolls[seat.player] -= amount
        seat.stake += amount
        self.bankroll_transfers.append(BankrollTransfer(seat.player, amount, kind, seat.visit))

    def after(self, seconds: int | None) -> int | None:
        return None if seconds is None else self.now + 1000 * seconds

    def give_turn(self, phase: str, seat: Seat, index: int = 0) -> None:
        self.state.hand_at(seat, index).status = "playing"
        self._await(phase, [seat.number], seat.number, index)

    def give_shared_turn(self, phase: str, seats: list[Seat]) -> None:
        self._await(phase, [seat.number for seat in seats], None, None)

    def give_betting_turn(self, seat: Seat) -> None:
        self._await(BETTING, [], seat.number, None)  # `awaited` is for moves

    def _await(self, phase: str, awaited: list[int], seat: int | None, index: int | None) -> None:
        state = self.state
        state.turns_given += 1
        state.awaited = awaited
        self.announce(phase, Turn(state.turns_given, seat, index), self.after(state.rules.turn_seconds))

    def renumber_turn(self) -> None:
        """Give a turn that several seats share a new id, and keep its deadline."""
        state = self.state
        state.turns_given += 1
        self.announce(state.phase, Turn(state.turns_given, None, None), state.deadline)

    def announce(self, phase: str, turn: Turn | None, deadline: int | None) -> None:
        state = self.state
        state.phase, state.turn, state.deadline = phase, turn, deadline
        self.note_turn()
