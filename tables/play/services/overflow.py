"""Overflow seating: when a listed table is full, a player who joins is seated at a copy of it."""

import itertools
from functools import partial
from typing import Any

from django.db.models import Count, Q

from accounts.models import Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import RESERVED
from tables.engine import inheritance, seating
from tables.engine.inheritance import ParentTable
from tables.engine.state import DEALER, Inheritance, QueueEntry, State
from tables.engine.variant import GameStep
from tables.models import Seat, Table
from tables.models.policies import IN_LOBBY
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
    seats = Seat.objects.filter(player=player, table__original=parent_state.id, table__listed=True)
    return seats.values_list("table", flat=True).first()


def _table_with_room(parent: ParentTable, asked: State[Any], entry: QueueEntry) -> str:
    """Choose the table asked for, else the parent, else the fullest copy, else a closed copy, else a new one."""
    assert parent.id is not None
    wanted = Q(seat__number=DEALER) if entry.dealer else Q(seat__number__gt=DEALER)
    capacity = 1 if entry.dealer else parent.rules.seats
    copies = Table.objects.filter(original=parent.id, listed=True).annotate(taken=Count("seat", filter=wanted))
    found = list(copies.order_by("-taken", "created_at").values_list("pk", "status", "taken"))
    with_room = sorted((row for row in found if row[2] < capacity), key=lambda row: row[1] == "closed")
    first = asked.id if asked.status == "open" else parent.id
    for table_id in dict.fromkeys([first, parent.id, *(row[0] for row in with_room)]):
        state = read_table(table_id, lock=True).state
        is_closing = state.status == "closed" and state.everyone
        if seating.free_seats(state, dealer=entry.dealer) and not is_closing and state.policies.seating.takes_joins:
            return table_id
    return _open_copy(parent, asked.app, number=len(found) + 2)


def _open_copy(parent: ParentTable, app: int | None, number: int) -> str:
    table = Table(variant=parent.variant.name, name=parent.name_of_copy(number), original=parent.id, app_id=app)
    table.group = parent.group
    ids = (f"{str(parent.id)[:57]}{RESERVED}{each}" for each in itertools.count(number))
    link = Inheritance(parent.id, bet_range=parent.bet_range, copy_number=number)
    start_table(table, ids, parent.rules, partial(inheritance.follow, parent=parent), inheritance=link)
    return table.pk
