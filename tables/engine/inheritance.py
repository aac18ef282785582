"""Tables that take their game from a listed one: a player's own, a private one, and a copy for a crowd.

They play for bankrolls, so only an operator's table may say what wins and what it pays.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from blackjack_api.values.errors import invalid
from blackjack_api.values.events import TableStatus
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.scalars import quote
from tables.engine import betting
from tables.engine.flow import advance, announce_settings
from tables.engine.rules import CLOCKS, TableRules, change_rules
from tables.engine.state import Inheritance, State
from tables.engine.variant import GameStep, Variant

LIMITS = ("min_bet", "max_bet")
OWN_RULES = ("seats", *LIMITS, *CLOCKS, "pause_seconds")  # that a private table may set
# Where a player decides when to play, each round has a new shoe: nobody can wait for a good count or close a bad one.
FRESH_SHOE = {"penetration": 0.0}
SOLO_RULES = {
    **FRESH_SHOE,
    "seats": 1,
    "turn_seconds": 3600,
    "pause_seconds": 0,
    "idle_rounds": None,
    "idle_seconds": None,
}


class ParentTable(NamedTuple):
    """A listed table, with the rules that it has or is about to have."""

    id: str | None
    name: str
    variant: Variant[Any]
    status: TableStatus
    rules: TableRules

    @property
    def bet_range(self) -> tuple[int, int]:
        return self.rules.min_cents, self.rules.max_cents

    def name_of_copy(self, number: int, longest: int = 60) -> str:
        return f"{self.name[: longest - 1 - len(str(number))]} {number}"


class _Settings(NamedTuple):
    variant: Variant[Any]
    name: str
    status: TableStatus
    rules: TableRules
    follows: Inheritance


def with_own_rules(rules: TableRules, follows: Inheritance, changes: Mapping[str, object]) -> TableRules:
    """A private table's rules with these changes, or a refusal."""
    allowed = f"A private table has the game of {follows.like or 'the house'}, and sets only: {', '.join(OWN_RULES)}."
    if foreign := [name for name in changes if name not in OWN_RULES]:
        raise invalid({"rules": {quote(name): [allowed] for name in foreign}})
    wanted, (low, high) = change_rules(rules, changes), follows.bet_range
    if outside := [name for name in LIMITS if not low <= cents_of(getattr(wanted, name)) <= high]:
        within = f"Give an amount from {format_money(low)} to {format_money(high)}, the original's limits."
        raise invalid({"rules": {name: [within] for name in outside}})
    if follows.max_seats and wanted.seats > max(follows.max_seats, rules.seats):
        raise invalid({"rules": {"seats": [f"Give at most {follows.max_seats}, the original's seats."]}})
    return wanted


def _rules_under(parent: ParentTable, state: State[Any], follows: Inheritance) -> TableRules:
    if state.solo:
        return replace(parent.rules, **SOLO_RULES)
    # Rules of its own give way where the original has moved from under them.
    rules = replace(parent.rules, **follows.own_rules, **FRESH_SHOE if state.private else {})
    low, high = parent.bet_range
    least, most = (min(max(cents, low), high) for cents in (rules.min_cents, rules.max_cents))
    seats = max(state.seats[-1].number if state.seats else 0, min(rules.seats, parent.rules.seats))
    return replace(rules, seats=seats, min_bet=format_money(least), max_bet=format_money(max(least, most)))


def _present(variant: Variant[Any], state: State[Any]) -> _Settings:
    assert state.follows is not None
    return _Settings(variant, state.name, state.status, state.pending_rules or state.rules, state.follows)


def _due(variant: Variant[Any], state: State[Any], parent: ParentTable | None) -> _Settings:
    now = _present(variant, state)
    can_reopen = state.private and not state.deleted
    if (state.status == "closed" and not can_reopen) or (state.solo and state.in_round):
        return now
    if parent is None or parent.status == "closed" or not (state.solo or parent.variant is variant):
        # An operator may have closed it for the sake of its rules, so nobody plays on under them.
        status: TableStatus = "closed" if state.is_copy or state.status == "closed" else "paused"
        return now._replace(status=status, follows=replace(now.follows, is_closed=True))
    follows = replace(now.follows, like=parent.id, bet_range=parent.bet_range, is_closed=False, switching=False)
    follows.max_seats = parent.rules.seats if state.private else None
    due = now._replace(variant=parent.variant, rules=_rules_under(parent, state, follows), follows=follows)
    if state.is_copy:
        return due._replace(name=parent.name_of_copy(follows.copy_number), status=parent.status)
    return due


def is_behind(variant: Variant[Any], state: State[Any], parent: ParentTable | None) -> bool:
    return _due(variant, state, parent) != _present(variant, state)


def follow(game: GameStep[Any], parent: ParentTable | None) -> None:
    state = game.state
    if (due := _due(game.variant, state, parent)) == _present(game.variant, state):
        return
    game.variant, state.name, state.status, state.follows = due.variant, due.name, due.status, due.follows
    adopt_rules(state, due.rules)
    announce_settings(game)
    advance(game)


def reopen(game: GameStep[Any], parent: ParentTable) -> None:
    """A copy that has closed serves the next crowd."""
    if game.state.status == "closed":
        game.state.status = "paused"
        follow(game, parent)


def adopt_rules(state: State[Any], wanted: TableRules) -> None:
    """A bet is played under the rules that it was placed under."""
    if state.in_round or betting.has_bets(state):
        state.pending_rules = None if wanted == state.rules else wanted
    else:
        state.rules, state.pending_rules = wanted, None


def pick(game: GameStep[Any], parent: ParentTable, *, is_usual: bool) -> None:
    """Have a solo table follow another. A running round ends under its own rules."""
    follows = game.state.follows
    assert follows is not None
    follows.picked = None if is_usual else parent.id
    follow(game, parent)
    if game.state.in_round and follows.like != parent.id:
        follows.like, follows.switching = parent.id, True
        announce_settings(game)
