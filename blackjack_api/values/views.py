"""The structs of a table as the API shows it. `tables.play.presenters.table_view` fills them."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from blackjack_api.values import events
from blackjack_api.values.money import Money, cents_of
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import Timestamp

AnyEvent = Annotated[Any, events.described_as("Event")]
HandKind = Annotated[str, events.described_as("HandKind")]
Like = Annotated[str | None, Meta(description="The listed table whose rules this one inherits.")]
ExternalId = Annotated[str | None, Meta(description="Its app's own name for it.")]
Group = Annotated[str | None, Meta(description="If set, only this group of the app's players may see it.")]
TournamentId = Annotated[str, Meta(description="The id of the tournament, if it belongs to one.")] | UnsetType
LastAction = Annotated[str, events.described_as("LastAction")]


class DealerView(Struct):
    """The dealer. `total` counts visible cards. `player`, `stake` and `display_name` are null unless a player deals."""

    cards: list[events.Card | None]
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
    hands: list[events.HandView]
    insurance: Money | None
    insurance_net: Money | None
    leaving: bool
    display_name: DisplayName
    boxes: Annotated[int, Meta(description="The number of boxes in its latest bet.")]
    side_bets: Annotated[list[events.SideBetView], Meta(description="From its latest bet, until the next deal.")]


def stack_of(seat: SeatView) -> int:
    """All of a seat's chips in cents, those on the felt included."""
    return cents_of(seat.stake) + cents_of(seat.bet)


class ResultView(Struct):
    """A settled round. `net` includes insurance and side bets."""

    round: int
    net: Money
    hands: list[events.HandView]
    dealer_cards: list[events.Card]
    insurance_net: Money | None
    side_bets: list[events.SideBetView]


class You(Struct):
    """The caller's place at the table. `actions` are exactly the moves that would succeed now.

    `max_bet` caps their `amount`. For a bet it is within your own limits too, and 0.00 if they leave no room.
    """

    seat: int | None
    queue_position: int | None
    actions: list[events.Action]
    max_bet: Money
    last_result: ResultView | None
    owner: Annotated[bool, Meta(description="Whether you may manage the table.")]
    bankroll: Annotated[Money | None, Meta(description="Set at @me and at a drop-in table, where you bet from it.")]
    options: Annotated[list[events.MoveOption], Meta(description="On your turn, each move of the game.")] = []


class TableView(Struct):
    """What one caller may see of a table. In `betting`, the last round stays on show."""

    id: str
    name: str
    variant: events.VariantName
    status: events.TableStatus
    practice: bool
    hot_seat: bool
    version: Annotated[int, Meta(description="The id of the latest event.")]
    round: Annotated[int, Meta(description="The number of deals so far.")]
    phase: events.Phase
    deadline: Timestamp | None
    server_time: Timestamp
    rules: events.Rules
    pending_rules: events.OptionalRules
    dealer: DealerView
    seats: list[SeatView]
    turn: events.Turn | None
    queue: list[str]
    you: You | None
    shoe: events.ShoeView
    queue_display_names: Annotated[list[str], Meta(description="The display names for `queue`, in its order.")]
    private: bool
    solo: Annotated[bool, Meta(description="Whether it is a player's own table, `@me`.")]
    deleted: Annotated[bool, Meta(description="Closed for good, and in no list.")]
    like: Like
    external_id: ExternalId = None
    group: Group = None
    own_currency: Annotated[bool, Meta(description="Whether its app pays for each stake, with `pay`.")] = False
    whole_amounts: Annotated[bool, Meta(description="Whether every amount must be whole.")] = False
    invite: Annotated[str, Meta(description="Only in the view of a private table's owner.")] | UnsetType = UNSET
    maintenance: Annotated[bool, Meta(description="Only during maintenance, when it is true.")] | UnsetType = UNSET
    pause_message: events.PauseMessage = UNSET
    void_message: events.VoidMessage = UNSET
    tournament: events.TournamentProgress | UnsetType = UNSET  # only at a tournament's table


class SnapshotEvent(Struct, tag_field="type", tag="snapshot"):
    """Replaces events that have been pruned. Start again from this view."""

    id: int
    at: Timestamp
    view: TableView


class Copies(Struct):
    """A listed table's copies that are not closed. Only the first 20 are counted."""

    tables: int
    seated: int
    more: Annotated[bool, Meta(description="Whether there are copies beyond those counted.")]


class TableSummary(Struct):
    id: str
    name: str
    variant: events.VariantName
    status: events.TableStatus
    rules: events.Rules
    seated: int
    queued: int
    round: int
    changed_at: Timestamp
    practice: bool
    private: bool
    like: Like
    owned: Annotated[bool, Meta(description="Whether you may manage the table.")]
    external_id: ExternalId = None
    group: Group = None
    seat: Annotated[int | None, Meta(description="Your seat, if you have one.")] = None
    queue_position: Annotated[int | None, Meta(description="Your place in the queue, from 1.")] = None
    tournament: TournamentId = UNSET
    copies: Annotated[Copies, Meta(description="Only in a list with `copies=false`.")] | UnsetType = UNSET
