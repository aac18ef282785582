"""Rule inheritance: solo tables, private tables and overflow copies take their game from a listed parent table.

They all play for real bankrolls, so only an operator's table may say what wins and what it pays.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.events import TableStatus
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.scalars import quote
from tables.engine import betting
from tables.engine.flow import advance, announce_settings
from tables.engine.rules import CLOCKS, TableRules, change_rules
from tables.engine.state import Inheritance, State
from tables.engine.variant import GameStep, Variant

LIMITS = ("min_bet", "max_bet")
OWN_RULES = ("seats", *LIMITS, *CLOCKS, "pause_seconds")  # the rules that a private table may set
_SOLO_TURN_SECONDS = 3600
_UNHURRIED = {"seats": 1, "pause_seconds": 0, "idle_rounds": None, "idle_seconds": None}


class ParentTable(NamedTuple):
    """A listed table, with the rules that it has or is about to have."""

    id: str | None
    name: str
    variant: Variant[Any]
    status: TableStatus
    rules: TableRules
    group: str | None = None
    solo_turn_seconds: int | None = None  # the setting of the app that asked for it
    deleted: bool = False
    pause_message: str | None = None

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
    inheritance: Inheritance


def with_own_rules(rules: TableRules, inheritance: Inheritance, changes: Mapping[str, object]) -> TableRules:
    """Return a private table's rules with these changes. Raise if they go beyond what its parent allows."""
    if foreign := [name for name in changes if name not in OWN_RULES]:
        about: dict[str, Any] = {"like": inheritance.like or "the house", "allowed": ", ".join(OWN_RULES)}
        raise combined(ServiceError("rule_inherited", field=f"rules.{quote(name)}", **about) for name in foreign)
    wanted, (low, high) = change_rules(rules, changes), inheritance.bet_range
    if outside := [name for name in LIMITS if not low <= cents_of(getattr(wanted, name)) <= high]:
        about = {"min": format_money(low), "max": format_money(high)}
        raise combined(ServiceError("limit_outside_parent", field=f"rules.{name}", **about) for name in outside)
    if inheritance.max_seats and wanted.seats > max(inheritance.max_seats, rules.seats):
        raise ServiceError("seats_above_parent", field="rules.seats", max=inheritance.max_seats)
    return wanted


def with_limits(state: State[Any], rules: TableRules, least: int, most: int) -> TableRules:
    """Return the rules with these bet limits, narrowed to whole amounts if the table needs that."""
    least, most = -state.round_down(-least), state.round_down(most)
    return replace(rules, min_bet=format_money(least), max_bet=format_money(max(least, most)))


def _rules_under(parent: ParentTable, state: State[Any], inheritance: Inheritance) -> TableRules:
    dealing = state.policies.dealing
    fixed: dict[str, object] = {"penetration": 0.0} if dealing.fresh_shoe else {}
    if dealing.unhurried:
        fixed |= {**_UNHURRIED, "turn_seconds": parent.solo_turn_seconds or _SOLO_TURN_SECONDS}
    rules = replace(parent.rules, **inheritance.own_rules, **fixed, drop_in=False)
    # Its own limits and seats are cut back to the parent's, which may have changed since they were set.
    low, high = parent.bet_range
    least, most = (min(max(cents, low), high) for cents in (rules.min_cents, rules.max_cents))
    seats = max(state.seats[-1].number if state.seats else 0, min(rules.seats, parent.rules.seats))
    return with_limits(state, replace(rules, seats=seats), least, most)


def _settings(variant: Variant[Any], state: State[Any]) -> _Settings:
    assert state.inheritance is not None
    return _Settings(variant, state.name, state.status, state.pending_rules or state.rules, state.inheritance)


def _due_settings(variant: Variant[Any], state: State[Any], parent: ParentTable | None) -> _Settings:
    now, source = _settings(variant, state), state.policies.rules
    can_reopen = source.adjusts_parent and not state.deleted
    if (state.status == "closed" and not can_reopen) or (source.picks_parent and state.in_round):
        return now
    if parent is None or parent.status == "closed" or not (source.picks_parent or parent.variant is variant):
        # An operator may have closed the parent because of its rules, so nobody plays on under them.
        # A deleted parent never reopens, so a pause would keep seats and stakes waiting for nothing.
        ends = parent is None or parent.deleted or source.mirrors_parent or state.status == "closed"
        status: TableStatus = "closed" if ends else "paused"
        return now._replace(
            status=status,
            inheritance=replace(now.inheritance, is_closed=True, is_paused=False, pause_message="", resumes=False),
        )
    inheritance = replace(now.inheritance, like=parent.id, bet_range=parent.bet_range, is_closed=False, switching=False)
    inheritance.max_seats = parent.rules.seats if source.adjusts_parent else None
    inheritance.is_paused = parent.status == "paused"
    inheritance.pause_message = parent.pause_message or ""
    due = now._replace(variant=parent.variant, rules=_rules_under(parent, state, inheritance), inheritance=inheritance)
    if source.mirrors_parent:
        return due._replace(name=parent.name_of_copy(inheritance.copy_number), status=parent.status)
    if inheritance.is_paused and state.status == "open":
        inheritance.resumes = True
        return due._replace(status="paused")
    if inheritance.resumes and not inheritance.is_paused:
        inheritance.resumes = False
        return due._replace(status="open" if state.status == "paused" else state.status)
    return due


def is_behind(variant: Variant[Any], state: State[Any], parent: ParentTable | None) -> bool:
    return _due_settings(variant, state, parent) != _settings(variant, state)


def follow(game: GameStep[Any], parent: ParentTable | None) -> None:
    """Bring a table's game, rules and status up to date with its parent."""
    state = game.state
    if (due := _due_settings(game.variant, state, parent)) == _settings(game.variant, state):
        return
    game.variant, state.name, state.status, state.inheritance = due.variant, due.name, due.status, due.inheritance
    adopt_rules(state, due.rules)
    announce_settings(game)
    advance(game)


def reopen(game: GameStep[Any], parent: ParentTable) -> None:
    """Put a closed overflow copy back into use."""
    if game.state.status == "closed":
        game.state.status = "paused"
        follow(game, parent)


def adopt_rules(state: State[Any], wanted: TableRules) -> None:
    """Apply new rules now, or after the round if bets are down: a bet keeps the rules that it was placed under."""
    if state.in_round or betting.has_bets(state):
        state.pending_rules = None if wanted == state.rules else wanted
    else:
        state.rules, state.pending_rules = wanted, None


def pick(game: GameStep[Any], parent: ParentTable, *, is_usual: bool) -> None:
    """Switch a solo table to another parent. A running round ends under its own rules."""
    inheritance = game.state.inheritance
    assert inheritance is not None
    inheritance.picked = None if is_usual else parent.id
    follow(game, parent)
    if game.state.in_round and inheritance.like != parent.id:
        inheritance.like, inheritance.switching = parent.id, True
        announce_settings(game)
