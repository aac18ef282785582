"""Finds who is playing and where. It reads a bounded number of rows, however many tables there are."""

from collections import defaultdict
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.models import Player
from tables.models import Hand, Seat, Table
from tables.models.policies import IN_LOBBY

MAX_TABLES_READ, MAX_HANDS_READ = 200, 500
MAX_TABLES_SHOWN, MAX_PLAYERS_SHOWN = 30, 10
RECENT = timedelta(minutes=5)


class BusyTable(NamedTuple):
    table: Table
    players: list[Player]
    more_players: int


class Playing(NamedTuple):
    busiest: list[BusyTable]
    player_count: int
    table_count: int
    is_partial: bool  # a bound was reached, so there may be more


def who_is_playing() -> Playing:
    """Return those who sit where a clock runs or in the public lobby, and those who were dealt a hand lately.

    The hands find players at their own tables, at drop-in tables and in races, where nothing runs between rounds.
    """
    ids = Table.objects.values_list("pk", flat=True)
    running = list(ids.filter(wake_at__isnull=False).order_by("wake_at")[:MAX_TABLES_READ])
    lobby = list(ids.filter(IN_LOBBY, app=None).order_by("created_at", "id")[:MAX_TABLES_READ])
    seats = list(Seat.objects.filter(table__in={*running, *lobby}).order_by("number").values_list("table", "player"))
    since = timezone.now() - RECENT
    latest = Hand.objects.order_by("-pk").values_list("table", "player", "dealt_at")[:MAX_HANDS_READ]
    dealt = [(table, player) for table, player, dealt_at in latest if dealt_at >= since]

    wanted = {*lobby, *(table for table, _ in (*seats, *dealt))}
    tables = Table.objects.defer("state").prefetch_related("app", "tournament").in_bulk(wanted)
    # A tournament's closed tables are its pool, and those that only show their last hand.
    tables = {pk: table for pk, table in tables.items() if not (_is_assigned(table) and table.status == "closed")}
    between_rounds = [(pk, player) for pk, player in dealt if pk in tables and not _seats_tell_all(tables[pk])]
    players_at = defaultdict(list)
    for pk, player in dict.fromkeys((*seats, *between_rounds)):
        if pk in tables:
            players_at[pk].append(player)

    shown = sorted(players_at, key=lambda pk: (-len(players_at[pk]), tables[pk].name, pk))[:MAX_TABLES_SHOWN]
    named = {pk: players_at[pk][:MAX_PLAYERS_SHOWN] for pk in shown}
    players = Player.objects.in_bulk({player for each in named.values() for player in each})
    return Playing(
        [BusyTable(tables[pk], [players[n] for n in named[pk]], len(players_at[pk]) - len(named[pk])) for pk in shown],
        player_count=len({player for each in players_at.values() for player in each}),
        table_count=len(players_at),
        is_partial=len(running) == MAX_TABLES_READ or len(dealt) == MAX_HANDS_READ,
    )


def _is_assigned(table: Table) -> bool:
    return table.policies.seating.assigned


def _seats_tell_all(table: Table) -> bool:
    """Return whether those who have no seat here have left: where players join, or a knockout's clock runs."""
    return table.policies.seating.takes_joins or (_is_assigned(table) and table.wake_at is not None)
