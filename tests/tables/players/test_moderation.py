"""Bans, notes and names, as a member of the group Moderator handles them and as the player meets them."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone

from accounts.models import Ban, Player
from accounts.players.services.bans import end_expired_bans
from tables.models import Seat, Table
from tables.play.store.states import state_of
from tables.players.services.erasure import erase_names
from tests.support.admin_pages import last_logged, words
from tests.support.callers import Caller, sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.operators import adjust, employ, player_page
from tests.support.stored import real_table

PASSWORD = "a good password"


@pytest.fixture
def moderator(visitor):
    return employ(visitor.register("warden"), group="Moderator")


def act(browser, caller, action, **values):
    response = submit(browser, player_page(caller, action), **{"reason": "Private"} | values)
    assert response.status_code == 302, words(response)


def browser_of(caller):
    browser = Client()
    assert browser.post("/api/v1/sessions", headers={"Authorization": f"Bearer {caller.token}"}).status_code == 201
    return browser


def exported(caller):
    response = caller.send("GET", "/me/export")
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content))).read("account.json").decode()


def test_a_ban_is_told_on_every_way_in_and_only_to_the_holder_of_a_credential(moderator, visitor):
    player = visitor.register("rude", password=PASSWORD)
    browser, credentials = browser_of(player), {"username": "rude", "password": PASSWORD}
    act(moderator, player, "disable", length="a day", message="Mind your words.")
    assert last_logged()[2] == "Disabled rude for a day. Reason: Private (Told: “Mind your words.”)"
    ban = browser.get("/api/v1/sessions/current").json()["ban"]
    assert ban["why"] == "Mind your words."
    assert ban["until"].startswith(f"{Ban.objects.get().until:%Y-%m-%dT%H:%M}")
    for response in (
        player.send("GET", "/me"),
        visitor.send("POST", "/tokens", credentials),
        browser.get("/api/v1/me"),
        Client().post("/api/v1/tokens", credentials),
    ):
        assert (response.status_code, response.json()["reason"], response.json()["params"]) == (
            401,
            "banned_until",
            ban,
        )
    assert "Mind your words." in Client().post("/admin/login/", credentials).text
    assert browser.get("/api/v1/tables").status_code == 200
    wrong = visitor.refused("not_authenticated", "/tokens", credentials | {"password": "a wrong one"})
    assert wrong["reason"] == "wrong_credentials"
    act(employ(visitor.register(), permissions=["change_player"]), player, "revoke-tokens")
    assert player.refused("not_authenticated", "/me", method="GET")["reason"] == "token_unknown"
    assert browser.get("/api/v1/me").json()["reason"] == "token_missing"


def test_an_app_and_its_user_are_told_of_a_ban(moderator, app):
    minted = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    minted.name = minted.get("/me")["username"]
    browser = browser_of(minted)
    act(moderator, minted, "disable", message="Spam.")
    assert app.acting_for("one").refused("forbidden", "/me", method="GET")["params"] == {"why": "Spam."}
    assert minted.refused("not_authenticated", "/me", method="GET")["params"] == {"why": "Spam."}
    assert browser.get("/api/v1/sessions/current").json()["ban"] == {"why": "Spam.", "until": None}


@pytest.mark.parametrize("way", ["token", "session", "clock"])
def test_a_timed_ban_ends_by_itself_and_leaves_no_message_behind(moderator, player, way):
    browser = browser_of(player)
    act(moderator, player, "disable", length="an hour", message="Old news.")
    assert end_expired_bans() == 0
    Ban.objects.update(until=timezone.now() - timedelta(seconds=1))
    if way == "clock":
        assert end_expired_bans() == 1
    else:
        assert (player.send("GET", "/me") if way == "token" else browser.get("/api/v1/me")).status_code == 200
    assert Player.objects.filter(username="first", is_active=True).update(is_active=False) == 1
    assert player.refused("not_authenticated", "/me", method="GET")["params"] == {"why": ""}
    act(moderator, player, "enable")
    player.get("/me")


def test_an_old_form_neither_lifts_nor_replaces_a_newer_ban(moderator, player):
    old = {"disable": form_values(moderator.get(player_page(player, "disable")))}
    act(moderator, player, "disable", length="a week")
    old["enable"] = form_values(moderator.get(player_page(player, "enable")))
    until = Ban.objects.get().until
    act(moderator, player, "change-ban", message="Again.")
    for action, shown in old.items():
        assert "since this form was opened" in submit(moderator, player_page(player, action), shown, reason="Late").text
    assert list(Ban.objects.values_list("message", "until")) == [("Again.", until)]
    assert player.send("GET", "/me").status_code == 401


def test_a_moderator_cannot_act_on_staff_or_take_an_account(moderator, staff, player):
    for action in ("disable", "change-ban", "enable", "display-name", "username", "note"):
        assert moderator.get(player_page(staff, action)).status_code == 403
    for action in ("password", "revoke-tokens", "adjust", "credit", "change"):
        assert moderator.post(player_page(player, action), {"is_staff": "on"}).status_code == 403


def test_notes_and_reasons_are_for_staff_alone(moderator, player):
    act(moderator, player, "note", reason="Warned\r\nabout <b>chat</b>")
    act(moderator, player, "display-name", display_name="Calm")
    assert "Warned about &lt;b&gt;chat&lt;/b&gt;" in moderator.get(player_page(player)).text
    export = exported(player)
    assert "Changed the display name" in export
    assert not any(word in export for word in ("Warned", "Private"))


def test_a_locked_name_holds_against_the_player_their_app_and_an_old_form(moderator, player, app):
    user = Caller(None, app.ok("PUT", "/app/players/one", {})["username"])
    act(moderator, player, "display-name", display_name="Calm")
    old = form_values(moderator.get(player_page(player, "display-name")))
    for each in (player, user):
        act(moderator, each, "display-name", display_name="Calm", locked="on")
    submit(moderator, player_page(player, "display-name"), old, reason="Late")
    assert player.refused("forbidden", "/me", {"display_name": "Rude"}, method="PATCH")["reason"] == "name_locked"
    assert player.patch("/me", display_name="Calm")["display_name"] == "Calm"
    changed = app.ok("PUT", "/app/players/one", {"display_name": "Rude", "groups": ["room"]})
    assert (changed["display_name"], changed["groups"]) == ("Calm", ["room"])
    act(moderator, player, "display-name", locked=None)
    assert player.patch("/me", display_name="Kind")["display_name"] == "Kind"


@pytest.mark.parametrize("name", ["admin", "Adm1n", "admin_2", "the.Moderator", "B0ss"])
def test_a_player_cannot_take_a_name_of_staff(visitor, staff, player, name):
    assert visitor.refused("invalid", "/players", {"username": name})["reason"] == "name_of_staff"
    assert player.refused("invalid", "/me", {"display_name": name}, method="PATCH")["reason"] == "name_of_staff"
    assert staff.patch("/me", display_name=name)["display_name"] == name


def test_those_whom_the_rule_misses_are_marked_and_listed(moderator, visitor, player, other, app):
    visitor.register("badminton")
    Player.objects.filter(username="first").update(username="Moderator")
    Player.objects.filter(username="second").update(display_name="Warden")
    assert player.get("/me")["display_name"] == "Moderator (player)"
    assert app.ok("PUT", "/app/players/one", {"display_name": "Admin"})["display_name"] == "Admin (player)"
    listed = moderator.get("/admin/accounts/player/?names=like-staff").context["cl"].result_list
    assert {each.username for each in listed} == {"Moderator", "second"}


def test_a_new_username_reaches_seats_and_members_and_a_deletion_erases_every_name(
    moderator, visitor, staff, other, sound_books
):
    player = visitor.register("marguerite")
    table = real_table(staff, "TH 9C 9S 8D TH 9C 9S 8D")
    private = other.post("/tables", name="Friends", private=True, like=table.rpartition("/")[2])
    player.post(f"/tables/{private['id']}/join", invite=private["invite"])
    player.post(f"/tables/{private['id']}/leave")
    sit_and_bet(table, player)
    act(moderator, player, "note", reason="Lives in Utrecht")
    act(moderator, other, "note", reason="A friend of marguerite")
    for name, cause in (("SECOND", "is taken"), ("admin", "member of staff"), ("a b", "ASCII")):
        assert cause in submit(moderator, player_page(player, "username"), username=name, reason="Rude").text
    act(moderator, player, "username", username="margot")
    player.name = player.get("/me")["username"]
    assert player.get(table)["seats"][0]["player"] == Seat.objects.get().name == player.name == "margot"
    assert list(state_of(Table.objects.get(pk=private["id"])).membership.members.values()) == ["margot"]
    assert visitor.refused("invalid", "/players", {"username": "Marguerite"})["reason"] == "username_taken"
    assert "is taken" in submit(moderator, player_page(other, "username"), username="marguerite", reason="No").text
    for page in ("accounts/player", "tables/seat"):
        assert "margot" in words(moderator.get(f"/admin/{page}/?q=marguerite"))
    assert "marguerite" in exported(player)
    player.post(f"{table}/stand")
    player.post(f"{table}/leave")
    player.ok("DELETE", "/me", {"confirm": "margot"})
    while erase_names():
        pass
    for model in apps.get_models():
        stored = str(list(model._base_manager.values_list())).lower()
        assert not any(word in stored for word in ("marguerite", "margot", "utrecht")), model
    visitor.register("marguerite")


def test_a_deleted_player_cannot_be_credited(operator, staff, player):
    player.ok("DELETE", "/me", {"confirm": "first"})
    player.name = Player.objects.get(deleted_at__isnull=False).username
    assert "can only be debited" in adjust(operator, player, "5").text
    staff.refused("not_found", f"/players/{player.name}/adjustments", {"amount": 5, "reason": "Prize"})
    assert Player.objects.get(username=player.name).bankroll.balance == 1000_00


def test_players_are_told_of_a_pause_and_a_void_but_not_the_reason(operator, staff, player):
    table, page = real_table(staff, "TH 9C 9S 8D TH 9C 9S 8D"), "/admin/tables/table/test/{}/"
    follower = "/tables/" + player.post("/tables", name="Ours", private=True, like="test")["id"]
    sit_and_bet(table, player)
    submit(operator, page.format("void"), reason="Private", message="A misdeal.")
    submit(operator, page.format("pause"), reason="Private", message="Back at noon.")
    assert player.get(table)["void_message"] == "A misdeal."
    assert player.get(table)["pause_message"] == player.get(follower)["pause_message"] == "Back at noon."
    assert player.refused("table_closed", f"{table}/bet", {"amount": 10})["params"] == {"why": "Back at noon."}
    events = player.send("GET", f"{table}/events?after=0").text
    assert ("A misdeal." in events, "Back at noon." in events, "Private" in events) == (True, True, False)
    submit(operator, page.format("resume"), reason="Private")
    player.post(f"{table}/bet", amount=10)
    staff.patch(table, status="paused")
    assert not {"pause_message", "void_message"} & {*player.get(table), *player.get(follower)}


def test_a_deletion_erases_the_name_from_the_messages_of_a_void_and_a_pause(operator, staff, player, visitor):
    table, page = real_table(staff, "TH 9C 9S 8D"), "/admin/tables/table/test/{}/"
    follower = "/tables/" + player.post("/tables", name="Ours", private=True, like="test")["id"]
    named = visitor.register("marguerite")  # who never sits at either table
    sit_and_bet(table, player)
    submit(operator, page.format("void"), reason="Private", message="Marguerite saw a card.")
    submit(operator, page.format("pause"), reason="Private", message="Ask marguerite, not marguerites.")
    assert "marguerite" in player.get(follower)["pause_message"]

    def top_up():
        return player.send("POST", f"{table}/top-up", {"amount": 1}, {"Idempotency-Key": "k"}).json()

    assert top_up()["void_message"] == "Marguerite saw a card."
    named.ok("DELETE", "/me", {"confirm": "marguerite"})
    while erase_names():
        pass
    alias = Player.objects.get(deleted_at__isnull=False).username
    for view in (player.get(table), player.get(follower), top_up()):
        assert view["pause_message"] == f"Ask {alias}, not marguerites."
    assert player.get(table)["void_message"] == top_up()["void_message"] == f"{alias} saw a card."
    for model in apps.get_models():
        assert "marguerite" not in str(list(model._base_manager.values_list())).lower().replace("marguerites", ""), (
            model
        )
