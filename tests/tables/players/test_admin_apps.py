import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session

from accounts.models import App, Player
from blackjack_api.core.models import IdempotencyRecord
from tables.models import Table
from tests.support.admin_pages import FLOOR, REPORT, download, last_logged, words
from tests.support.callers import Caller, sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.operators import employ
from tests.support.stored import real_table, table_id

APPS, PLAYERS = "/admin/accounts/app/", "/admin/accounts/player/"


def id_of(app):
    return App.objects.get(name=app.name).pk


def page_of(app, page="change"):
    return f"{APPS}{id_of(app)}/{page}/"


def key_in(response):
    return re.search(r'id="key"[^>]*>(bjk_[^<]+)', response.text)[1]


def listed(operator, address, **query):
    return {row.pk for row in operator.get(address, query).context["cl"].result_list}


def test_a_new_apps_key_is_shown_once_and_kept_nowhere(operator, visitor):
    form = form_values(operator.get(f"{APPS}add/")) | {"name": "Room", "starting_bankroll": "12.50"}
    answer = operator.post(f"{APPS}add/", form)
    key = key_in(answer)
    assert "no-store" in answer["Cache-Control"]
    assert Caller(visitor.transport, token=key).acting_for("1").get("/me")["bankroll"] == "12.50"
    again = operator.post(f"{APPS}add/", form, follow=True)
    assert f"The key {key[:10]}… was made, and cannot be shown again" in again.text
    assert App.objects.get().keys.count() == 1
    kept = [*LogEntry.objects.values(), *IdempotencyRecord.objects.values(), answer.cookies, again.text]
    assert key[10:] not in str([*kept, *(each.get_decoded() for each in Session.objects.all())])
    assert "already an app of this name" in submit(operator, f"{APPS}add/", name="ROOM").text


def test_a_key_is_replaced_without_a_gap(operator, app, rival):
    old, foreign = (App.objects.get(name=each.name).keys.get() for each in (app, rival))
    new = Caller(app.transport, token=key_in(submit(operator, page_of(app, "add-key"), reason="Yearly")))
    app.get("/app/players")
    revoke = page_of(app, "revoke-key")
    assert "already been revoked" in submit(operator, revoke, key=foreign.pk, reason="Wrong app").text
    submit(operator, f"{revoke}?key={old.pk}", reason="Replaced")
    assert last_logged() == ("boss", str(id_of(app)), f"Revoked the key {old.prefix}. Reason: Replaced")
    app.refused("not_authenticated", "/app/players", method="GET")
    new.get("/app/players")
    rival.get("/app/players")


def test_an_old_form_undoes_nothing(operator, app):
    old, secret = form_values(operator.get(page_of(app))), App.objects.get().webhook_secret
    submit(operator, page_of(app), starting_bankroll="0", refill_enabled="False", most_players=1)
    assert last_logged()[2] == (
        "Changed starting bankroll from the policy's to 0.00; refill enabled from the policy's to no;"
        " most players from 100000 to 1."
    )
    submit(operator, page_of(app, "replace-secret"), reason="Leaked")
    submit(operator, page_of(app, "disable"), reason="Unpaid")
    assert submit(operator, page_of(app), old, refill_to="7").status_code == 302
    stored = App.objects.get()
    assert (stored.starting_bankroll, stored.refill_enabled, stored.most_players, stored.refill_to) == (
        0,
        False,
        1,
        700,
    )
    assert stored.webhook_secret != secret
    app.refused("not_authenticated", "/app/players", method="GET")
    submit(operator, page_of(app, "enable"), reason="Paid")
    submit(operator, page_of(app), starting_bankroll="")
    assert app.acting_for("1").get("/me")["bankroll"] == "1000.00"
    assert operator.get(page_of(app)).context["chips"] == "1000.00"
    assert App.objects.get().refill_enabled is False
    assert operator.post(page_of(app, "delete"), {"post": "yes"}).status_code == 403


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"starting_bankroll": "1.234"}, "starting_bankroll"),
        ({"refill_below": "5", "refill_to": "4"}, "refill_to"),
        ({"webhook_url": "http://[oops"}, "webhook_url"),
        ({"requests_per_minute": 0}, "requests_per_minute"),
        ({"name": " "}, "name"),
    ],
)
def test_a_bad_setting_is_refused_at_its_field(operator, app, typed, field):
    assert list(submit(operator, page_of(app), **typed).context["adminform"].form.errors) == [field]


def test_the_usual_table_is_the_apps_own_or_a_public_one(operator, app, rival):
    own, foreign = (each.post("/tables", name="Own")["id"] for each in (app, rival))
    assert "is not a listed table" in submit(operator, page_of(app), usual_table=foreign).text
    submit(operator, page_of(app), usual_table=own)
    assert app.acting_for("1").get("/tables/@me")["like"] == own
    app.patch(f"/tables/{own}", status="closed")
    assert "It is not open" in operator.get(page_of(app)).text
    assert submit(operator, page_of(app), most_tables=3).status_code == 302


def test_secrets_are_only_for_those_who_may_change_apps(operator, app, other):
    submit(operator, page_of(app), webhook_url="https://bot:hunter2@hooks.example/hunter3?t=hunter4")
    assert last_logged()[2] == "Changed webhook address from none to https://hooks.example/…."
    secret, auditor = App.objects.get().webhook_secret, employ(other, group="Auditor")
    assert all(each in operator.get(page_of(app)).text for each in (secret, "hunter2"))
    for address in (APPS, page_of(app), page_of(app, "history"), "/admin/admin/logentry/"):
        page = auditor.get(address).text
        assert "hooks.example" in page
        assert not any(each in page for each in (secret, "hunter"))


def test_an_apps_player_is_found_and_gets_no_password_or_rights(operator, app, rival):
    mine, theirs = (
        Player.objects.get(username=each.acting_for("Room 4711").get("/me")["username"]).pk for each in (app, rival)
    )
    assert listed(operator, PLAYERS, q="Room 4711") == {mine, theirs}
    assert listed(operator, PLAYERS, q="Room 4711", app=id_of(app)) == {mine}
    assert listed(operator, PLAYERS, app="public") == {Player.objects.get(username="boss").pk}
    assert "Room 4711" in words(operator.get(f"{PLAYERS}{mine}/change/"))
    operator.post(f"{PLAYERS}{mine}/password/", {"password": "a long one", "again": "a long one", "reason": "Asked"})
    assert operator.post(f"{PLAYERS}{mine}/change/", {"is_staff": "on"}).status_code == 403
    app.ok("DELETE", "/app/players/Room%204711")
    operator.post(f"{PLAYERS}{mine}/enable/", {"reason": "Asked"})
    stored = Player.objects.get(pk=mine)
    assert (stored.has_usable_password(), stored.is_staff, stored.is_active) == (False, False, False)


def test_an_apps_tables_have_a_floor_of_their_own(operator, staff, app):
    public, own = table_id(real_table(staff)), app.post("/tables", name="Test")["id"]
    assert listed(operator, FLOOR) == listed(operator, FLOOR, kind="listed") == {public}
    assert listed(operator, FLOOR, app=id_of(app), q="Test") == listed(operator, FLOOR, q=own) == {own}
    assert listed(operator, FLOOR, app="all") == listed(operator, FLOOR, q="Test") == {public, own}
    assert listed(operator, FLOOR, app="9" * 30) == set()

    assert "Leave this empty" in submit(operator, f"{FLOOR}add/?clone={own}", name="Twin", slug="twin").text
    submit(operator, f"{FLOOR}add/?clone={own}", name="Twin")
    twin = Table.objects.get(name="Twin", app=id_of(app)).pk
    submit(operator, f"{FLOOR}{own}/discard/", reason="Unused")
    assert listed(operator, FLOOR, app=id_of(app)) == {twin}
    assert listed(operator, FLOOR, app=id_of(app), kind="listed") == {own, twin}


def test_the_report_is_read_by_app(operator, staff, player, app):
    public, own = real_table(staff), app.open_table(practice=False)
    for table, caller, amount in ((public, player, 10), (own, app.acting_for("1"), 20)):
        if sit_and_bet(table, caller, amount=amount)["turn"]:
            caller.post(f"{table}/stand")

    def wagers(**query):
        return {row[1]: row[4] for row in download(operator, **query)[1:]}

    assert wagers() == {table_id(public): "10.00"}
    assert wagers(app=id_of(app)) == {table_id(own): "20.00"}
    assert wagers(app="all") == {table_id(public): "10.00", f"app--{id_of(app)}": "20.00"}
    assert "App Bot 1 20.00" in words(operator.get(REPORT, {"app": "all", "table": f"app--{id_of(app)}"}))
    assert "App: Select a valid choice" in operator.get(REPORT, {"app": "none"}).text
