"""The page behind the search box. It searches only what the operator may view."""

import re
import unicodedata
from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from accounts.ledger.admin.player_search import players_named
from accounts.models import App, Player
from blackjack_api.values.ids import TABLE_ID
from tables.models import Round, Table, Tournament
from tables.play.admin.table_search import tables_matching, tables_named
from tables.tournaments.admin.search import matching

MAX_TERM_LENGTH = 300
MAX_SHOWN = 20  # of each kind

_NUMBER = r"(?P<number>[0-9]{1,9})(?![0-9])"
_ROUND_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\S*/round/at/(?P<table>{TABLE_ID})/{_NUMBER}\S*",  # a link in the admin
        rf"\S*/tables/(?P<table>{TABLE_ID})/rounds/{_NUMBER}\S*",  # a link in the API
        rf"(?P<table>{TABLE_ID})/{_NUMBER}(?:/\S*)?",  # a transfer's reference
        rf"round #?{_NUMBER},? (?:at|of|on|in) (?P<table>.+)",
        rf"(?P<table>.+?)[,:]?(?: round #?| ?#| ){_NUMBER}",
    )
]
_STORY_LINK = re.compile(r"/tables/round/([0-9]{1,18})/")
_TABLE_LINK = re.compile(rf"/tables/(?:table/|round/at/|(?!round/|tournament/))({TABLE_ID})")


def _players(term: str) -> list[Player]:
    in_part = Player.objects.filter(Q(username__icontains=term) | Q(display_name__icontains=term))
    found = dict.fromkeys(player.pk for player in (*players_named(term), *in_part[: MAX_SHOWN + 1]))
    players = Player.objects.select_related("app").in_bulk(found)
    return [players[pk] for pk in found]


def _tables(term: str) -> list[Table]:
    ids = (tables_named(link[1]) if (link := _TABLE_LINK.search(term)) else tables_matching(term))[: MAX_SHOWN + 1]
    tables = Table.objects.defer("state").select_related("owner", "app", "tournament").in_bulk(ids)
    return [tables[pk] for pk in ids if pk in tables]


def _tournaments(term: str) -> list[Tournament]:
    return list(
        Tournament.objects.filter(matching(term)).select_related("app").order_by("-created_at")[: MAX_SHOWN + 1]
    )


def _apps(term: str) -> list[App]:
    return list(App.objects.filter(name__icontains=term).order_by("name")[: MAX_SHOWN + 1])


def _rounds(term: str) -> list[Round]:
    rounds = Round.objects.only("number", "dealt_at", "table__name").select_related("table").order_by("table_id")
    if link := _STORY_LINK.search(term):
        return list(rounds.filter(pk=link[1]))
    if named := next(filter(None, (pattern.fullmatch(term) for pattern in _ROUND_PATTERNS)), None):
        return list(rounds.filter(table__in=tables_named(named["table"]), number=named["number"])[: MAX_SHOWN + 1])
    return []


_KINDS = {
    "players": ("accounts.view_player", _players),
    "tables": ("tables.view_table", _tables),
    "tournaments": ("tables.view_tournament", _tournaments),
    "apps": ("accounts.view_app", _apps),
    "rounds": ("tables.view_round", _rounds),
}


def search_view(request: HttpRequest) -> HttpResponse:
    term = unicodedata.normalize("NFC", request.GET.get("find", "").strip())
    allowed = {kind: find for kind, (permission, find) in _KINDS.items() if request.user.has_perm(permission)}
    found: dict[str, Any] = {}
    if 0 < len(term) <= MAX_TERM_LENGTH:
        found = {kind: find(term) or _find_tidied(find, term) for kind, find in allowed.items()}
    context = {
        "title": "Search",
        "find": term,
        "searched": list(allowed),
        "max_length": MAX_TERM_LENGTH,
        "found": {kind: rows[:MAX_SHOWN] for kind, rows in found.items() if rows},
        "has_more": any(len(rows) > MAX_SHOWN for rows in found.values()),
    }
    return TemplateResponse(request, "admin/overview/search.html", admin.site.each_context(request) | context)


def _find_tidied(find: Any, term: str) -> Any:
    """Search again without the doubled spaces, quotes and full stop that come with text copied from a message."""
    tidied = " ".join(term.split()).strip("\"'“”<>. ")
    return find(tidied) if tidied and tidied != term else []
