"""Starting a tournament, drawing its stages, and opening their tables. The caller has locked the tournament."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from random import SystemRandom

from django.db.models import F

from accounts.models import Player
from blackjack_api.core.db.batches import Batch, Update
from blackjack_api.values.app_events import TournamentStarted
from blackjack_api.values.events import TournamentFormat
from blackjack_api.values.ids import RESERVED
from blackjack_api.values.money import format_money
from blackjack_api.values.times import to_milliseconds
from tables.engine.state import Contest, Membership, Standing
from tables.engine.tournament import seat_players
from tables.models import Entrant, Table, Tournament
from tables.play.services.creation import start_table
from tables.play.services.presence import queue_entry_for
from tables.tournaments.services.ending import rank_entrants
from tables.tournaments.services.records import current_time, rules_of, tell_app

TABLES_PER_STEP = 10

_DRAWN = Update(Entrant, "id table_number", key="id")
_FORFEIT = {"status": "done", "left": True, "chips": 0}
_random = SystemRandom()


def begin(tournament: Tournament) -> None:
    tournament.status, tournament.started_at = "running", current_time()
    if tournament.format == "race":
        tournament.stage = 1
        tournament.entries.update(stage=1, table_number=F("pk"))
    else:
        _draw(tournament, list(tournament.entries.values_list("pk", flat=True)))
    tournament.save(update_fields=["status", "started_at", "stage", "stage_tables"])
    tell_app(tournament, TournamentStarted(tournament.pk, tournament.entrants, format_money(tournament.pool)))


def _draw(tournament: Tournament, entrants: list[int]) -> None:
    """Spread these entrants at random over the fewest tables of a new stage, evenly."""
    tournament.stage += 1
    tournament.stage_tables = tables = math.ceil(len(entrants) / rules_of(tournament).seats)
    _random.shuffle(entrants)
    batch = Batch()
    batch.add(_DRAWN, [{"id": pk, "table_number": place % tables + 1} for place, pk in enumerate(entrants)])
    batch.flush()
    fresh = {"status": "waiting", "table": None, "chips": tournament.chips, "hands": 0, "lasted": 0}
    tournament.entries.exclude(status="done").update(stage=tournament.stage, **fresh)


def next_stage(tournament: Tournament) -> None:
    """Go on after the last table of a knockout's stage: draw the next stage, or end the tournament."""
    through = tournament.entries.filter(status="through")
    through.filter(player__is_active=False).update(**_FORFEIT)
    if len(entrants := list(through.values_list("pk", flat=True))) >= 2:
        _draw(tournament, entrants)
        tournament.save(update_fields=["stage", "stage_tables"])
    else:
        through.update(stage=tournament.stage + 1, status="done")  # whoever goes on alone has won
        rank_entrants(tournament)


def seat_waiting(tournament: Tournament) -> int:
    """Open the next few tables for those who wait. Return how many entrants that dealt with."""
    waiting = tournament.entries.filter(status="waiting").order_by("table_number")
    numbers = list(waiting.values_list("table_number", flat=True).distinct()[:TABLES_PER_STEP])
    entrants = list(waiting.filter(table_number__in=numbers))
    seat(tournament, entrants)
    return len(entrants)


def seat(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    """Open the tables of these entrants, who are sorted by table. A disabled or deleted player forfeits."""
    # Locked together and in order, since another tournament may be seating the same players.
    enabled = Player.objects.filter(pk__in=[each.player_id for each in entrants], is_active=True)
    players = {player.pk: player for player in enabled.order_by("pk").select_for_update(no_key=True)}
    Entrant.objects.filter(pk__in=[each.pk for each in entrants if each.player_id not in players]).update(**_FORFEIT)
    present = [each for each in entrants if each.player_id in players]
    for number, drawn in groupby(present, lambda each: each.table_number):
        _open_table(tournament, number, [players[each.player_id] for each in drawn])


def _table_name(tournament: Tournament, number: int) -> str:
    """Return a name that takes nothing from the tournament's, which the deletion of its host may have to erase."""
    if tournament.format == "race":
        return "Race"
    return "Final table" if tournament.stage_tables == 1 else f"Stage {tournament.stage}, table {number}"


def _open_table(tournament: Tournament, number: int, players: list[Player]) -> None:
    _random.shuffle(players)  # for the seats, and so for the first button
    standings = [Standing(player.pk, seat, tournament.chips) for seat, player in enumerate(players, 1)]
    _random.shuffle(standings)  # for the lot
    advance = tournament.advance if tournament.stage_tables > 1 else 0
    kind: TournamentFormat = "race" if tournament.format == "race" else "knockout"
    contest = Contest(tournament.pk, kind, tournament.stage, tournament.hands, advance, tournament.chips, standings)
    contest.ends_at = to_milliseconds(tournament.ends_at) if tournament.ends_at else None

    kind_flags = {"listed": False, "practice": True, "private": bool(tournament.invite)}
    table = Table(variant=tournament.variant, name=_table_name(tournament, number), **kind_flags)
    table.tournament, table.app_id = tournament, tournament.app_id
    table_id = f"{tournament.pk}{RESERVED}{tournament.stage}-{number}"
    # First, since a table with no more players than go on is over as soon as it opens, and then writes its own status.
    tournament.entries.filter(player__in=players).update(status="playing", table=table_id)
    prepare = partial(seat_players, contest=contest, entries=[queue_entry_for(player) for player in players])
    membership = Membership(tournament.invite) if tournament.invite else None
    start_table(
        table, [table_id], rules_of(tournament), prepare, practice=True, tournament=contest, membership=membership
    )
