"""What a tournament's page shows. It reads as few rows for 10,000 entrants as for a hundred, on any page."""

import re
from typing import Any

from django.http import HttpRequest
from django.utils.http import urlencode

from blackjack_api.core.admin.time_zones import format_moment
from blackjack_api.values.money import format_money, format_optional
from tables.lobby.admin import floor
from tables.models import Table, Tournament
from tables.play.admin.rule_words import game_title, rules_in_words
from tables.tournaments.permissions import CHANGE
from tables.tournaments.services.pool import pool_id
from tables.tournaments.services.standings import Cursor, read_standings

STANDINGS_PER_PAGE = 50
MAX_TABLES_SHOWN = 20

_CURSOR = re.compile(r"\.".join(["[0-9]{1,18}"] * len(Cursor._fields)))


def status(tournament: Tournament) -> str:
    if tournament.ended_at and not tournament.settled:
        return "cancelled, returning fees" if tournament.status == "cancelled" else "paying prizes"
    return tournament.status


def stage(tournament: Tournament) -> str:
    if tournament.format == "race" or not tournament.stage:
        return "-"
    tables = tournament.stage_tables
    return f"{tournament.stage}, " + ("the final" if tables == 1 else f"at {tables:,} tables")


def _start(tournament: Tournament) -> tuple[str, str]:
    if tournament.started_at:
        return "Started", format_moment(tournament.started_at)
    when = [format_moment(tournament.starts_at)] if tournament.starts_at else []
    when += [f"when {tournament.players:,} have entered"] if tournament.players else []
    return "Was to start" if tournament.ended_at else "Starts", ", or ".join(when) or "when somebody starts it"


def terms_in_words(tournament: Tournament) -> list[tuple[str, object]]:
    rules, end = tournament.rules, tournament.ended_at or tournament.ends_at
    terms: list[tuple[str, object]] = [
        ("Id", tournament.pk),
        ("Format", tournament.format),
        ("Game", game_title(tournament.variant) + (f", like {tournament.like}" if tournament.like else "")),
        ("Entry fee", format_money(tournament.entry_fee)),
        ("Added by the house", format_money(tournament.added)),
        ("Prizes", ", ".join(f"{share}%" for share in tournament.prizes)),
        ("Chips", format_money(tournament.chips)),
        ("Bets", f"{rules['min_bet']} to {rules['max_bet']}"),
        ("Hands", tournament.hands),
    ]
    if tournament.format == "knockout":
        terms += [("Seats", rules["seats"]), ("Advance", tournament.advance), ("Turn", f"{rules['turn_seconds']} s")]
    terms.append(_start(tournament))
    if end:
        terms.append(("Ended" if tournament.ended_at else "Ends", format_moment(end)))
    if tournament.repeat:
        terms.append(("Series", f"{tournament.repeat}, by the time in {tournament.tz}"))
    return terms


def players_link(request: HttpRequest, tournament: Tournament) -> str | None:
    """Return its address in the browser table. An invite lets one enter, so staff who may only look get none."""
    if tournament.invite and not (request.user.has_perm(CHANGE) or request.user.pk == tournament.host_id):
        return None
    query = f"?{urlencode({'invite': tournament.invite})}" if tournament.invite else ""
    return f"{request.build_absolute_uri('/')}#/tournaments/{tournament.pk}{query}"


def _tables_in_play(tournament: Tournament) -> dict[str, Any]:
    # Found through the entrants, whose index has them in the order of their tables.
    playing = tournament.entries.filter(status="playing").order_by("table_number").values_list("table", flat=True)
    ids = list(dict.fromkeys(playing[: MAX_TABLES_SHOWN * tournament.rules["seats"] + 1]))
    tables = Table.objects.in_bulk(ids[:MAX_TABLES_SHOWN]).values()
    in_order = sorted(tables, key=lambda table: ids.index(table.pk))
    rows = [(table, floor.seats_taken(table), floor.phase(table), floor.deadline(table)) for table in in_order]
    return {"tables": rows, "has_more_tables": len(ids) > MAX_TABLES_SHOWN}


def _standings(tournament: Tournament, given: str) -> dict[str, Any]:
    after = Cursor(*map(int, given.split("."))) if _CURSOR.fullmatch(given) else None
    rows = list(read_standings(tournament.pk, after, STANDINGS_PER_PAGE + 1))
    shown = rows[:STANDINGS_PER_PAGE]
    return {
        "standings": [(each, at.rank, format_money(each.chips), format_optional(each.prize)) for each, at in shown],
        "is_ranked": tournament.status in ("running", "finished"),
        "is_later_page": after is not None,
        "is_bad_page": given and after is None,
        "next_page": ".".join(map(str, shown[-1][1])) if len(rows) > len(shown) else None,
    }


def watch_context(request: HttpRequest, tournament: Tournament) -> dict[str, Any]:
    """Return the context of the parts that update themselves. `after` in the query says where the standings start."""
    pool = pool_id(tournament.pk)
    return {
        "tournament": tournament,
        "status": status(tournament),
        "stage": stage(tournament),
        "pool": format_money(tournament.pool),
        "pool_id": pool if Table.objects.filter(pk=pool).exists() else None,
        "terms": terms_in_words(tournament),
        "rules": sorted(rules_in_words(tournament.rules).items()),
        **_tables_in_play(tournament),
        **_standings(tournament, request.GET.get("after", "")),
    }
