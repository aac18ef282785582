"""Seasons and bonuses. No scheduler runs here, so each test takes the jobs' steps itself."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.ledger.services import rollouts, seasons
from accounts.ledger.services.bonuses import give_bonus, pay_bonuses
from accounts.models import Account, App, Bonus, Player, Season, Transfer
from blackjack_api.core.idempotency import NO_RESPONSE
from blackjack_api.core.models import IdempotencyRecord
from tables.audit import run_audit
from tables.play.services.season_change import apply_seasons
from tests.blackjack_api.core.test_schema import validate
from tests.support.admin_pages import last_logged, words
from tests.support.callers import BASE, sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.operators import employ
from tests.support.stored import real_table, stack_cards, stored_state

pytestmark = pytest.mark.usefixtures("sound_books")
WINS_BY_STANDING, NATURAL = "KS 9C QH 9D", "AS 9C KH 9D"
ADD_SEASON, ADD_BONUS = "/admin/accounts/season/add/", "/admin/accounts/bonus/add/"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(rollouts, "BATCH_SIZE", 2)


def run_jobs():
    while apply_seasons() + pay_bonuses():
        assert run_audit() == []


def worth(caller):
    me = caller.get("/me")
    return me["bankroll"], me["in_play"]


def balances():
    return dict(Account.objects.filter(player__isnull=False).values_list("player__username", "balance"))


def bet_alone(caller, cards=WINS_BY_STANDING):
    stack_cards(caller.get("/tables/@me")["id"], cards)
    caller.post("/tables/@me/bet", amount=10)


def is_shut_out(caller, path, **body):
    return caller.refused("table_closed", path, body)["reason"] == "new_season"


def bonus(amount, actor="boss"):
    return give_bonus(None, amount, "A gift", Player.objects.get(username=actor))


def test_a_season_sets_each_bankroll_of_its_world_once(visitor, staff, player, other, app):
    user, gone = app.acting_for("one"), visitor.register("gone")
    user.get("/me")
    gone.ok("DELETE", "/me", {"confirm": "gone"})
    Player.objects.filter(username="second").update(is_active=False)
    staff.post("/players/first/adjustments", amount=-750, reason="So that there is nothing to change")
    before, season = balances(), staff.post("/seasons", name="Spring", bankroll=250)
    validate(staff.get("/schema"), "Season", season)
    assert (season["bankroll"], season["ended_at"], season["applied_at"]) == ("250.00", None, None)
    visitor.register("late")
    run_jobs()
    assert balances() == before | {"boss": 250_00, "second": 250_00, "late": 1000_00}
    line = staff.get("/me/ledger")["results"][0]
    assert (line["kind"], line["amount"], line["reason"]) == ("adjustment", "-750.00", "New season: Spring")
    assert Transfer.objects.filter(reference__startswith="season/").count() == 2
    assert visitor.get("/seasons")["results"][0]["applied_at"]
    assert app.all_of("/seasons") == user.all_of("/seasons") == []


def test_a_repeated_request_starts_no_second_season_even_after_a_day(app):
    def start():
        return app.send("POST", "/seasons", {"name": "Spring"}, {"Idempotency-Key": "spring"})

    first = start().json()
    assert start().json() == first
    assert IdempotencyRecord.objects.filter(permanent=True).update(**NO_RESPONSE) == 1
    assert [start().json()] == app.all_of("/seasons") == [first]


def test_a_round_is_played_out_and_then_seats_and_queue_are_freed(visitor, staff, player, other):
    table, practice = real_table(staff, WINS_BY_STANDING, seats=1), player.open_table(NATURAL)
    sit_and_bet(table, player)
    other.post(f"{table}/join")
    staff.post("/seasons", name="Spring", bankroll=50)
    assert is_shut_out(other, "/tables/@me/bet", amount=1)  # still in the queue
    run_jobs()
    assert (stored_state(table).queue, worth(other), worth(player)) == ([], ("50.00", "0.00"), ("900.00", "100.00"))
    assert is_shut_out(player, f"{table}/top-up", amount=1)
    assert is_shut_out(player, f"{real_table(staff)}/join")
    assert is_shut_out(player, "/tables/@me/bet", amount=1)
    sit_and_bet(practice, player)
    assert player.post(f"{table}/stand")["seats"] == []
    assert worth(player) == ("1010.00", "0.00")
    run_jobs()
    assert worth(player) == ("50.00", "0.00")
    assert len(player.get(practice)["seats"]) == 1
    player.post(f"{table}/join")


@pytest.mark.parametrize("kind", ["listed", "private", "drop-in"])
def test_a_bet_that_is_not_dealt_yet_comes_back_first(staff, player, other, kind):
    table = real_table(staff, drop_in=kind == "drop-in")
    if kind == "private":
        view = other.post("/tables", name="Friends", private=True)
        table = f"/tables/{view['id']}"
    for each in (other, player) if kind != "drop-in" else ():
        each.post(f"{table}/join", invite=view["invite"] if kind == "private" else None)
    player.post(f"{table}/bet", amount=10)
    staff.post("/seasons", name="Spring", bankroll=0)
    run_jobs()
    assert (player.get(table)["seats"], player.get(table)["round"]) == ([], 0)
    assert worth(player) == worth(other) == ("0.00", "0.00")


def test_a_hand_at_ones_own_table_is_finished_with_the_old_chips_also_in_a_browser(staff, player):
    bet_alone(player)
    staff.post("/seasons", name="Spring", bankroll=50)
    run_jobs()
    browser = Client()
    browser.force_login(Player.objects.get(username="first"))
    assert browser.post(f"{BASE}/tables/@me/again").json()["reason"] == "new_season"
    player.post("/tables/@me/stand")
    run_jobs()
    assert worth(player) == ("50.00", "0.00")


def test_nobody_waits_for_their_batch_and_what_they_then_get_is_kept(staff, player, other):
    player.ok("PUT", "/me/limits", {"loss_per_day": 10})
    staff.post("/seasons", name="Spring", bankroll=50)
    bet_alone(player, NATURAL)  # the 950.00 that they gave up is no loss
    assert staff.post("/players/second/adjustments", amount=7, reason="A prize")["bankroll"] == "57.00"
    run_jobs()
    assert balances() == {"boss": 50_00, "first": 65_00, "second": 57_00}


def test_a_season_costs_a_bet_no_statement(staff, player, other):
    def statements():
        stack_cards(player.get("/tables/@me")["id"], NATURAL)
        with CaptureQueriesContext(connection) as captured:
            player.post("/tables/@me/bet", amount=10)
        return len(captured)

    statements()
    usual = statements()
    staff.post("/seasons", name="Spring")
    assert statements() > usual  # this one brings the player into the season
    assert statements() == usual


def test_nothing_is_credited_or_debited_that_the_season_would_overwrite(staff, player, app):
    ann = app.acting_for("ann")
    for each, host in ((player, staff), (ann, app)):
        bet_alone(each)
        host.post("/seasons", name="Spring", bankroll=50)
    assert is_shut_out(staff, f"/players/{player.name}/adjustments", amount=5, reason="A prize")
    assert is_shut_out(player, "/me/refill")
    for change in ({"amount": -5}, {"to": 990}):
        assert is_shut_out(app, "/app/players/ann/adjustments", reason="A hat", **change)
    ann.post("/tables/@me/stand")
    assert app.post("/app/players/ann/adjustments", amount=-5, reason="A hat")["bankroll"] == "45.00"


def test_no_old_chip_is_transferred_and_the_feed_tells_of_the_season(app):
    ann, gift = app.acting_for("ann"), {"amount": 5, "reason": "A gift"}
    bet_alone(ann)
    app.acting_for("bob").get("/me")
    app.post("/seasons", name="Spring", bankroll=50)
    for sender, receiver in (("ann", "bob"), ("bob", "ann"), ("ann", "new")):
        assert is_shut_out(app, "/app/transfers", **gift, **{"from": sender, "to": receiver})
    ann.post("/tables/@me/stand")
    moved = app.post("/app/transfers", **gift, **{"from": "ann", "to": "bob"})
    assert (moved["from_bankroll"], moved["to_bankroll"]) == ("45.00", "55.00")
    run_jobs()
    told = [each["data"] for each in app.get("/app/events")["results"] if each["data"].get("kind") == "season"]
    changes = sorted((each["external_id"], each["amount"], each["bankroll"]) for each in told)
    assert changes == [("ann", "-960.00", "50.00"), ("bob", "-950.00", "50.00")]


def test_a_second_season_takes_over_from_the_first_and_from_a_bonus(staff, player, other):
    staff.post("/seasons", name="First", bankroll=1)
    first = Season.objects.get()
    apply_seasons()
    bonus(9_00)
    staff.post("/seasons", name="Second", bankroll=2)
    run_jobs()
    seasons.set_bankrolls(first, dict.fromkeys(Player.objects.values_list("pk", flat=True), 2_00))  # a slow worker
    assert set(balances().values()) == {2_00}
    second, first = staff.all_of("/seasons")
    assert (first["ended_at"], first["applied_at"]) == (second["started_at"], None)


def test_an_apps_currency_decides_what_a_season_may_set(app, rival, monkeypatch):
    app.patch("/app", currency="own")
    app.acting_for("one").get("/me")
    assert app.refused("forbidden", "/seasons", {"name": "S", "bankroll": 5})["reason"] == "app_keeps_balances"
    season = app.post("/seasons", name="S")
    assert (season["bankroll"], season["applied_at"]) == (None, season["started_at"])
    rival.patch("/app", whole_amounts=True, starting_bankroll=30)
    assert rival.refused("invalid", "/seasons", {"name": "S", "bankroll": 5.5})["reason"] == "amount_not_whole"
    monkeypatch.setattr(seasons, "MAX_PER_DAY", 1)
    assert rival.post("/seasons", name="S")["bankroll"] == "30.00"
    assert rival.refused("limit_reached", "/seasons", {"name": "S"})["reason"] == "season_limit"
    rival.refused("not_found", f"/leaderboard?season={season['id']}", method="GET")
    rival.acting_for("one").refused("forbidden", "/seasons", {"name": "S"})


def test_each_season_has_its_leaderboard(visitor, staff, player, other):
    def leaders(query):
        return [each["username"] for each in visitor.all_of(f"/leaderboard?{query}")]

    assert leaders("period=season") == []
    first = staff.post("/seasons", name="First")
    Season.objects.update(started_at=F("started_at") - timedelta(days=3))
    bet_alone(player, NATURAL)
    staff.post("/seasons", name="Second")
    bet_alone(other, NATURAL)
    today = timezone.now().date()
    assert leaders("period=season") == leaders(f"period=season&on={today}") == ["second"]
    assert leaders(f"period=season&on={today - timedelta(days=2)}") == leaders(f"season={first['id']}") == ["first"]
    assert leaders("period=season&on=2000-01-01") == []
    visitor.refused("invalid", f"/leaderboard?season={first['id']}&period=day", method="GET")


def test_who_gets_a_bonus(visitor, staff, player, other, app):
    app.acting_for("one").get("/me")
    visitor.register("gone").ok("DELETE", "/me", {"confirm": "gone"})
    employ(visitor.register("cashier"), group="Cashier")
    Player.objects.filter(username="second").update(is_active=False)
    bet_alone(player)
    before = balances()
    bonus(5_00, "cashier")
    visitor.register("late")
    run_jobs()
    assert balances() == before | {"boss": 1005_00, "first": 995_00, "late": 1000_00}
    assert Bonus.objects.get().applied_at


def test_a_bonus_waits_for_the_new_season_to_reach_each_player(staff, player, other):
    bet_alone(player)
    staff.post("/seasons", name="Spring", bankroll=50)
    bonus(5_00)
    assert pay_bonuses() == 0
    run_jobs()
    assert balances() == {"boss": 55_00, "first": 990_00, "second": 55_00}
    player.post("/tables/@me/stand")
    run_jobs()
    assert set(balances().values()) == {55_00}


def test_the_admin_confirms_a_season_and_shows_its_progress(staff, player, other):
    cashier = employ(other, group="Cashier")
    page, second_tab = (submit(cashier, ADD_SEASON, name="<b>Spring", bankroll="0") for _ in range(2))
    assert "the bankrolls of 3 players become 0.00" in words(page)
    assert "&lt;b&gt;Spring" in page.text
    assert not Season.objects.exists()
    progress, again = (submit(cashier, ADD_SEASON, form_values(page))["Location"] for _ in range(2))
    assert progress == again
    assert "another season has begun" in words(submit(cashier, ADD_SEASON, form_values(second_tab)))
    assert last_logged()[::2] == ("second", "Started a season for the public, with bankrolls of 0.00.")
    apply_seasons()
    assert "Under way: 2 of 3 players" in words(shown := cashier.get(progress))
    assert shown.has_header("Refresh")
    run_jobs()
    assert "Done" in words(shown := cashier.get(progress))
    assert not shown.has_header("Refresh")
    assert Season.objects.count() == 1
    assert employ(player, group="Auditor").post(ADD_SEASON).status_code == 403


def test_the_admin_gives_an_apps_players_a_bonus(operator, app):
    app.patch("/app", whole_amounts=True)
    user, chosen = app.acting_for("one"), {"app": App.objects.get().pk, "reason": "A gift"}
    user.get("/me")
    assert "whole" in words(submit(operator, ADD_BONUS, amount="1.50", **chosen))
    page = submit(operator, ADD_BONUS, amount="2", **chosen)
    assert "up to 2.00 for 1 player." in words(page)
    assert submit(operator, ADD_BONUS, form_values(page)).status_code == 302
    run_jobs()
    assert (worth(user)[0], balances()["boss"]) == ("1002.00", 1000_00)
    assert "A gift" in words(operator.get("/admin/accounts/bonus/", {"app__id__exact": chosen["app"]}))
