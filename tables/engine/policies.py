"""What differs between the kinds of table, as five small policies. All other code asks these, never a table's kind.

A new kind of table is a new combination of policies, at the end of this file.
"""

from dataclasses import dataclass, replace
from functools import cache


@dataclass(frozen=True, slots=True)
class Access:
    """Who may see a table and run it. By default anyone who has its id may see it."""

    by_invite: bool = False  # only its owner, its members and whoever has its invite; see `membership`
    owner_only: bool = False
    deletable: bool = False  # by whoever runs it


@dataclass(frozen=True, slots=True)
class Chips:
    """Where a table's chips come from. By default a player buys a stake from their bankroll when they sit down."""

    in_ledger: bool = True  # otherwise they are free, and count for no limit, statistic or app
    from_bankroll: bool = False  # each bet is taken straight from the bankroll, and paid back after its round
    paid_by_app: bool = False  # the bankroll is in an app's own database: it pays each cost, and is told each payout


@dataclass(frozen=True, slots=True)
class Seating:
    """How a seat is had. By default players join, queue and leave."""

    permanent: bool = False  # the owner has the only seat, for as long as the table exists
    owner_plays_all: bool = False  # the owner moves for every seat, and the seats' names are not usernames
    by_bet: bool = False  # a bet takes a free seat, for one round
    assigned: bool = False  # a tournament gives out the seats and the stacks, and whoever leaves forfeits theirs

    @property
    def is_shared(self) -> bool:
        return not (self.permanent or self.owner_plays_all)

    @property
    def takes_joins(self) -> bool:
        return self.is_shared and not (self.by_bet or self.assigned)


@dataclass(frozen=True, slots=True)
class Dealing:
    """When a table deals, and from which shoe."""

    # A new shoe for every round. Otherwise a player who decides when to deal could play only the favourable shoes.
    fresh_shoe: bool = False
    unhurried: bool = False  # it deals as soon as the bet is down, gives an hour for a turn, and unseats nobody
    closes_when_empty: bool = False
    bets_in_turn: bool = False  # each must bet when their turn comes, and cannot take the bet back


@dataclass(frozen=True, slots=True)
class RuleSource:
    """Where a table's rules come from. By default they are its own; otherwise see `inheritance`."""

    mirrors_parent: bool = False  # it has its parent's rules, name and status
    adjusts_parent: bool = False  # its owner may set the seats, clocks and limits, within the parent's
    picks_parent: bool = False  # its owner may switch it to another parent, and so to another game
    fixed: bool = False  # nobody can change its rules, name or status

    @property
    def inherited(self) -> bool:
        return self.mirrors_parent or self.adjusts_parent or self.picks_parent


@dataclass(frozen=True, slots=True)
class TablePolicies:
    kind: str  # a label for people, by which the admin also finds its wording
    access: Access = Access()
    chips: Chips = Chips()
    seating: Seating = Seating()
    dealing: Dealing = Dealing()
    rules: RuleSource = RuleSource()

    @property
    def is_pool(self) -> bool:
        return self.seating.assigned and self.chips.in_ledger


LISTED = TablePolicies("listed")
LISTED_BY_APP = TablePolicies("listed", Access(deletable=True))
COPY = TablePolicies("copy", dealing=Dealing(closes_when_empty=True), rules=RuleSource(mirrors_parent=True))
PRIVATE = TablePolicies(
    "private",
    Access(by_invite=True, deletable=True),
    dealing=Dealing(fresh_shoe=True),
    rules=RuleSource(adjusts_parent=True),
)
SOLO = TablePolicies(
    "own",
    Access(owner_only=True),
    Chips(from_bankroll=True),
    Seating(permanent=True),
    Dealing(fresh_shoe=True, unhurried=True),
    RuleSource(picks_parent=True),
)
PRACTICE = TablePolicies("practice", Access(deletable=True), Chips(in_ledger=False))
HOT_SEAT = replace(PRACTICE, seating=Seating(owner_plays_all=True))
TOURNAMENT = TablePolicies(
    "tournament",
    chips=Chips(in_ledger=False),
    seating=Seating(assigned=True),
    dealing=Dealing(bets_in_turn=True),
    rules=RuleSource(fixed=True),
)
# Nobody plays at a pool. It is the closed table under whose id the ledger keeps a tournament's fees and prizes.
POOL = TablePolicies("pool", Access(by_invite=True), seating=Seating(assigned=True), rules=RuleSource(fixed=True))


@cache
def policies_for(
    solo: bool,
    private: bool,
    practice: bool,
    hot_seat: bool,
    has_parent: bool,
    of_app: bool,
    drop_in: bool,
    own_currency: bool,
    of_tournament: bool = False,
) -> TablePolicies:
    """Return the policies for the flags with which a table is stored."""
    if of_tournament:
        return replace(TOURNAMENT, access=Access(by_invite=private)) if practice else POOL
    if practice or hot_seat:
        return HOT_SEAT if hot_seat else PRACTICE
    policies = SOLO if solo else PRIVATE if private else COPY if has_parent else LISTED_BY_APP if of_app else LISTED
    if drop_in and not policies.rules.inherited:
        chips, seating, dealing = Chips(from_bankroll=True), Seating(by_bet=True), Dealing(fresh_shoe=True)
        policies = replace(policies, chips=chips, seating=seating, dealing=dealing)
    return replace(policies, chips=replace(policies.chips, paid_by_app=own_currency))
