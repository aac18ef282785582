"""Opening, listing, watching, starting and cancelling tournaments in the admin."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import App, Player
from blackjack_api.core.models import Service
from tables.lobby.services.opening import open_table
from tables.models import Entrant, Tournament
from tables.tournaments.admin import watch
from tests.support.admin_pages import TOURNAMENTS, last_logged, tournament_page, words
from tests.support.forms import form_values, submit
from tests.support.operators import employ
from tests.support.tournaments import open_tournament, play_hand, row_of, run_job, soon, table_of

ADD = f"{TOURNAMENTS}add/"
NEXT_MONTH = datetime.now(UTC).date() + timedelta(days=30)


def link_on(page):
    return unescape(re.search('id="link" href="([^"]+)', page.text)[1])


def test_a_name_alone_gives_the_same_terms_as_in_the_api(operator, staff):
    shown = form_values(operator.get(ADD))
    emptied = dict.fromkeys(shown.keys() - {"form_key", "format"}, "") | {"format": "knockout"}
    submit(operator, ADD, shown, name="Cup")
    submit(operator, ADD, shown, name="Cup")  # a double click
    operator.post(ADD, emptied | {"name": "Cup"})
    staff.post("/tournaments", name="Cup")
    first, *others = (each | {"id": None, "created_at": None} for each in staff.all_of("/tournaments"))
    assert others == [first, first]


def test_every_term_reaches_the_players(operator, player, other):
    open_table(name="Spanish", variant="spanish21")
    typed = {"entry_fee": "12.50", "added": "100", "prizes": "70% / 30%", "chips": "200", "min_bet": "5"}
    typed |= {"max_bet": "50", "hands": "3", "seats": "6", "advance": "3", "turn_seconds": "45", "players": "12"}
    opened = submit(operator, ADD, name="Top_25 <b>", private="on", like=" Spanish ", **typed)
    page, row = operator.get(opened.url), Tournament.objects.get()
    assert link_on(page) == f"http://testserver/#/tournaments/{row.pk}?invite={row.invite}"
    assert "Top_25 <b>" not in page.text
    assert "Prizes 70%, 30% Chips 200.00 Bets 5.00 to 50.00 Hands 3 Seats 6 Advance 3 Turn 45 s" in words(page)
    assert "Starts when 12 have entered" in words(page)
    view = player.post(f"/tournaments/{row.pk}/enter", invite=row.invite)
    assert (view["name"], view["variant"], view["pool"], view["players"]) == ("Top_25 <b>", "spanish21", "112.50", 12)
    assert last_logged() == ("boss", row.pk, "Opened, with 100.00 added by the house.")
    assert LogEntry.objects.get().object_repr == row.pk
    assert "Opened" in words(operator.get(re.search('href="([^"]+)">Who did what', page.text)[1]))
    assert "Opened" in words(operator.get("/admin/admin/logentry/", {"q": "top_25 <b>"}))

    reader = employ(other, group="Auditor")
    assert not any(row.invite in reader.get(url).text for url in (opened.url, f"{opened.url}?part", TOURNAMENTS))


@pytest.mark.parametrize(("typed", "zone", "hour"), [(None, "Asia/Tokyo", 11), ("asia/dubai", "Asia/Dubai", 16)])
def test_an_apps_weekly_race_keeps_the_operators_zone_or_the_one_typed(operator, app, visitor, typed, zone, hour):
    operator.cookies["browser_zone"] = "Asia/Tokyo"
    times = {"starts_at": f"{NEXT_MONTH:%d %b %Y} 8:00 pm", "ends_at": str(NEXT_MONTH), "tz": typed}
    submit(operator, ADD, name="Dash", format="race", app=App.objects.get().pk, repeat="weekly", **times)
    (view,) = app.all_of("/tournaments")
    assert (view["repeat"], view["tz"], view["starts_at"]) == ("weekly", zone, f"{NEXT_MONTH}T{hour}:00:00.000Z")
    assert view["ends_at"] == f"{NEXT_MONTH}T{hour + 3}:59:59.999Z"
    assert visitor.all_of("/tournaments") == []


@pytest.mark.parametrize(
    ("typed", "errors"),
    [
        ({"name": " ", "hands": "0", "chips": "1,000"}, {"name": "required", "hands": "1", "chips": "comma"}),
        ({"prizes": "half", "tz": "Mars"}, {"prizes": "whole number", "tz": "Europe/Paris"}),
        ({"prizes": "50, 30", "advance": "4"}, {"prizes": "add up to 80", "advance": "which is 3"}),
        ({"starts_at": "01/02/2030"}, {"starts_at": "ambiguous"}),
        ({"starts_at": "2020-01-31"}, {"starts_at": "has passed"}),
        ({"format": "race"}, {"ends_at": "A race needs"}),
        ({"repeat": "daily", "players": "4"}, {"starts_at": "first start", "players": "leave this out"}),
        ({"min_bet": "600"}, {"min_bet": "max"}),
        ({"like": "nowhere"}, {"like": "nowhere"}),
    ],
)
def test_each_error_stands_beside_its_field(operator, typed, errors):
    page = submit(operator, ADD, **{"name": "Cup"} | typed)
    beside = dict(re.findall('<ul class="errorlist" id="id_(\\w+)_error"><li>(.*?)</li>', page.text))
    assert beside.keys() == errors.keys()
    assert all(part in beside[field] for field, part in errors.items()), beside
    assert not Tournament.objects.exists()
    assert not LogEntry.objects.exists()


def test_the_list_is_filtered_and_searched(operator, staff, player, app):
    open_tournament(staff, name="Spring cup")
    staff.send("DELETE", open_tournament(staff, name="Dash", format="race", ends_at=soon()))
    own = open_tournament(player, player, name="Friends", private=True)
    open_tournament(app, name="Guild cup")

    def listed(**query):
        return [row.name for row in operator.get(TOURNAMENTS, query).context["cl"].result_list]

    assert sorted(listed()) == ["Dash", "Friends", "Spring cup"]
    assert listed(status__exact="cancelled") == listed(format__exact="race") == ["Dash"]
    assert listed(app=App.objects.get().pk) == ["Guild cup"]
    assert 'href="?app=all"' in operator.get(TOURNAMENTS).text
    assert sorted(listed(q="CUP")) == ["Guild cup", "Spring cup"]
    assert listed(q="first") == listed(q=f"https://example.com/#{own}?invite=x") == ["Friends"]
    assert listed(entries__player=Player.objects.get(username="first").pk, app="all") == ["Friends"]
    assert operator.get(TOURNAMENTS, {"invite__startswith": "a"}).status_code == 400


def test_staff_start_one_and_watch_it_to_its_prizes(operator, staff, player, other):
    path = open_tournament(staff, player, entry_fee=100, hands=1, prizes=[75, 25])
    assert "needs at least two entrants" in words(operator.post(tournament_page(path, "start"), {"reason": "Go"}))
    other.post(f"{path}/enter")
    Service.objects.update_or_create(pk=1, defaults={"maintenance": True})
    assert "under maintenance" in words(submit(operator, tournament_page(path, "start"), reason="Go"))
    Service.objects.update(maintenance=False)
    assert submit(operator, tournament_page(path, "start"), reason="All are here").url == tournament_page(path)
    assert last_logged() == ("boss", row_of(path).get().pk, "Started. Reason: All are here")

    table, page = table_of(path, player), operator.get(tournament_page(path), {"part": ""})
    assert "Status Running Stage 1, the final Entrants 2 Pool 200.00" in words(page)
    assert f'/admin/tables/table{table.removeprefix("/tables")}/live/">Final table' in page.text
    play_hand(table, {player: 50, other: 10}, winners=[player])
    run_job()
    text = words(operator.get(tournament_page(path)))
    assert re.search("1 first done 1 1 1050.00 150.00 .* 2 second done 1 1 990.00 50.00", text)
    assert "Tables in play" not in text
    for action in ("start", "cancel"):
        assert "is over" in words(operator.post(tournament_page(path, action), {"reason": "Late", "was": "running"}))


def test_cancelling_gives_the_fees_back_but_not_by_a_form_from_before_the_start(operator, staff, player, other):
    path = open_tournament(staff, player, entry_fee=100, players=2)
    cancel = tournament_page(path, "cancel")
    before = form_values(operator.get(cancel))
    other.post(f"{path}/enter")
    assert "has started since" in words(submit(operator, cancel, before, reason="Nobody came"))
    assert player.get(path)["status"] == "running"

    assert "Each entrant gets their fee of 100.00 back." in words(operator.get(cancel))
    submit(operator, cancel, reason="Wrong prizes")
    assert last_logged() == ("boss", row_of(path).get().pk, "Cancelled. Reason: Wrong prizes")
    assert [each.get("/me")["bankroll"] for each in (player, other)] == ["1000.00"] * 2
    assert player.get(path)["status"] == "cancelled"


def test_staff_who_play_cannot_cancel(operator, staff, player):
    path = open_tournament(staff, staff, player, players=2)
    assert "/cancel/" not in operator.get(tournament_page(path)).text
    assert "You play in this" in words(submit(operator, tournament_page(path, "cancel"), reason="I am losing"))
    assert player.get(path)["status"] == "running"


def test_cancelling_ends_a_series(operator, staff):
    path = open_tournament(staff, repeat="daily", starts_at=soon())
    assert "Its series ends" in words(operator.get(tournament_page(path, "cancel")))
    submit(operator, tournament_page(path, "cancel"), reason="Enough")
    assert list(Tournament.objects.values_list("status", "next_opens_at")) == [("cancelled", None)]


def test_nobody_edits_or_deletes_one(operator, staff):
    path = open_tournament(staff)
    assert operator.post(tournament_page(path), {"name": "Mine"}).status_code == 403
    assert operator.post(tournament_page(path, "delete"), {"post": "yes"}).status_code == 403
    operator.post(TOURNAMENTS, {"action": "delete_selected", "_selected_action": row_of(path).get().pk, "post": "yes"})
    assert staff.get(path)["name"] == "Cup"


def test_staff_who_may_only_add_are_given_the_link(player):
    browser = employ(player, permissions=["add_tournament"])
    page = browser.get(submit(browser, ADD, name="Cup", private="on").url)
    assert f"?invite={Tournament.objects.get().invite}" in page.text


def test_the_standings_are_paged_with_true_ranks_by_the_same_queries(operator, staff, monkeypatch):
    monkeypatch.setattr(watch, "STANDINGS_PER_PAGE", 4)
    monkeypatch.setattr(watch, "MAX_TABLES_SHOWN", 2)
    path = open_tournament(staff, seats=2, advance=1)
    players = Player.objects.bulk_create(Player(username=f"entrant{number}") for number in range(10))
    Entrant.objects.bulk_create(Entrant(tournament=row_of(path).get(), player=each, chips=1000_00) for each in players)
    row_of(path).update(entrants=10)
    staff.post(f"{path}/start")
    for number, each in enumerate(players):
        each.tournament_entries.update(lasted=number // 3)

    ranks, queries, query = [], set(), ""
    while query is not None:
        with CaptureQueriesContext(connection) as made:
            page = operator.get(tournament_page(path) + query)
        assert not any("OFFSET" in each["sql"] or "COUNT(" in each["sql"] for each in made)
        queries.add(len(made))
        ranks += [rank for _, rank, *_ in page.context["standings"]]
        query = (found := re.search('href="([^"#]+)#standings">Next', page.text)) and found[1]
    assert (ranks, len(queries)) == ([1, 2, 2, 2, 5, 5, 5, 8, 8, 8], 1)
    assert re.search("The first 2 tables in play .* Stage 1, table 1 .* Stage 1, table 2 ", words(page))
    assert "no such page" in words(operator.get(tournament_page(path), {"after": "1.2"}))
    Entrant.objects.update(lasted=0)  # for the audit
