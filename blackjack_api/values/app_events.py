"""The events of an app's feed. `tables.play.store.outbox` writes them, and the Python client reads them."""

from typing import ClassVar

from msgspec import Struct

from blackjack_api.values.events import Action, LeaveReason
from blackjack_api.values.money import Money
from blackjack_api.values.times import Timestamp


class AtSeat(Struct):
    """A seated player. `player` is the username, and `external_id` is null once the player has been deleted."""

    seat: int
    player: str
    external_id: str | None  # filled in when the event is read


class PlayerResult(AtSeat):
    """What one player won or lost in the round."""

    net: Money


class RoundSettled(Struct):
    """A round is over and paid. In a void one, every `net` is 0.00."""

    TYPE: ClassVar[str] = "round.settled"
    table: str
    round: int
    void: bool
    results: list[PlayerResult]


class TurnStarted(AtSeat):
    """It is a player's turn until `deadline`. `turn` is the id to send with their move."""

    TYPE: ClassVar[str] = "turn.started"
    table: str
    round: int
    turn: int
    hand: int | None
    deadline: Timestamp | None
    actions: list[Action]


class TurnTimedOut(AtSeat):
    """A player's time ran out, and the table moved for them."""

    TYPE: ClassVar[str] = "turn.timed_out"
    table: str
    round: int
    hand: int


class PlayerUnseated(AtSeat):
    """A player left a seat, willingly or not, and `amount` went back to their bankroll."""

    TYPE: ClassVar[str] = "player.unseated"
    table: str
    amount: Money
    reason: LeaveReason


AppEventData = RoundSettled | TurnStarted | TurnTimedOut | PlayerUnseated
