from itertools import islice

import httpx
import pytest

from blackjack_api.client import ApiError, App, BankrollChanged, Client, PlayerUnseated, as_event


@pytest.fixture
def app(server, app_key):
    with App(server.url, app_key) as app:
        yield app


@pytest.mark.parametrize("user", ["a/b", "50%", "%2F", "who?x=1", "#1", ".", "..", "a/../b", "x/tokens", "a b", 4711])
def test_an_id_names_the_same_user_in_a_path_and_in_the_header(app, user):
    made = app.put_player(user, display_name="Zoë", groups=["lobby"])
    assert (made.external_id, made.display_name, made.groups) == (str(user), "Zoë", ["lobby"])
    assert app.adjust(user, -1, "Fee").bankroll == app.get_player(user).bankroll == "999.00"
    with app.act_for(user) as player:  # closing it leaves the app's connections open
        assert player.me()["username"] == made.username
    assert app.put_player(user, groups=[]).groups == []
    assert str(user) in [each.external_id for each in app.players()]
    app.delete_player(user)
    with pytest.raises(ApiError, match="has no player"):
        app.get_player(user)


@pytest.mark.parametrize("user", ["", " ", "Zoë", "a\nb", "x" * 129, None])
def test_what_is_no_id_is_refused(app, user):
    for use in (app.act_for, app.delete_player):
        with pytest.raises((ValueError, TypeError), match="An external id is"):
            use(user)


def test_an_adjustment_with_a_key_is_paid_once_and_a_token_is_the_users(app, server):
    paid = [app.adjust("winner", 5, "Prize", key=key) for key in ("one", "one", "two")]
    assert [(each.bankroll, each.replayed) for each in paid] == [
        ("1005.00", False),
        ("1005.00", True),
        ("1010.00", False),
    ]
    with pytest.raises(ValueError, match="idempotency key"):
        app.adjust("winner", 5, "Prize", key="")
    minted = app.mint_token("winner", 60)
    assert minted.token not in repr(minted)
    with Client(server.url, minted.token) as phone:
        assert phone.me()["bankroll"] == "1010.00"


def test_an_app_runs_a_table_and_follows_the_feed_through_an_outage(app):
    app.put_player("guest")  # before the cursor, since the grant is an event too
    table, cursor = app.open_table("Room", rules={"seats": 2}), app.events().last
    assert table.change(name="Hall").name == "Hall"
    feed, player = app.follow(cursor), app.act_for("guest")
    for amount in (20, 30):
        player.table(table.id).join(amount)
        assert ([view.id for view in player.turns(bets=True)], player.turns()) == ([table.id], [])
        player.table(table.id).leave() if amount == 20 else table.kick("guest")
    to_lose = [1, 2]

    def lose(response):
        if to_lose and to_lose.pop():
            raise httpx.ReadError("lost on the way back")

    app.patience = 0  # the feed has its own
    app._transport.http.event_hooks["response"] = [lose]
    first, second = islice(feed, 2)
    name = player.me()["username"]
    assert first.data == PlayerUnseated(1, name, "guest", table.id, "20.00", "left", display_name=name)
    assert (second.data.reason, next(app.follow(first.id)), to_lose) == ("removed", second, [])
    player.table(app.open_table("Next").id).join(40)
    app.delete_player("guest")
    assert (next(feed).data.amount, table.delete(), table.view().deleted) == ("40.00", None, True)


def test_chips_are_set_and_transferred_and_the_feed_tells_of_it(app):
    app.put_player("giver", groups=["red"])
    app.put_player("taker", groups=["blue"])
    cursor = app.events("latest").last
    assert app.adjust("giver", to=50, reason="Reset").bankroll == "50.00"
    moved = [app.transfer("giver", "taker", 20, "Gift", key="gift") for _ in range(2)]
    assert [(each.sender, each.receiver, each.replayed) for each in moved] == [
        ("giver", "taker", False),
        ("giver", "taker", True),
    ]
    assert [(each.external_id, each.bankroll) for each in app.players("red")] == [("giver", "30.00")]
    told = [each.data for each in app.events(cursor).results if isinstance(each.data, BankrollChanged)]
    assert sorted(each.bankroll for each in told) == ["1020.00", "30.00", "50.00"]
    assert [row["display_name"] for row in app.leaders(by="worth", group="blue")] == [
        app.get_player("taker").display_name
    ]


def test_settings_tables_and_addresses_for_a_browser(app, server):
    assert app.change_settings(turn_seconds=600)["turn_seconds"] == app.settings()["turn_seconds"] == 600
    table = app.put_table("#a/b", "Red", group="red", rules={"drop_in": True})
    view = app.put_table("#a/b", "Any", group="").view()
    assert (view.id, view.name, view.external_id, view.group) == (table.id, "Any", "#a/b", None)
    with server.http.stream("GET", app.act_for("reader").table(table.id).stream_ticket()) as stream:
        assert stream.headers["Content-Type"].startswith("text/event-stream")
    assert app.mint_token("reader").link.startswith(f"{server.url}/#")
    url = app.picture_url([["AS", "KH"], ["8S", "3D"]], dealer=["9C", None])
    assert url.endswith("?dealer=9C,back&hand=AS,KH&hand=8S,3D")
    assert server.http.get(url).headers["Content-Type"] == "image/png"


def test_an_event_of_a_later_server_keeps_its_data():
    assert as_event({"id": 1, "type": "jackpot", "at": "", "data": {"won": 1}}).data == {"won": 1}
