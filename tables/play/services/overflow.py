"""Overflow seating: when a listed table is full, a player who joins is seated at a copy of it."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

from accounts.models import Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import RESERVED
from tables.engine import inheritance, seating
from tables.engine.inheritance import ParentTable
from tables.engine.state import Inheritance, QueueEntry, State
from tables.engine.variant import GameStep
from tables.models import Seat, Table
from tables.models.policies import IN_LOBBY, LISTED
from tables.play.services import player_limits
from tables.play.services.changes import BeforeSave, change_table
from tables.play.services.creation import start_table
from tables.play.store.parent_tables import named_parent
from tables.play.store.states import Snapshot, read_table


def can_overflow(state: State[Any]) -> bool:
    return state.policies.seating.takes_joins and Table.objects.filter(IN_LOBBY, pk=state.id).exists()


def join_or_overflow(
    asked: State[Any], player: Player, entry: QueueEntry, seat: int | None, before_save: BeforeSave
) -> Snapshot:
    parent_id = asked.inheritance.like if asked.inheritance and asked.inheritance.like else asked.id
    with write_transaction():
        # The parent's lock serializes joins, so that two at once do not each open a copy.
        # Only the chosen table is changed: a change may lock bankrolls, which must be locked after all tables.
        parent_state = read_table(parent_id, lock=True).state
        parent = named_parent(parent_id, parent_state.app) if parent_state.status == "open" else None
        present_at = _present_at(parent_state, entry.player)
        chosen = present_at or (_table_with_room(parent, asked, entry) if parent else asked.id)

        def join(game: GameStep[Any]) -> None:
            if present_at and present_at != asked.id:
                raise ServiceError("seated_at_same_game", table=present_at)
            if parent and game.state.policies.rules.mirrors_parent:
                inheritance.reopen(game, parent)
            # A player who accepts another table also accepts another seat.
            gets_seat = chosen == asked.id and all(taken.number != seat for taken in game.state.seats)
            player_limits.join(game, player, entry, seat if gets_seat else None)

        return change_table(chosen, join, caller=entry.player, before_save=before_save)


def _present_at(parent_state: State[Any], player: int) -> str | None:
    if parent_state.seats_of(player) or parent_state.queue_entry(player):
        return parent_state.id
    # The parent is compared here, since the database might otherwise go through all of its copies.
    seats = Seat.objects.filter(player=player, table__listed=True).values_list("table", "table__original")
    return next((table_id for table_id, original in seats if original == parent_state.id), None)


def _table_with_room(parent: ParentTable, asked: State[Any], entry: QueueEntry) -> str:
    """Choose the table asked for, else the parent, else the fullest copy, else a closed copy, else a new one."""
    assert parent.id is not None
    preferred = [asked.id, parent.id] if asked.status == "open" and asked.id != parent.id else [parent.id]
    for table_id in itertools.chain(preferred, _copies_with_room(parent, dealer=entry.dealer)):
        state = read_table(table_id, lock=True).state
        is_closing = state.status == "closed" and state.everyone
        if seating.free_seats(state, dealer=entry.dealer) and not is_closing and state.policies.seating.takes_joins:
            return table_id
    return _open_copy(parent, asked.app)


def _copies_with_room(parent: ParentTable, *, dealer: bool) -> Iterator[str]:
    """Yield the copies that seem to have room, the best first. Their states have the last word."""
    taken, capacity = ("dealers_seated", 1) if dealer else ("players_seated", parent.rules.seats)
    for status, limit in (("open", capacity), ("paused", capacity), ("closed", 1)):
        copies = Table.objects.filter(original=parent.id, status=status, **{f"{taken}__lt": limit})
        ids = copies.order_by(f"-{taken}", "created_at").values_list("pk", flat=True)
        if best := ids.first():
            yield best
            # Seldom reached: the best has no room after all, as when it has yet to take up its parent's new seats.
            yield from ids.exclude(pk=best)


def _copy_id(parent: ParentTable, number: int) -> str:
    return f"{str(parent.id)[:57]}{RESERVED}{number}"


def _next_copy_number(parent: ParentTable, app: int | None) -> int:
    copies = Table.objects.filter(LISTED, app=app, original=parent.id)
    newest = copies.order_by("created_at", "pk").values_list("state__inheritance__copy_number", flat=True).last()
    # Usually the first is free. It is not if the clock was set back, so that an older copy seems the newest.
    numbers = itertools.count((newest or 1) + 1)
    return next(number for number in numbers if not copies.filter(pk=_copy_id(parent, number)).exists())


def _open_copy(parent: ParentTable, app: int | None) -> str:
    number = _next_copy_number(parent, app)
    table = Table(variant=parent.variant.name, name=parent.name_of_copy(number), original=parent.id, app_id=app)
    table.group = parent.group
    ids = (_copy_id(parent, each) for each in itertools.count(number))
    link = Inheritance(parent.id, bet_range=parent.bet_range, copy_number=number)
    start_table(table, ids, parent.rules, partial(inheritance.follow, parent=parent), inheritance=link)
    return table.pk
