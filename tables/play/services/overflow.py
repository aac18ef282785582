"""Seating a crowd: a full listed table hands its newcomers on to copies of itself."""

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
    return Table.objects.filter(IN_LOBBY, pk=state.id).exists()


def join_or_overflow(
    asked: State[Any], player: Player, entry: QueueEntry, seat: int | None, before_save: BeforeSave
) -> Snapshot:
    parent_id = asked.inheritance.like if asked.inheritance and asked.inheritance.like else asked.id
    with write_transaction():
        # The original's lock makes a crowd take turns, so that no two of it open a copy each.
        # Only the chosen table is changed: one change may lock bankrolls, and those come after all tables.
        head = read_table(parent_id, lock=True).state
        parent = named_parent(parent_id, head.app) if head.status == "open" else None
        present_at = _present_at(head, entry.player)
        chosen = present_at or (_with_room(parent, asked, entry) if parent else asked.id)

        def join(game: GameStep[Any]) -> None:
            if present_at and present_at != asked.id:
                raise ServiceError("seated_at_same_game", table=present_at)
            if parent and game.state.policies.rules.mirrors_parent:
                inheritance.reopen(game, parent)
            player_limits.join(game, player, entry, seat if chosen == asked.id and _is_free(game, seat) else None)

        return change_table(chosen, join, caller=entry.player, before_save=before_save)


def _is_free(game: GameStep[Any], seat: int | None) -> bool:
    """Who would take another table would take another seat."""
    return all(taken.number != seat for taken in game.state.seats)


def _present_at(head: State[Any], player: int) -> str | None:
    if head.seats_of(player) or head.queue_entry(player):
        return head.id
    seats = Seat.objects.filter(player=player, table__original=head.id, table__listed=True)
    return seats.values_list("table", flat=True).first()


def _with_room(parent: ParentTable, asked: State[Any], entry: QueueEntry) -> str:
    """The table asked for, else the original, else the fullest copy, else one that has closed, else a new one."""
    assert parent.id is not None
    wanted = Q(seat__number=DEALER) if entry.dealer else Q(seat__number__gt=DEALER)
    most = 1 if entry.dealer else parent.rules.seats
    copies = Table.objects.filter(original=parent.id, listed=True).annotate(taken=Count("seat", filter=wanted))
    found = list(copies.order_by("-taken", "created_at").values_list("pk", "status", "taken"))
    with_room = sorted((row for row in found if row[2] < most), key=lambda row: row[1] == "closed")
    first = asked.id if asked.status == "open" else parent.id
    for table_id in dict.fromkeys([first, parent.id, *(row[0] for row in with_room)]):
        state = read_table(table_id, lock=True).state
        is_closing = state.status == "closed" and state.everyone
        if seating.free_seats(state, dealer=entry.dealer) and not is_closing:
            return table_id
    return _open_copy(parent, asked.app, number=len(found) + 2)


def _open_copy(parent: ParentTable, app: int | None, number: int) -> str:
    table = Table(variant=parent.variant.name, name=parent.name_of_copy(number), original=parent.id, app_id=app)
    ids = (f"{str(parent.id)[:57]}{RESERVED}{each}" for each in itertools.count(number))
    follows = Inheritance(parent.id, bet_range=parent.bet_range, copy_number=number)
    start_table(table, ids, parent.rules, partial(inheritance.follow, parent=parent), inheritance=follows)
    return table.pk
