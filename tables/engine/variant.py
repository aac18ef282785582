"""What a variant of the game must say. Seats, bets, clocks and money are the same for all of them."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, Generic, Literal, NamedTuple

from tables.engine.rule_input import RuleField, rule_fields
from tables.engine.state import R, Seat, State

if TYPE_CHECKING:
    from tables.engine.game import Game


class MoveSpec(NamedTuple):
    """A move's line in the API's documentation, and the field that its request needs."""

    summary: str
    needs: Literal["amount", "take"] | None = None


class Move(NamedTuple):
    action: str
    amount: int = 1  # the least there is, so that a bare Move asks "could this be played at all?"
    take: bool = False


class Variant(ABC, Generic[R]):
    name: ClassVar[str]
    moves: ClassVar[dict[str, MoveSpec]]
    phases: ClassVar[tuple[str, ...]] = ("playing",)  # of a round, for the schema
    rules_type: type[R]
    # A player deals, from a stake. Money then moves between players, so the variant stays off the leaderboard.
    player_deals: ClassVar[bool] = False
    rounds_per_dealer: ClassVar[int] = 5

    @abstractmethod
    def deal(self, game: "Game[R]") -> None:
        """Deal to the empty hands; then give a turn, or finish the round."""

    @abstractmethod
    def forbids(self, state: State[R], seat: Seat, action: str) -> str | None:
        """Why the awaited seat may not make this move, funds aside. None if it may."""

    @abstractmethod
    def play(self, game: "Game[R]", seat: Seat, move: Move, cost: int) -> None:
        """Carry out a legal move whose cost has left the stake; then give a turn, or finish the round."""

    @abstractmethod
    def play_for(self, game: "Game[R]", seat: Seat) -> None:
        """Decide for an awaited seat that timed out or left."""

    @property
    def rule_fields(self) -> dict[str, RuleField]:
        return rule_fields(type(self.rules_type()))

    def cost(self, state: State[R], seat: Seat, move: Move) -> int:
        """What a legal move takes from the stake."""
        return 0

    def amount_limit(self, state: State[R], seat: Seat) -> int:
        """The most that a move which needs an amount may name."""
        return 0

    def exposure(self, rules: R, opening_bet: int) -> int:
        """The most that a dealer can lose to an opening bet. It matters where a player deals."""
        return 0
