"""The events of an app's feed. The server writes them, and the Python client reads them.

A field with a default is missing from events that an earlier release stored.
"""

from typing import ClassVar, Literal

from msgspec import UNSET, Struct

from blackjack_api.values.events import Action, Card, HandView, LeaveReason, MoveOption, Phase, SideBetView
from blackjack_api.values.money import Money
from blackjack_api.values.times import Timestamp
from blackjack_api.values.views import TournamentId


class AtSeat(Struct):
    """A seated player. `player` is the username, and `external_id` is null once the player has been deleted."""

    seat: int
    player: str
    external_id: str | None  # filled in when the event is read, and so is `display_name`


class PlayerResult(AtSeat):
    """What one player won or lost in the round. `net` includes insurance and side bets."""

    net: Money
    hands: list[HandView] = []
    side_bets: list[SideBetView] = []
    insurance_net: Money | None = None
    display_name: str | None = None


class RoundSettled(Struct):
    """A round is over and paid. In a void one, every `net` is 0.00."""

    TYPE: ClassVar[str] = "round.settled"
    table: str
    round: int
    void: bool
    results: list[PlayerResult]
    dealer_cards: list[Card] = []
    table_external_id: str | None = None
    tournament: TournamentId = UNSET  # then the amounts are a tournament's chips, and not money


class TurnStarted(AtSeat):
    """It is a player's turn until `deadline`. `turn` is the id to send with their move. A hidden card is null."""

    TYPE: ClassVar[str] = "turn.started"
    table: str
    round: int
    turn: int
    hand: int | None
    deadline: Timestamp | None
    actions: list[Action]
    phase: Phase | None = None
    hands: list[HandView] = []
    dealer_cards: list[Card | None] = []
    options: list[MoveOption] = []
    table_external_id: str | None = None
    display_name: str | None = None
    tournament: TournamentId = UNSET


class TurnTimedOut(AtSeat):
    """A player's time ran out, and the table moved for them."""

    TYPE: ClassVar[str] = "turn.timed_out"
    table: str
    round: int
    hand: int
    phase: Phase | None = None
    table_external_id: str | None = None
    display_name: str | None = None
    tournament: TournamentId = UNSET


class PlayerUnseated(AtSeat):
    """A player left a seat, willingly or not, and `amount` went back to their bankroll. Only where players join."""

    TYPE: ClassVar[str] = "player.unseated"
    table: str
    amount: Money
    reason: LeaveReason
    table_external_id: str | None = None
    display_name: str | None = None


class Payout(AtSeat):
    """A bet that the app paid for is over. Credit `amount`, once for each `key`: the opening bet's idempotency key."""

    TYPE: ClassVar[str] = "payout"
    table: str
    paid: Money
    amount: Money
    net: Money
    key: str
    table_external_id: str | None = None
    display_name: str | None = None


class BankrollChanged(Struct):
    """A bankroll changed by `amount`, other than by play. `bankroll` is what it held afterwards."""

    TYPE: ClassVar[str] = "bankroll.changed"
    player: str
    external_id: str | None
    kind: Literal["grant", "refill", "adjustment", "transfer", "season"]
    amount: Money
    bankroll: Money
    display_name: str | None = None


class Restored(Struct):
    """The service was restored from a backup. Stakes made from `backup_at` until this event may be lost.

    Give back each of those that had no payout. `cancel-payment` tells for certain whether a stake is still known.
    """

    TYPE: ClassVar[str] = "restored"
    backup_at: Timestamp


class TournamentStarted(Struct):
    """A tournament has started. Each entrant's `turn.started` says when they are to play."""

    TYPE: ClassVar[str] = "tournament.started"
    tournament: str
    entrants: int
    pool: Money


class TournamentResult(Struct):
    rank: int
    player: str
    external_id: str | None
    chips: Money
    prize: Money
    display_name: str | None = None


class TournamentFinished(Struct):
    """A tournament is over, and its prizes are paid. `results` has the first 100 of its standings."""

    TYPE: ClassVar[str] = "tournament.finished"
    tournament: str
    entrants: int
    pool: Money
    results: list[TournamentResult]


class TournamentCancelled(Struct):
    """A tournament was cancelled, and all its fees have gone back."""

    TYPE: ClassVar[str] = "tournament.cancelled"
    tournament: str


AppEventData = (
    RoundSettled
    | TurnStarted
    | TurnTimedOut
    | PlayerUnseated
    | Payout
    | BankrollChanged
    | Restored
    | TournamentStarted
    | TournamentFinished
    | TournamentCancelled
)
