"""Checks each table's JSON state against its rows. Only the engine can read a state, so this runs in Python."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db.models import Count, Max, Min, Q

from blackjack_api.values.money import format_money
from tables.audit.check import MAX_SHOWN, WHICH_HAND, report
from tables.audit.stacks import stack_faults
from tables.engine.flow import wake_at
from tables.engine.records import round_entries
from tables.engine.state import State
from tables.models import Hand, Member, Round, Seat, Table
from tables.play.store.recorder import hand_row, members_of, seat_rows
from tables.play.store.states import state_of

TABLES_PER_BATCH = 200
_COPIED_COLUMNS = ("id", "name", "status", "version", "practice", "solo", "deleted", "external_id", "group")
_MONEY = ("stake", "bet", "net")

Fields = Mapping[str, Any]


def faults() -> list[str]:
    shown: list[str] = []
    total, tables, after = 0, Table.objects.order_by("pk"), ""
    while batch := list(tables.filter(pk__gt=after)[:TABLES_PER_BATCH]):
        found = list(_check_batch(batch))
        shown, total, after = (shown + found)[:MAX_SHOWN], total + len(found), batch[-1].pk
    return report("live state", shown, total)


def _check_batch(tables: list[Table]) -> Iterator[str]:
    states: list[State[Any]] = []
    for table in tables:
        try:
            state = state_of(table)
        except (msgspec.ValidationError, KeyError):  # the error's text might quote a hidden card
            yield f"table {table.pk} has a state that cannot be read"
            continue
        due = {name: getattr(state, name) for name in _COPIED_COLUMNS}
        parent = state.inheritance.like if state.inheritance and not state.policies.rules.picks_parent else None
        due.update(private=state.policies.access.by_invite, owner_id=state.owner, app_id=state.app, original=parent)
        due["tournament_id"] = state.tournament.id if state.tournament else state.pool_of or None
        yield from _compare(f"table {table.pk}", vars(table), due | {"drop_in": state.policies.seating.by_bet})
        if state.policies.chips.from_bankroll and not state.in_round and any(seat.stake for seat in state.seats):
            yield f"table {table.pk} keeps chips between rounds that belong in a bankroll"
        # The times are not compared, because the scheduler postpones a table at which it failed.
        if table.wake_at is None and wake_at(state) is not None:
            yield f"table {table.pk} has a deadline that the clock will never see"
        states.append(state)
    yield from _check_seats(states)
    yield from _check_members(states)
    yield from _check_rounds(states)
    yield from stack_faults([state for state in states if state.tournament])
    yield from _check_running_hands([state for state in states if state.in_round])


def _check_seats(states: list[State[Any]]) -> Iterator[str]:
    stored = Seat.objects.filter(table__in=[state.id for state in states if not state.pool_of]).values()
    live = [row for state in states for row in seat_rows(state).values()]
    return _match("table {table_id} seat {number}", stored, live)


def _check_members(states: list[State[Any]]) -> Iterator[str]:
    stored = Member.objects.filter(table__in=[state.id for state in states]).values("table_id", "player_id")
    live = [{"table_id": state.id, "player_id": player} for state in states for player in members_of(state)]
    return _match("table {table_id} member {player_id}", stored, live)


def _check_rounds(states: list[State[Any]]) -> Iterator[str]:
    running = Min("number", filter=Q(settled_at=None))
    rounds = Round.objects.filter(table__in=[state.id for state in states]).values("table_id")
    summaries = rounds.annotate(rounds=Count("pk"), last_round=Max("number"), running_round=running)
    stored = {row["table_id"]: row for row in summaries}
    for state in states:
        dealt = state.round or None
        live = {"rounds": dealt, "last_round": dealt, "running_round": dealt if state.in_round else None}
        yield from _compare(f"table {state.id}", stored.get(state.id, {}), live)


def _check_running_hands(states: list[State[Any]]) -> Iterator[str]:
    running = Q(pk__in=[])
    for state in states:
        running |= Q(table=state.id, round=state.round)
    live = [hand_row(state, entry) for state in states for entry in round_entries(state)]
    return _match(WHICH_HAND, Hand.objects.filter(running).values(), live)


def _match(label: str, stored: Iterable[Fields], live: Iterable[Fields]) -> Iterator[str]:
    stored_rows, live_rows = ({label.format_map(row): row for row in rows} for rows in (stored, live))
    for which in sorted(stored_rows | live_rows):
        if which not in stored_rows:
            yield f"{which} has no row"
        elif which not in live_rows:
            yield f"{which} has a row, and is not in the state"
        else:
            yield from _compare(which, stored_rows[which], live_rows[which])


def _compare(which: str, stored: Fields, live: Fields) -> Iterator[str]:
    for name, due in live.items():
        if (found := stored.get(name)) == due:
            continue
        if name == "cards":  # not shown, since a damaged row might hold a hidden card
            yield f"{which} has other cards stored than in the state"
        else:
            yield f"{which} has {name} {_show(name, found)} stored, and {_show(name, due)} in the state"


def _show(name: str, value: Any) -> str:
    return "none" if value is None else format_money(value) if name in _MONEY else str(value)
