"""Everything that a table must remember. It is stored as JSON: a new field needs a default, which never changes."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType, field

from blackjack_api.values import events
from blackjack_api.values.events import HandStatus, HandView, LeaveReason, Outcome, TableStatus, TournamentFormat, Turn
from blackjack_api.values.money import format_money, format_optional
from blackjack_api.values.views import ResultView
from tables.engine.cards import count
from tables.engine.policies import TablePolicies, policies_for
from tables.engine.rules import R

WagerKind = Literal["hand", "insurance", "side_bet"]

BETTING = "betting"
DEALER = 0  # the dealer's seat number
UNLIMITED = 2**52  # cents; stands for a bankroll that is not known here


class Wager(Struct, kw_only=True, omit_defaults=True):
    """Money that is staked and later settled. A side bet of 0 was declined."""

    kind: WagerKind
    bet: int = 0
    outcome: Outcome | None = None
    net: int | None = None
    name: str = ""  # of a side bet from the catalog
    box: int = 0  # a box is a place for one opening bet; a seat may play several
    cards: list[str] = []  # of a side bet: the first two of its box
    line: str | None = None  # the line of a pay table that it was paid by

    @property
    def is_open(self) -> bool:
        return self.bet > 0 and self.net is None

    def side_view(self) -> events.SideBetView:
        return events.SideBetView(self.name, self.box, format_money(self.bet), self.line, format_optional(self.net))


def insurance_view(side_bets: list[Wager]) -> tuple[str | None, str | None]:
    """Return the insurance bet and its net, which views show apart from the other side bets."""
    wager = next((each for each in side_bets if each.kind == "insurance"), None)
    return (format_money(wager.bet), format_optional(wager.net)) if wager else (None, None)


class Hand(Wager, kw_only=True):
    kind: WagerKind = "hand"
    status: HandStatus = "waiting"
    hidden: tuple[int, ...] = ()  # the places in `cards` that lie face down
    from_split: bool = False
    doubled: bool = False
    free: int = 0  # the house's money on it, which a win pays and a loss does not cost

    def visible_cards(self) -> list[str | None]:
        if not self.hidden:
            return list(self.cards)
        return [None if place in self.hidden else card for place, card in enumerate(self.cards)]

    def view(self, *, as_owner: bool = False) -> HandView:
        bet, net, free = format_money(self.bet), format_optional(self.net), format_money(self.free)
        rest = bet, self.status, self.outcome, net, self.box, free, self.line
        if self.hidden and not as_owner:
            return HandView(self.visible_cards(), None, None, *rest)
        total, soft = count(self.cards)
        return HandView(list(self.cards), total, soft, *rest)


class SeatBet(NamedTuple):
    """A seat's bet on a round: the same opening bet and side bets on each of its boxes."""

    opening: int
    boxes: int = 1
    side: Mapping[str, int] = {}

    @property
    def total(self) -> int:
        return self.boxes * (self.opening + sum(self.side.values()))


class Result(Struct):
    """How a seat came out of its last round."""

    round: int
    net: int
    hands: list[Hand]
    dealer_cards: list[str]
    side_bets: list[Wager]

    def view(self) -> ResultView:
        hands, insurance_net = [hand.view() for hand in self.hands], insurance_view(self.side_bets)[1]
        side_bets = [each.side_view() for each in self.side_bets if each.name]
        return ResultView(self.round, format_money(self.net), hands, self.dealer_cards, insurance_net, side_bets)


class Seat(Struct, omit_defaults=True):
    number: int
    player: int  # who moves for it; at a hot-seat table, the owner
    name: str
    stake: int
    client_seed: str = ""
    bot: bool = False
    bet: int = 0  # all that is at risk now
    opening_bet: int = 0
    hands: list[Hand] = []
    side_bets: list[Wager] = []
    last_action: str | None = None
    last_result: Result | None = None
    leaving: LeaveReason | None = None
    timed_out: bool = False  # in the running round
    rounds_missed: int = 0
    rounds_played: int = 0
    idle_from: int = 0  # on the table's betting clock
    timed_out_at: int = 0  # when its turn last ran out, unless it has bet since
    top_ups: int = 0  # since the last deal
    display_name: str = ""  # only where it differs from `name`
    visit: int = 0  # when the player's visit began; 0 in old stored data, until the backfill reaches it
    plays_on: bool = False  # the player is being removed, but still makes their own moves in this round
    boxes: int = 1  # of its latest bet, as `opening_bet` is
    side: dict[str, int] = {}  # the side bets of its latest bet, by name
    take_backs: int = 0  # since the last deal
    # Where an app pays: all that it has paid for the present bet, and the idempotency key of that bet.
    paid: int = 0
    payout_key: str = ""
    new_season: bool = False  # that is why it is being freed

    @property
    def seat_bet(self) -> SeatBet:
        return SeatBet(self.opening_bet, self.boxes, self.side)

    def named_side_bets(self) -> list[Wager]:
        """Return its side bets other than insurance: those placed for the next round, or else those of the last."""
        return [wager for wager in self.side_bets if wager.name]

    def hands_in(self, box: int) -> int:
        return sum(hand.box == box for hand in self.hands)

    def wagers(self) -> list[tuple[int, Wager]]:
        """Return all its wagers of this round, each with its index among those of its kind."""
        if not self.side_bets:
            return [*enumerate(self.hands)]
        insurance = [each for each in self.side_bets if each.bet and not each.name]
        return [*enumerate(self.hands), *enumerate(insurance), *enumerate(self.named_side_bets())]


class QueueEntry(Struct):
    """A player who wants a seat, and how they would sit down."""

    player: int
    name: str
    buy_in: int | None = None
    client_seed: str = ""
    dealer: bool = False
    seen_at: int = 0
    bot: bool = False
    display_name: str = ""
    app: int | None = None


class Departure(Struct, array_like=True):
    """How long a player had been idle when they left, so that leaving and coming back does not reset it."""

    player: int
    at: int
    idled: int
    rounds_missed: int


class RecentPlayer(Struct, array_like=True):
    """What a drop-in table keeps of someone whose seat was freed, for their next view and their next bet."""

    player: int
    left_at: int
    visit: int
    last_bet: tuple[int, int, dict[str, int]]  # a `SeatBet`
    last_result: Result | None
    take_backs: int = 0  # since the last deal


class Membership(Struct):
    """Who may come to a private table, besides its owner."""

    invite: str
    members: dict[int, str] = {}  # their usernames by their ids, the longest standing first


class Inheritance(Struct, omit_defaults=True):
    """A table's link to its parent, the listed table from which it takes its game."""

    like: str | None  # the parent's id; None if there is no listed table, and the default game is played
    picked: str | None = None  # the parent that a solo table's owner chose in place of the default one
    switching: bool = False  # to the picked parent, as soon as the running round ends
    own_rules: dict[str, Any] = {}
    bet_range: tuple[int, int] = (0, 0)  # the parent's bet limits
    max_seats: int | None = None  # at a private table: the parent's seats
    is_closed: bool = False  # whether the parent is closed
    is_paused: bool = False  # whether the parent is paused
    pause_message: str = ""  # the parent's
    resumes: bool = False  # this table was paused only because its parent was, and opens again with it
    copy_number: int = 0  # of a table that takes the parent's overflow
    emptied_at: int | None = None  # when such a copy's last player left


class Standing(Struct, array_like=True):
    """A player's result so far at a tournament's table. A play-off changes only its `status`."""

    player: int
    seat: int
    chips: int  # after the latest hand
    hands: int = 0  # in which they were dealt cards
    status: Literal["playing", "tied", "through", "done"] = "playing"
    left: bool = False


class Contest(Struct, omit_defaults=True):
    """One table's part of a tournament: a stage of a knockout, or one entrant's race."""

    id: str  # the tournament's
    format: TournamentFormat
    stage: int
    hands: int
    advance: int  # how many go on; 0 in a final and in a race
    chips: int  # the stack that each starts with
    standings: list[Standing]  # in a secret random order, which is the lot that breaks the last tie
    ends_at: int | None = None  # of a race, as last read from its tournament
    button: int = 1
    played: int = 0  # hands, without void ones and a play-off's
    counted_round: int = 0  # the latest round that has been taken into the standings
    playoff_after: int | None = None  # the last round before a play-off
    playoff_played: int = 0
    stopped: bool = False  # by the end of a race's time, or because the tournament was cancelled
    clears_at: int | None = None  # once it is over: when its seats are freed

    @property
    def is_over(self) -> bool:
        return self.clears_at is not None


class ShoeState(Struct):
    number: int
    decks: int
    commitment: str
    next_commitment: str
    shuffled: bool = False  # not until its first card is wanted, so that it takes the seeds of those who play it
    position: int = 0
    skip: list[str] = []  # cards that lay face up when this shoe took over in mid-round
    deck_size: int = 52

    @property
    def size(self) -> int:
        return self.deck_size * self.decks

    def view(self) -> events.ShoeView:
        return events.ShoeView(self.number, self.size - self.position, self.commitment, self.next_commitment)


class State(Struct, Generic[R], kw_only=True):
    format: int = 2  # tells stored states apart, should a change ever need more than a default
    id: str
    name: str
    rules: R
    pending_rules: R | None = None
    shoe: ShoeState
    status: TableStatus = "open"
    # What staff tell the players: until the status changes, and until the next deal.
    pause_message: str | UnsetType = UNSET
    void_message: str | UnsetType = UNSET
    # These three are only stored. Ask `policies` what they mean.
    solo: bool = False
    practice: bool = False
    hot_seat: bool = False
    dealer_is_named: bool = False  # at a hot-seat table: a friend deals, whose stake is not topped up unasked
    owner: int | None = None  # may run it, as staff may
    app: int | None = None  # its tenant: an app, or None for the public
    membership: Membership | None = field(default=None, name="private")
    inheritance: Inheritance | None = field(default=None, name="follows")
    tournament: Contest | UnsetType = UNSET
    pool_of: str | UnsetType = UNSET  # the id of the tournament whose money it holds
    external_id: str | None = None  # its app's own name for it
    group: str | None = None  # if set, only this group of its app's players may see it
    own_currency: bool = False  # this and the next are copies of its app's settings
    whole_amounts: bool = False
    # Where bets come straight from bankrolls: those of the seated and of the caller, by player. Read, never stored.
    bankrolls: dict[int, int] = {}
    deleted: bool = False  # closed for good, and in no list
    script: str = ""  # the cards still to come, two characters each
    version: int = 0  # the number of the latest event

    seats: list[Seat] = []
    dealer_seat: Seat | None = None  # in variants where a player deals
    queue: list[QueueEntry] = []
    departures: list[Departure] = []
    recent_players: list[RecentPlayer] = []  # the latest last

    round: int = 0
    phase: str = BETTING
    dealer: Hand | None = None
    dealt_at: int = 0
    sums_from: int = 0  # the first round that is added to the statistics when paid; a job adds the earlier ones
    first_event: int = 0  # of the round: its first bet
    turn: Turn | None = None
    turns_given: int = 0
    awaited: list[int] = []  # the seats that must move now; several only while insurance is offered
    deadline: int | None = None

    bets_close_at: int | None = None
    pause_ends_at: int = 0
    # The betting clock runs between the rounds of an open table: the time so far, and since when it has been running.
    betting_time: int = 0
    betting_since: int | None = None
    outages_seen: int = 0  # the outages up to this instant have been compensated
    maintenance: bool = False  # whether the service is under it. Read with the table, never stored
    maintenance_announced: bool = False  # what the table's events last said about it
    idling_excused_until: int = 0  # by maintenance

    dry_shoes: list[int] = []  # ran out in this round, so their seeds stay secret until it ends
    dealt_by_dry_shoes: dict[int, int] = {}  # how many cards, by the shoe's number; all of them where it is missing
    new_shoe_wanted: bool = False
    seed_epoch: str = ""  # the database's, when the table was last read; see `blackjack_api.core.db.identity`
    seeds_exposed: bool = False  # they were drawn in an earlier epoch, and must be replaced before play goes on

    @property
    def in_round(self) -> bool:
        return self.phase != BETTING

    @property
    def is_dealing(self) -> bool:
        """Whether a new round may begin."""
        return self.status == "open" and not self.maintenance

    @property
    def why_paused(self) -> str:
        """What staff tell the players of this table's pause, or else of its parent's."""
        inherited = self.inheritance.pause_message if self.inheritance else ""
        return (self.pause_message or inherited) if self.status == "paused" else ""

    @property
    def policies(self) -> TablePolicies:
        kind = self.solo, self.membership is not None, self.practice, self.hot_seat, self.inheritance is not None
        of_tournament = bool(self.tournament or self.pool_of)
        return policies_for(*kind, self.app is not None, self.rules.drop_in, self.own_currency, of_tournament)

    @property
    def unit(self) -> int:
        """The smallest amount, in cents. Every amount is a multiple of it."""
        return 100 if self.whole_amounts else 1

    def round_down(self, cents: int) -> int:
        return cents - cents % self.unit

    @property
    def dealer_is_backed(self) -> bool:
        """Whether the table gives its dealer all the chips that the bets need."""
        return self.policies.seating.owner_plays_all and not self.dealer_is_named

    @property
    def everyone(self) -> list[Seat]:
        """The taken seats in order, a dealer's first."""
        return [self.dealer_seat, *self.seats] if self.dealer_seat else self.seats

    @property
    def in_turn_order(self) -> list[Seat]:
        """The players' seats in the order of their cards and turns, which starts at the button if there is one."""
        if not (contest := self.tournament):
            return self.seats
        return sorted(self.seats, key=lambda seat: seat.number < contest.button)

    @property
    def awaits_bet(self) -> bool:
        """Whether it is one seat's turn to bet."""
        return self.turn is not None and not self.in_round

    @property
    def shown_deadline(self) -> int | None:
        """The deadline, unless maintenance has stopped its clock."""
        return None if self.maintenance and self.awaits_bet else self.deadline

    @property
    def seats_on_offer(self) -> int:
        """How many seats are given out. One that a pending change of rules, or of the parent, removes is not."""
        seats: int = min(self.rules.seats, (self.pending_rules or self.rules).seats)
        return min(seats, self.inheritance.max_seats or seats) if self.inheritance else seats

    @property
    def dealer_hand(self) -> Hand:
        assert self.dealer is not None, "nothing has been dealt"
        return self.dealer

    def seat(self, number: int) -> Seat:
        for seat in self.everyone:
            if seat.number == number:
                return seat
        raise LookupError(f"seat {number} is free")

    def seats_of(self, player: int) -> list[Seat]:
        return [seat for seat in self.everyone if seat.player == player]

    def queue_entry(self, player: int) -> QueueEntry | None:
        return next((entry for entry in self.queue if entry.player == player), None)

    def recent_player(self, player: int) -> RecentPlayer | None:
        return next((each for each in self.recent_players if each.player == player), None)

    def backing(self, player: int) -> int:
        """Return what a player can put at risk beyond their stake."""
        return self.bankrolls.get(player, UNLIMITED) if self.policies.chips.from_bankroll else 0

    def funds(self, seat: Seat) -> int:
        """Return what a seat can put at risk."""
        return seat.stake + self.backing(seat.player)

    def is_playing(self, seat: Seat) -> bool:
        return self.in_round and (bool(seat.hands) or seat.number == DEALER)

    def hand_at(self, seat: Seat | None, index: int) -> Hand:
        return self.dealer_hand if seat is None or seat.number == DEALER else seat.hands[index]

    @property
    def hand_index(self) -> int:
        """Which of the awaited seat's hands the turn is about."""
        return (self.turn.hand or 0) if self.turn else 0

    def betting_clock(self, now: int) -> int:
        return self.betting_time + (0 if self.betting_since is None else now - self.betting_since)
