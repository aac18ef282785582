"""The shape of the view. `tables.play.presenters.table_view` fills it."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from blackjack_api.values.events import (
    Action,
    Card,
    HandView,
    MoveOption,
    OptionalRules,
    Phase,
    Rules,
    ShoeView,
    SideBetView,
    TableStatus,
    Turn,
    VariantName,
    described_as,
)
from blackjack_api.values.money import Money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import Timestamp

AnyEvent = Annotated[Any, described_as("Event")]
HandKind = Annotated[str, described_as("HandKind")]
Like = Annotated[str | None, Meta(description="The listed table whose game this one follows.")]
LastAction = Annotated[str, described_as("LastAction")]


class DealerView(Struct):
    """`total` counts the cards on show. The rest is null where the house deals, or nobody does."""

    cards: list[Card | None]
    total: int
    soft: bool
    player: str | None
    stake: Money | None
    display_name: str | None = None


class SeatView(Struct):
    """A taken seat. `bet` is all that it has at risk now. `insurance` is null until answered, 0.00 if declined."""

    seat: int
    player: str
    bot: bool
    stake: Money
    bet: Money
    last_action: LastAction | None
    hands: list[HandView]
    insurance: Money | None
    insurance_net: Money | None
    leaving: bool
    display_name: DisplayName = UNSET
    boxes: Annotated[int, Meta(description="How many its latest bet was on.")] = 1
    side_bets: Annotated[list[SideBetView], Meta(description="Those of its latest bet, until the next deal.")] = []


class ResultView(Struct):
    """A settled round. `net` includes insurance and side bets."""

    round: int
    net: Money
    hands: list[HandView]
    dealer_cards: list[Card]
    insurance_net: Money | None
    side_bets: list[SideBetView] = []


class You(Struct):
    """`actions` are exactly the moves that would succeed now; `max_bet` is the most that their `amount` may be.

    For a bet, `max_bet` is within your own limits too, and 0.00 if they leave no room for one.
    """

    seat: int | None
    queue_position: int | None
    actions: list[Action]
    max_bet: Money
    last_result: ResultView | None
    owner: Annotated[bool, Meta(description="Whether the table is yours to run.")] = False
    bankroll: Annotated[Money | None, Meta(description="At your own table, where it takes a stake's place.")] = None
    options: Annotated[list[MoveOption], Meta(description="On your turn, each move of the game.")] = []


class TableView(Struct):
    """What one caller may see of a table. In `betting`, the last round stays on show."""

    id: str
    name: str
    variant: VariantName
    status: TableStatus
    practice: bool
    hot_seat: bool
    version: Annotated[int, Meta(description="The id of the latest event.")]
    round: Annotated[int, Meta(description="The number of deals so far.")]
    phase: Phase
    deadline: Timestamp | None
    server_time: Timestamp
    rules: Rules
    pending_rules: OptionalRules
    dealer: DealerView
    seats: list[SeatView]
    turn: Turn | None
    queue: list[str]
    you: You | None
    shoe: ShoeView
    queue_display_names: Annotated[list[str], Meta(description="For those in `queue`, in its order.")] = []
    private: bool = False
    solo: Annotated[bool, Meta(description="Whether it is a player's own table, `@me`.")] = False
    deleted: Annotated[bool, Meta(description="Closed for good, and in no list.")] = False
    like: Like = None
    invite: Annotated[str, Meta(description="Only in the view of a private table's owner.")] | UnsetType = UNSET


class SnapshotEvent(Struct, tag_field="type", tag="snapshot"):
    """Stands in for events that have been pruned: start again from this view."""

    id: int
    at: Timestamp
    view: TableView


class TableSummary(Struct):
    id: str
    name: str
    variant: VariantName
    status: TableStatus
    rules: Rules
    seated: int
    queued: int
    round: int
    changed_at: Timestamp
    practice: bool = False
    private: bool = False
    like: Like = None
    owned: Annotated[bool, Meta(description="Whether it is yours to run.")] = False
