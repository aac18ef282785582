from datetime import datetime

import pytest
from django.db.models import F
from django.test import Client

from accounts.integrations.services.apps import issue_key
from accounts.models import App, AppKey, Player, Policy, Token
from blackjack_api.core.models import IdempotencyRecord
from tables.lobby.services.opening import open_table
from tables.players.services.deletion import delete_player
from tests.support.callers import Caller
from tests.support.jobs import tidy_up

pytestmark = pytest.mark.usefixtures("sound_books")


def test_one_request_takes_a_new_user_to_a_first_hand_even_with_registration_closed(app, rival):
    Policy(open_registration=False).save()
    assert app.acting_for("U#1").post("/tables/@me/bet", amount=10)["round"] == 1
    names = {
        caller.acting_for(user).get("/me")["username"] for caller in (app, rival) for user in ("U#1", "u#1", " U#1")
    }
    assert len(names) == 4
    assert [each["external_id"] for each in app.all_of("/app/players?limit=1")] == ["u#1", "U#1"]


@pytest.mark.parametrize("user", ["", "x" * 129, "é", "a\tb"])
def test_what_is_no_external_id(app, user):
    assert "Blackjack-Player" in app.acting_for(user).refused("invalid", "/me", method="GET")["errors"]
    assert not Player.objects.exists()


def test_the_header_is_only_for_a_key(app, player, client):
    token = app.post("/app/players/one/tokens")["token"]
    for caller in (player, Caller(app.transport, token=token)):
        caller.acting_for("two").refused("forbidden", "/tables", method="GET")
    client.force_login(Player.objects.get(username="first"))
    assert client.get("/api/v1/me", headers={"Blackjack-Player": "two"}).status_code == 403


def test_putting_a_player(app):
    made = app.send("PUT", "/app/players/a%20b", {"display_name": "Zoë", "groups": ["room", "Room", "room"]})
    changed = app.send("PUT", "/app/players/a%20b", b"groups=hall")
    assert (made.status_code, made.json()["groups"], changed.status_code) == (201, ["room", "Room"], 200)
    table = app.open_table(practice=False)
    app.acting_for("a b").post(f"{table}/join", buy_in=100)
    expected = made.json() | {"groups": ["hall"], "bankroll": "900.00", "in_play": "100.00"}
    assert app.get("/app/players/a%20b") == expected
    app.ok("PUT", "/app/players/a%20b", {"display_name": "名前"})
    assert app.get(table)["seats"][0]["display_name"] == "名前"
    app.refused("not_found", "/app/players/A%20B", method="GET")
    app.refused("invalid", "/app/players/%C3%A9", method="PUT")


def test_adjustments_tie_chips_to_the_apps_economy_and_can_be_repeated(app, rival):
    reward = "POST", "/app/players/one/adjustments", {"amount": 25, "reason": "Daily"}, {"Idempotency-Key": "day 1"}
    answers = [caller.send(*reward) for caller in (app, app, rival)]
    assert [(each.status_code, each.json()["bankroll"]) for each in answers] == [(201, "1025.00")] * 3
    assert ["Idempotent-Replayed" in each.headers for each in answers] == [False, True, False]
    app.refused("insufficient_funds", "/app/players/one/adjustments", {"amount": "-1025.01", "reason": "Shop"})
    assert app.acting_for("one").all_of("/me/ledger")[0]["reason"] == "Daily"


def test_an_apps_own_settings_come_before_the_policys(app, rival):
    open_table(name="Classic")
    own = app.post("/tables", name="Ours", rules={"blackjack_pays": "6:5"})["id"]
    App.objects.filter(name="Bot").update(starting_bankroll=0, refill_to=7_00, usual_table=own)
    user, stranger = app.acting_for("one"), rival.acting_for("one")
    assert (user.get("/me")["bankroll"], user.post("/me/refill")["bankroll"]) == ("0.00", "7.00")
    assert stranger.get("/me")["bankroll"] == "1000.00"
    assert [each.get("/tables/@me")["like"] for each in (user, stranger)] == [own, "classic"]
    app.ok("DELETE", f"/tables/{own}")
    assert user.get("/tables/@me")["like"] == "classic"


def test_a_users_token_and_session_end_together_and_lead_to_no_other(app):
    minted = app.send("POST", "/app/players/one/tokens", {"seconds": 60}, {"Idempotency-Key": "k"}).json()
    phone, browser = Caller(app.transport, token=minted["token"]), Client()
    assert not IdempotencyRecord.objects.exclude(body="").exists()
    browser.post("/api/v1/sessions", {}, "application/json", headers={"Authorization": f"Bearer {phone.token}"})
    assert browser.session.get_expiry_date() == datetime.fromisoformat(minted["expires_at"])
    assert browser.get("/api/v1/me").json() == phone.get("/me") == app.acting_for("one").get("/me") | {"may": []}
    phone.refused("forbidden", "/me/password", {"password": "a good password"}, "PUT")
    phone.refused("forbidden", "/app/players/one/tokens")
    app.acting_for("one").refused("forbidden", "/sessions")
    Token.objects.update(expires_at=F("expires_at") - 60_000)
    assert browser.get("/api/v1/me").status_code == phone.send("GET", "/me").status_code == 401
    tidy_up()
    assert not Token.objects.exists()


def test_a_password_set_by_an_operator_signs_no_user_in(app, visitor):
    player = Player.objects.get(username=app.acting_for("one").get("/me")["username"])
    player.set_password("a good password")
    player.save()
    visitor.refused("not_authenticated", "/tokens", {"username": player.username, "password": "a good password"})


def test_keys_overlap_and_a_disabled_app_or_player_is_refused(app):
    second = Caller(app.transport, token=issue_key(App.objects.get()))
    phone = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    assert app.token not in str(list(AppKey.objects.values()))
    AppKey.objects.earliest("pk").delete()
    assert [each.send("GET", "/tables").status_code for each in (app, second, phone)] == [401, 200, 200]
    Player.objects.update(is_active=False)
    second.acting_for("one").refused("forbidden", "/me", method="GET")
    Player.objects.update(is_active=True)
    App.objects.update(is_active=False)
    assert [each.send("GET", "/tables").status_code for each in (second, phone)] == [401, 401]


def test_a_deleted_player_stands_leaves_and_is_named_nowhere(app, deal_alone):
    user, table = app.acting_for("one"), app.open_table(practice=False)
    before = app.ok("PUT", "/app/players/one", {"display_name": "Zoë", "groups": ["room"]})
    phone = Caller(app.transport, token=app.post("/app/players/one/tokens")["token"])
    user.post(f"{table}/join")
    friends = user.post("/tables", name="Friends", private=True)["id"]
    deal_alone(user, "KS 9C QH 9D")
    assert [app.send("DELETE", "/app/players/one").status_code for _ in range(2)] == [204, 404]
    assert (app.get(table)["seats"], app.get(f"/tables/{friends}")["status"]) == ([], "closed")
    assert Player.objects.get().bankroll.balance == 1010_00
    assert '"one"' not in app.send("GET", "/app/events").text
    assert (phone.send("GET", "/me").status_code, app.all_of("/leaderboard")) == (401, [])
    assert user.get("/me")["username"] != before["username"]


def test_a_deleted_user_makes_room_for_one_other(app, rival):
    App.objects.update(most_players=2)
    for caller, user in ((app, "one"), (app, "two"), (rival, "one")):
        caller.acting_for(user).get("/me")
    leaver = Player.objects.get(app__name="Bot", external_id="one")
    for _ in range(2):  # as two requests at once would
        delete_player(leaver)
    app.refused(
        "insufficient_funds", "/app/transfers", {"from": "three", "to": "two", "amount": 5000, "reason": "Gift"}
    )
    app.acting_for("four").get("/me")
    app.acting_for("five").refused("limit_reached", "/me", method="GET")
    assert dict(App.objects.values_list("name", "player_count")) == {"Bot": 2, "Rival": 1}


def test_a_groups_users_are_listed_in_pages(app, rival):
    for user, groups in {"a": "x,y", "b": "y", "d": "y,x", "e": "x"}.items():
        app.ok("PUT", f"/app/players/{user}", {"groups": groups})
    rival.ok("PUT", "/app/players/c", {"groups": "x"})
    listed = [(each["external_id"], each["groups"]) for each in app.all_of("/app/players?group=x&limit=1")]
    assert listed == [("e", ["x"]), ("d", ["y", "x"]), ("a", ["x", "y"])]


def test_an_apps_limits_are_its_own(app, rival, player, settings, monkeypatch):
    App.objects.filter(name="Bot").update(most_players=1, most_tables=1)
    app.acting_for("one").get("/me")
    table = app.open_table(practice=False)
    app.acting_for("two").refused("limit_reached", "/me", method="GET")
    app.refused("limit_reached", "/tables", {"name": "Second"})
    app.ok("DELETE", table)
    app.open_table(practice=False)
    monkeypatch.setattr("blackjack_api.core.rate_limits.current_minute", lambda: -19)
    settings.RATE_LIMITS = {"requests": 2}
    App.objects.update(requests_per_minute=4)
    callers = [app.acting_for("one")] * 3 + [app] * 3 + [rival, player]
    assert [each.send("GET", "/tables").status_code for each in callers] == [200, 200, 429, 200, 200, 429, 200, 200]


@pytest.mark.parametrize(
    ("nickname", "shown"),
    [
        ("Dealer", "Dealer (player)"),
        ("De\u202ealer" + " " * 40 + "x", "Dealer (player)"),
        ("\u200fשרה\u200e", "שרה"),
        ("Ann\x00\x1b\nLee", "Ann Lee"),
        ("e\u0301" * 40, "é" * 32),
        ("\u3164\u200b", None),
    ],
)
def test_any_nickname_makes_the_player(app, nickname, shown):
    made = app.ok("PUT", "/app/players/one", {"display_name": nickname})
    assert made["display_name"] == (shown or made["username"])
    assert app.acting_for("one").patch("/me", display_name=made["display_name"])  # so it is a valid name


def test_the_players_of_one_group(app, rival):
    for caller, user, groups in ((app, "a", ["x", "y"]), (app, "b", ["y"]), (app, "c", ["x"]), (rival, "d", ["x"])):
        caller.ok("PUT", f"/app/players/{user}", {"groups": groups})
    found = app.all_of("/app/players?group=x&limit=1")
    assert [(each["external_id"], each["groups"]) for each in found] == [("c", ["x"]), ("a", ["x", "y"])]
