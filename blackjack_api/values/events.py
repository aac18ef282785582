"""What happens at a table, and the pieces of the view that events carry.

Each event has the values that it leaves behind, so a client need not count. Seat 0 is the dealer's, also where the
house deals. A `display_name` is stored only where it differs from the username, and filled in when it is shown.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from blackjack_api.values.money import Money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import Timestamp


def described_as(name: str) -> Meta:
    """Refer to a schema component that is built at run time, since it depends on the installed variants."""
    return Meta(extra_json_schema={"$ref": f"#/components/schemas/{name}"})


Action = Annotated[str, described_as("Action")]
Phase = Annotated[str, described_as("Phase")]
VariantName = Annotated[str, described_as("Variant")]
Rules = Annotated[Any, described_as("Rules")]
OptionalRules = Annotated[
    Any, Meta(extra_json_schema={"anyOf": [{"$ref": "#/components/schemas/Rules"}, {"type": "null"}]})
]
Card = Annotated[str, Meta(pattern="^[A2-9TJQK][SHDC]$", examples=["AS"])]
NewSeason = Annotated[bool, Meta(description="Only where a new season is why the player is removed.")] | UnsetType
PauseMessage = Annotated[str, Meta(description="What staff tell the players of the pause, if anything.")] | UnsetType
VoidMessage = (
    Annotated[str, Meta(description="What staff tell the players of the void round, if anything.")] | UnsetType
)
TableStatus = Literal["open", "paused", "closed"]
HandStatus = Literal["waiting", "playing", "stood", "bust", "blackjack", "surrendered"]
Outcome = Literal["win", "lose", "push", "blackjack", "surrender", "void"]
LeaveReason = Literal["left", "idle", "removed", "closed", "cannot_pay", "cannot_cover", "yielded"]


class HandView(Struct):
    """A hand. Hidden cards are null, and then so are `total` and `soft`. `net` is the profit, side bets aside."""

    cards: list[Card | None]
    total: int | None
    soft: bool | None
    bet: Money
    status: HandStatus
    outcome: Outcome | None
    net: Money | None
    box: Annotated[int, Meta(description="From 0. Split hands stay in their box.")] = 0
    free: Annotated[Money, Meta(description="The house's stake on it. A win pays on it; a loss is free.")] = "0.00"
    bonus: Annotated[str | None, Meta(description="The bonus that it was paid, in place of 1:1.")] = None


class SideBetView(Struct):
    """A side bet on one box. `net` is null until it is settled. `line` is the pay line that won, or null."""

    name: str
    box: int
    bet: Money
    line: str | None
    net: Money | None


class Turn(Struct, frozen=True):
    """The decision that the table waits for. `seat` is 0 for a dealer, and null while all decide at once.

    In the phase `betting`, only a tournament's table has a turn: it is for that seat's bet, and its `hand` is null.
    """

    id: int
    seat: int | None
    hand: int | None


class ShoeView(Struct):
    """The shoe in use. A commitment is the SHA-256 of a shoe's secret seed."""

    number: int
    cards_left: int
    commitment: str
    next_commitment: str


class Offer(Struct):
    """What one caller may do now, at which seat, and the most that an `amount` may be."""

    seat: int | None
    actions: list[Action]
    max_bet: Money


class MoveOption(Struct):
    """One move of the game, as it stands for the caller on their turn."""

    action: Action
    legal: bool
    cost: Annotated[Money, Meta(description="The move's full price. For a buy, the most that it may cost.")]
    free: Annotated[bool, Meta(description="Whether the house pays for the move.")]
    reason: Annotated[str, described_as("Reason")] | None


TournamentFormat = Literal["knockout", "race"]


class TournamentProgress(Struct):
    """How far a tournament's table has come. The lists hold seat numbers, and change only between hands."""

    id: str
    stage: int
    hand: Annotated[int, Meta(description="The hand that is being bet on or played, from 1; at the end, the last.")]
    hands: int
    button: Annotated[int, Meta(description="The seat at which bets, cards and turns start.")]
    format: TournamentFormat
    advance: Annotated[int, Meta(description="How many go on from this table. It is 0 in a final and in a race.")]
    advancing: Annotated[list[int], Meta(description="Who would go on if it ended now, without those in a tie.")]
    out: Annotated[list[int], Meta(description="Who has left, or cannot bet the minimum.")]
    playoff: Annotated[list[int], Meta(description="Who is playing off a tie for the last places.")]
    playoff_hand: Annotated[int, Meta(description="The hand of the play-off, from 1. It is 0 until there is one.")]
    over: Annotated[bool, Meta(description="Whether play at this table has ended.")]


class Event(Struct, tag_field="type"):
    pass


class Joined(Event, tag="joined"):
    """A player took a seat, and left the queue if they were in it."""

    seat: int
    player: str
    stake: Money
    bot: bool
    display_name: DisplayName = UNSET


class Queued(Event, tag="queued"):
    """A player joined the end of the queue, for a seat or to deal."""

    player: str
    dealer: bool
    display_name: DisplayName = UNSET


class Leaving(Event, tag="leaving"):
    """A player left in mid-round. The seat is freed when the round is over."""

    seat: int
    reason: LeaveReason | UnsetType = UNSET  # events stored by 0.1.0 have none
    new_season: NewSeason = UNSET


class Left(Event, tag="left"):
    """A player left a seat with `amount`, or left the queue if `seat` is null."""

    seat: int | None
    player: str
    amount: Money
    reason: LeaveReason
    display_name: DisplayName = UNSET
    new_season: NewSeason = UNSET


class Renamed(Event, tag="renamed"):
    """A player in a seat, or (with a null `seat`) in the queue, has a new `display_name`."""

    seat: int | None
    player: str
    display_name: str


class ToppedUp(Event, tag="top_up"):
    """A seat's stake grew by `amount`."""

    seat: int
    amount: Money
    stake: Money


class CashedOut(Event, tag="cash_out"):
    """At a table of one's own, `amount` went back to the bankroll after a round."""

    seat: int
    amount: Money
    stake: Money


class BetPlaced(Event, tag="bet"):
    """A seat bet `amount` in all. `opening`, `boxes` and `side_bets` come only with several boxes or side bets."""

    seat: int
    amount: Money
    stake: Money
    opening: Money | UnsetType = UNSET
    boxes: int | UnsetType = UNSET
    side_bets: list[SideBetView] | UnsetType = UNSET


class BetReturned(Event, tag="bet_returned"):
    """A bet that was not yet dealt went back to the stake."""

    seat: int
    amount: Money
    stake: Money


class Dealt(Event, tag="deal"):
    """A round began. Old cards and side bets are cleared, and each of `seats` has an empty hand in each box."""

    round: int
    seats: list[int]


class CardDealt(Event, tag="card"):
    """A hand got a card, null if you may not see it. `shoe` and `position` are null for a card from a script."""

    seat: int
    hand: int
    card: Card | None
    total: int | None
    soft: bool | None
    shoe: int | None
    position: int | None
    cards_left: int


class Revealed(Event, tag="reveal"):
    """A hand's hidden cards were turned up."""

    seat: int
    hand: int
    cards: list[Card]
    total: int
    soft: bool


class TurnChanged(Event, tag="turn"):
    """The table's `phase`, `turn` or `deadline` changed. The hand that `turn` names is now `playing`."""

    phase: Phase
    turn: Turn | None
    deadline: Timestamp | None


class Moved(Event, tag="move"):
    """A player moved, putting `amount` more at risk. `bet` is all that the seat now has at risk."""

    seat: int
    hand: int
    action: Action
    amount: Money
    stake: Money
    bet: Money


class TimedOut(Event, tag="timeout"):
    """A deadline passed, so the table moves for this seat."""

    seat: int
    hand: int


class Insured(Event, tag="insurance"):
    """A seat's insurance is fixed at `amount`: 0.00 if declined."""

    seat: int
    amount: Money


class Split(Event, tag="split"):
    """One hand became these two."""

    seat: int
    hand: int
    hands: list[HandView]


class HandChanged(Event, tag="hand"):
    """A hand's `status` or `bet` changed. `free` is present only if the house has money on the hand."""

    seat: int
    hand: int
    status: HandStatus
    bet: Money
    free: Money | UnsetType = UNSET


class Paid(Event, tag="paid"):
    """A hand, or (with a null `hand`) the insurance, was settled. `dealer_stake` is null where the house deals."""

    seat: int
    hand: int | None
    outcome: Outcome
    net: Money
    stake: Money
    bet: Money
    dealer_stake: Money | None
    bonus: str | UnsetType = UNSET


class SideBetPaid(Event, tag="side_bet"):
    """A side bet was settled. `index` is its place in the seat's `side_bets`; `bet` is all that is still at risk."""

    seat: int
    index: int
    side_bet: SideBetView
    outcome: Outcome
    stake: Money
    bet: Money


class SeatResult(Struct):
    """What a seat won or lost in a round, side bets included."""

    seat: int
    player: str
    net: Money
    display_name: DisplayName = UNSET


class Settled(Event, tag="settled"):
    """The round is over and all in it is paid."""

    round: int
    void: bool
    results: list[SeatResult]
    void_message: VoidMessage = UNSET


class Shuffled(Event, tag="shuffled"):
    """The shoe was shuffled, with these seeds of the players, just before its first card."""

    shoe: int
    decks: int
    commitment: str
    client_seed: str
    burnt: int | UnsetType = UNSET  # cards put aside from its top, if any


class ShoeChanged(Event, tag="new_shoe"):
    """A full shoe replaced the last one."""

    shoe: ShoeView


class TableChanged(Event, tag="changed"):
    """The table's name, status, rules or invite changed. With a parent table, it also has `variant` and `like`."""

    name: str
    status: TableStatus
    rules: Rules
    pending_rules: OptionalRules
    variant: VariantName | UnsetType = UNSET
    like: str | UnsetType | None = UNSET
    deleted: bool | UnsetType = UNSET  # only where it is true
    maintenance: bool | UnsetType = UNSET  # only where the event tells that maintenance has begun or ended
    pause_message: PauseMessage = UNSET


class SeatStake(Struct):
    seat: int
    stake: Money


class TournamentProgressed(Event, tag="tournament"):
    """A tournament's table moved on. `stakes` has every seat's, since a play-off and a race's end change them."""

    tournament: TournamentProgress
    stakes: list[SeatStake]


EVENT_TYPES = tuple(Event.__subclasses__())
