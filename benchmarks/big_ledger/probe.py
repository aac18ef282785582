"""For big_ledger: a process on one database that lists the requests, then makes each one that it is asked for."""

import json
import logging
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import NamedTuple

import django

PLAYER = 2
# How many times slower the large database may be, and whether it must do with the same number of queries.
OF_LISTS, OF_TRACKING = (2, True), (3, False)


class Request(NamedTuple):
    send: Callable[[], object]
    target: tuple[int, bool] | None
    prepare: Callable[[], object] = lambda: None
    pieces: int = 2  # a whole download grows with its rows, so this is the header and the first thousand


def admin_pages():
    from django.contrib import admin
    from django.urls import reverse

    lists = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") for model in admin.site._registry
    ]
    return [
        "/admin/",
        "/admin/overview/",
        *sorted(lists),
        "/admin/tables/table/?q=classic",
        "/admin/tables/table/classic/live/",
        f"/admin/accounts/player/{PLAYER}/change/",
        f"/admin/accounts/transfer/?player__id__exact={PLAYER}",
        f"/admin/tables/hand/?player__id__exact={PLAYER}",
        "/admin/tables/hand/?table__id__exact=pitch",
        "/admin/tables/round/?table__id__exact=pitch",
        *(f"/admin/tables/{model}/?q=player{PLAYER}" for model in ("hand", "round", "bet")),
    ]


def api_requests():
    """Each label with its path. Every list has at least a full page at both sizes."""
    from django.utils import timezone

    since, until = (timezone.now().date() - timedelta(days) for days in (330, 270))
    period = f"since={since}&until={until}"
    filters = ["", "?{period}", "?table=classic", "?table=relaxed", "?table=classic&{period}", "?format=csv"]
    paths = [
        "/me",
        "/me/stats",
        *(f"/me/{name}{each}" for name in ("ledger", "hands") for each in filters),
    ]
    return {path: "/api/v1" + path.format(period=period) for path in paths}


def late_page(client, name):
    """The path of a page near the start of the year, as a client that follows `next` would get there."""
    from django.utils import timezone

    until = f"until={timezone.now().date() - timedelta(330)}"
    cursor = client.get(f"/api/v1/me/{name}?{until}").json()["next"].rpartition("cursor=")[2]
    return f"/api/v1/me/{name}?since=2000-01-01&cursor={cursor}"


def tracking_requests():
    from django.utils import timezone

    from tables.models import Hand

    since, until = (timezone.now().date() - timedelta(days) for days in (330, 270))
    odd = f"since={since}T07:22:31.5Z&until={until}T16:52:09Z"
    number = Hand.objects.filter(player=PLAYER, table="classic").latest("dealt_at").round
    zones = ("Europe/Paris", "America/New_York", "Asia/Kathmandu", "Pacific/Auckland")
    paths = [
        *(f"/me/visits{each}" for each in ("", "?table=relaxed", "?{odd}")),
        *(f"/me/days{each}" for each in ("", "?{odd}", *(f"?tz={zone}" for zone in zones))),
        *(f"/me/stats?{each}" for each in ("{odd}", "table=classic", "table=classic&{odd}")),
        "/me/mistakes",
        "/me/limits",
        "/tables/classic/rounds/{number}/review",
    ]
    return {path: "/api/v1" + path.format(odd=odd, number=number) for path in paths}


def board_requests(client):
    """The periods are past ones, which are whole on whatever day this runs."""
    from django.utils import timezone

    from tables.stats.services.leaderboards import MEASURES, PERIODS

    on = timezone.now().date() - timedelta(40)
    periods = {period: "period=all" if period == "all" else f"period={period}&on={on}" for period in PERIODS}
    for short in ("day", "week"):  # or the small database would have nobody to show by a rate
        periods[short] += "&min_hands=1"
    of_play = [by for by in MEASURES if by != "worth"]
    queries = {f"period={period}&by={by}": f"{periods[period]}&by={by}" for period in PERIODS for by in of_play}
    queries |= {f"period={period}&around=me": f"{periods[period]}&around=me" for period in PERIODS}
    queries |= {
        "a day in another time zone, by=net": f"{periods['day']}&tz=Asia/Kolkata",
        "three days between odd times, by=net": f"since={on}T10:07:00Z&until={on + timedelta(3)}T10:07:00Z",
        "since a date, by=net": f"since={on - timedelta(200)}",
    }
    more = ("by=worth", "by=worth&around=me")
    more += ("table=classic", "table=pitch", "table=classic&around=me", "by=accuracy&around=me")
    paths = {label: f"/api/v1/leaderboard?{query}" for label, query in (queries | {x: x for x in more}).items()}
    later = "/api/v1/leaderboard?limit=100"
    for _ in range(5):
        later = client.get(later).json()["next"]
    paths["a later page"] = later.replace("limit=100", "limit=50")
    return {f"/leaderboard, {label}": path for label, path in paths.items()}


def requests():
    from django.test import Client

    from accounts.models import Player
    from accounts.players.services.credentials import issue_token
    from tables.stats.services import leaderboards

    def api_client(**who):
        return Client(
            headers={"Host": "localhost", "Authorization": f"Bearer {issue_token(Player.objects.get(**who))}"}
        )

    def post(client, path, **body):
        return partial(client.post, f"/api/v1{path}", body, "application/json")

    def sit_down():
        """With a second player, the bet leads to no deal, whose luck would change the work."""
        for client in (player, other):
            post(client, "/tables/classic/join")()

    def gets(client, paths, target, **options):
        return {label: Request(partial(client.get, path), target, **options) for label, path in paths.items()}

    browser, staff = Client(headers={"Host": "localhost"}), api_client(username="admin")
    browser.force_login(Player.objects.get(username="admin"))
    player, other = api_client(pk=PLAYER), api_client(pk=PLAYER + 1)
    late_pages = {f"/me/{name}, a late page": late_page(player, name) for name in ("ledger", "hands")}
    adjust = post(staff, f"/players/player{PLAYER}/adjustments", amount=1, reason="A gift")
    ranked = board_requests(player)
    firsts = {f"{label}, first": path for label, path in ranked.items() if "by=" in label and "around" not in label}
    return {
        **gets(browser, {path: path for path in admin_pages()}, OF_LISTS),
        **gets(player, api_requests() | late_pages, OF_LISTS),
        "POST /me/refill": Request(post(player, "/me/refill"), OF_LISTS),
        "POST adjustments": Request(adjust, OF_LISTS),
        **gets(player, tracking_requests() | ranked, OF_TRACKING),
        **gets(player, {"/me/export": "/api/v1/me/export"}, OF_TRACKING, pieces=3),  # the account comes first
        "POST bet, with limits": Request(post(player, "/tables/classic/bet", amount=10), OF_TRACKING, sit_down),
        **gets(browser, {"/admin/accounts/player/?q=player2": "/admin/accounts/player/?q=player2"}, None),
        **gets(browser, {"/admin/search/?find=player2": "/admin/search/?find=player2"}, None),
        **gets(player, firsts, None, prepare=leaderboards._kept.clear),
    }


def measure(request):
    from django.db import connection, transaction
    from django.test.utils import CaptureQueriesContext

    with transaction.atomic():
        request.prepare()
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            response = request.send()
            for _ in range(request.pieces if response.streaming else 0):
                next(response.streaming_content)
            seconds = time.perf_counter() - started
        transaction.set_rollback(True)  # so that every refill is the day's first
        return response.status_code, len(queries), seconds


def main():
    django.setup()
    logging.disable(logging.INFO)
    known = requests()
    print(json.dumps({label: request.target for label, request in known.items()}), flush=True)
    for label in sys.stdin:
        print(json.dumps(measure(known[label.strip()])), flush=True)


if __name__ == "__main__":
    main()
