import time
from datetime import timedelta
from itertools import pairwise

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.ledger.services.transactions import LATEST, SAMPLES, sampled_balances
from accounts.models import Player, Policy, Transfer
from tables.players.admin.groups import create_groups
from tests.support.callers import sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.jobs import tidy_up
from tests.support.operators import adjust, employ, player_page
from tests.support.stored import real_table

PLAYERS = "/admin/accounts/player/"
PASSWORD = "a long enough password"
NEW_PASSWORD = {"password": PASSWORD, "again": PASSWORD, "reason": "Forgotten"}


def count_queries(browser, url):
    with CaptureQueriesContext(connection) as queries:
        assert browser.get(url).status_code == 200
    return len(queries)


def add_lines(name, number):
    """An hour apart, up to now, each with its number as the balance."""
    player, now = Player.objects.get(username=name), timezone.now()
    line = {"kind": "adjustment", "source_id": "mint", "target_id": player.bankroll.pk, "amount": 1, "player": player}
    Transfer.objects.bulk_create(
        Transfer(at=now - timedelta(hours=number - each), balance=each, **line) for each in range(number)
    )
    return player


def test_the_list_shows_bankrolls_and_real_chips_in_a_fixed_number_of_queries(operator, staff, player, visitor):
    before = count_queries(operator, PLAYERS)
    sit_and_bet(real_table(staff, "2S 9C 3S 7H"), player, visitor.register(), buy_in=150)
    sit_and_bet(player.open_table("2S 9C 3S 7H"), player)
    assert count_queries(operator, PLAYERS) == before
    found = operator.get(PLAYERS, {"q": "FIRS"}).context["cl"].result_list
    assert [(each.username, each.balance, each.in_play) for each in found] == [("first", 850_00, 150_00)]


def test_a_page_shows_money_and_hands_but_no_hash_and_no_editable_balance(operator, staff, player):
    player.ok("PUT", "/me/password", {"password": PASSWORD})
    table = real_table(staff, "KS 9C QS 9H")
    sit_and_bet(table, player)
    player.post(f"{table}/stand")
    page = operator.get(player_page(player))
    assert all(part in page.text for part in ('"bankroll">900.00', '"in-play">110.00', "-100.00", "QS", "<svg class"))
    assert Player.objects.get(username="first").password[-20:] not in page.text
    assert set(page.context["adminform"].form.fields) == {"is_staff", "is_superuser", "groups", "user_permissions"}
    for model, rows in (("accounts/transfer", 2), ("tables/hand", 1)):
        link = f"/admin/{model}/?player__id__exact={page.context['original'].pk}"
        assert link in page.text
        assert operator.get(link).context["cl"].result_count == rows
    assert operator.post(player_page(player, "delete"), {"post": "yes"}).status_code == 403
    assert operator.get(PLAYERS, {"password__startswith": "p"}).status_code == 400


def test_a_long_ledger_is_sampled_from_end_to_end(operator, player, django_assert_num_queries):
    key = add_lines("first", 1000).pk
    with django_assert_num_queries(3):
        *balances, grant = [balance for _, balance in sampled_balances(key)]
    assert len(balances) < LATEST + SAMPLES
    assert (balances[0], balances[-1], grant) == (0, 999, 1000_00)
    assert max(later - earlier for earlier, later in pairwise(balances)) <= 1000 / SAMPLES
    assert operator.get(player_page(player)).status_code == 200


def test_a_form_sent_twice_pays_once(operator, player):
    url = player_page(player, "adjust")
    form = form_values(operator.get(url)) | {"amount": "25.50", "reason": "Prize"}
    assert "comma" in operator.post(url, form | {"amount": "25,50"}).text  # which does not use the form up
    assert [operator.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert "already been sent" in operator.post(url, form | {"amount": "30"}, follow=True).text
    old = form | {"form_key": f"{int(time.time()) - 25 * 3600}-{'0' * 32}"}
    assert "more than a day old" in operator.post(url, old).text
    assert (player.get("/me")["bankroll"], LogEntry.objects.count()) == ("1025.50", 1)
    adjust(operator, player, "25.50", "Prize")
    adjust(operator, player, "-1")
    assert player.get("/me")["bankroll"] == "1050.00"


@pytest.mark.parametrize(
    ("amount", "reason", "cause"),
    [("1,000", "x", "comma"), ("0", "x", "zero"), ("-1000.01", "x", "holds only 1000.00"), ("5", " ", "required")],
)
def test_a_bad_adjustment_names_its_cause(operator, player, amount, reason, cause):
    assert cause in str(adjust(operator, player, amount, reason).context["form"].errors)
    assert player.get("/me")["bankroll"] == "1000.00"


def test_a_reason_stays_text(operator, player):
    adjust(operator, player, "5", "=1+1<script>x()</script>")
    for url in (
        player_page(player),
        player_page(player, "history"),
        "/admin/accounts/transfer/",
        "/admin/admin/logentry/",
    ):
        text = operator.get(url).text
        assert "=1+1&lt;script&gt;x()" in text
        assert "<script>x()" not in text


def test_disable_enable_revoke_and_set_a_password(player, other, visitor):
    clerk = employ(other, permissions=["change_player"])
    for action, status in (("disable", 401), ("enable", 200), ("revoke-tokens", 401)):
        assert submit(clerk, player_page(player, action), reason="Asked").status_code == 302
        assert player.send("GET", "/me").status_code == status
    assert "differ" in clerk.post(player_page(player, "password"), NEW_PASSWORD | {"again": "typo"}).text
    clerk.post(player_page(player, "password"), NEW_PASSWORD)
    assert visitor.post("/tokens", username="first", password=PASSWORD)["token"]
    assert [entry.change_message for entry in LogEntry.objects.order_by("pk")] == [
        "Disabled first. Reason: Asked",
        "Enabled first. Reason: Asked",
        "Revoked the tokens of first. Reason: Asked",
        "Set the password of first. Reason: Forgotten",
    ]


def test_only_a_superuser_manages_staff_and_rights(operator, staff, player, other):
    clerk = employ(other, permissions=["change_player", "add_player", "add_group", "change_group"])
    for action in ("disable", "enable", "revoke-tokens", "password"):
        assert clerk.post(player_page(staff, action), NEW_PASSWORD).status_code == 403
        assert player_page(staff, action) not in clerk.get(player_page(staff)).text
    create_groups()
    floor = Group.objects.get(name="Floor")
    rights = {"is_staff": "on", "groups": [floor.pk]}
    for url in (player_page(player), player_page(other), f"/admin/auth/group/{floor.pk}/change/"):
        assert clerk.post(url, rights).status_code == 403
    assert clerk.post(f"{PLAYERS}add/", rights | {"username": "new", "password": PASSWORD}).status_code == 302
    assert not Player.objects.get(username="new").is_staff
    assert not floor.user_set.exists()
    assert operator.post(player_page(player), rights).status_code == 302
    assert floor.user_set.get(is_staff=True).username == "first"
    assert "too short" in operator.post(player_page(player, "password"), NEW_PASSWORD | {"password": "x"}).text


def test_a_superuser_cannot_lock_themselves_out(operator, staff):
    assert "yourself" in submit(operator, player_page(staff, "disable"), reason="Oops").text
    assert operator.post(player_page(staff), {}).status_code == 302
    assert Player.objects.filter(is_active=True, is_staff=True, is_superuser=True).exists()


def test_staff_are_added_with_a_bankroll_while_registration_is_closed(operator):
    Policy(open_registration=False, starting_bankroll=50_00).save()
    create_groups()
    form = {
        "username": "till",
        "password": PASSWORD,
        "is_staff": "on",
        "groups": [Group.objects.get(name="Cashier").pk],
    }
    for change, cause in (
        ({"username": "BOSS"}, "is taken"),
        ({"password": "x"}, "too short"),
        ({"is_staff": ""}, "only count"),
    ):
        assert cause in operator.post(f"{PLAYERS}add/", form | change).text
    assert operator.post(f"{PLAYERS}add/", form).status_code == 302
    added = Player.objects.get(username="till", is_staff=True, bankroll__balance=50_00)
    assert added.check_password(PASSWORD)
    assert added.has_perm("accounts.adjust_bankroll")


def test_disabling_takes_a_player_from_every_seat_and_queue(operator, staff, player, other):
    dealt, full = real_table(staff, "TH 9C 9S 8D", variant="pontoon"), real_table(staff, seats=1)
    hot_seat = player.open_table(players=["North"])
    player.post(f"{dealt}/join", dealer=True, buy_in=300)
    sit_and_bet(dealt, other)
    other.post(f"{full}/join")
    player.post(f"{full}/join")
    submit(operator, player_page(player, "disable"), reason="Cheating")
    assert other.post(f"{full}/leave")["seats"] == []
    other.post(f"{dealt}/hit")
    view = other.post(f"{dealt}/stand")
    assert (view["dealer"]["player"], view["you"]["last_result"]["net"]) == (None, "10.00")
    assert Player.objects.get(username="first").bankroll.balance == 990_00
    assert len(other.get(hot_seat)["seats"]) == 1


def test_housekeeping_unseats_whoever_was_disabled_in_another_way(staff, player):
    table = real_table(staff, variant="pontoon")
    player.post(f"{table}/join", dealer=True)
    Player.objects.filter(username="first").update(is_active=False)
    tidy_up()
    assert staff.get(table)["dealer"]["player"] is None


def test_revoking_tokens_ends_sessions_too(operator, player):
    browser = Client()
    browser.force_login(Player.objects.get(username="first"))
    assert browser.get("/api/v1/me").status_code == 200
    submit(operator, player_page(player, "revoke-tokens"), reason="Stolen")
    assert browser.put("/api/v1/me/password", {"password": "mine"}, "application/json").status_code == 401
    browser.force_login(Player.objects.get(username="first"))
    assert browser.get("/api/v1/me").status_code == 200


def test_a_cashier_cannot_adjust_their_own_bankroll(player):
    cashier = employ(player, group="Cashier")
    assert player_page(player, "adjust") not in cashier.get(player_page(player)).text
    assert "your own bankroll" in adjust(cashier, player, "100").text
    player.refused("forbidden", "/players/first/adjustments", {"amount": 100, "reason": "Mine"})
    assert player.get("/me")["bankroll"] == "1000.00"


def test_an_old_form_gives_no_rights_back(operator, player):
    employ(player, group="Floor")
    floor, old = Group.objects.get(name="Floor").pk, form_values(operator.get(player_page(player)))
    assert (old["is_staff"], old["groups"]) == ("on", str(floor))
    submit(operator, player_page(player), is_staff=None, groups=None)
    assert submit(operator, player_page(player), old).status_code == 302
    assert list(Player.objects.filter(username="first").values_list("is_staff", "groups")) == [(False, None)]
