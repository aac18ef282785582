import secrets
from decimal import Decimal, localcontext

import pytest

from blackjack_api.client import ApiError, App, AsyncApp, AsyncClient, Client, TurnStarted

WIN = ["TS", "9C", "KH", "9D"]


@pytest.fixture
def client(server):
    with Client(server.url, server.register().token) as client:
        yield client


@pytest.mark.parametrize("kind", [Client, App, AsyncClient, AsyncApp])
@pytest.mark.parametrize("name", ["Idempotency-Key", "idempotency-key"])
def test_a_key_for_a_whole_client_is_refused(kind, name):
    with pytest.raises(ValueError, match="key="):
        kind("http://127.0.0.1:1", headers={name: "one"})


@pytest.mark.parametrize("key", ["", " ", "é", "a\nb", "x" * 256, 17])
def test_what_is_no_key_is_refused(client, key):
    with pytest.raises(ValueError, match="idempotency key"):
        client.own_table().bet(10, key=key)


def test_each_change_has_one_effect_for_a_key_also_with_a_newer_view(client):
    def twice(change):
        first = change()
        assert change() == first
        return first

    table = client.table(twice(lambda: client.open_table("T", practice=True, script=3 * WIN, key="open").id))
    twice(lambda: table.join(100, key="join"))
    twice(lambda: table.top_up(5, key="top up"))
    twice(lambda: table.bet(10, table.view(), key="bet"))
    twice(lambda: table.move("stand", table.view(), key="stand"))
    twice(lambda: table.again(table.view(), key="again"))
    assert (table.view().round, table.view().seats[0].stake) == (2, "105.00")
    with pytest.raises(ApiError) as error:
        table.bet(20, table.view(), key="bet")
    assert (error.value.code, error.value.final) == ("idempotency_mismatch", False)
    twice(lambda: table.leave(key="leave"))


def test_a_restarted_client_repeats_a_key_with_a_newer_view_or_none(client):
    table = client.open_table("T", practice=True, script=2 * WIN)
    dealt = table.bet(10, table.join(100), key="bet")
    settled = table.move("stand", dealt, key="stand")
    newer = table.bet(5)
    with Client(client.url, client.token) as restarted:
        same = restarted.table(table.id)
        for seen in (newer, None):
            assert (same.bet(10, seen, key="bet"), same.move("stand", seen, key="stand")) == (dealt, settled)
    assert table.view().version == newer.version


def test_a_key_that_was_refused_can_be_used_with_a_newer_view(client):
    table = client.open_table("T", practice=True, script=2 * WIN)
    table.move("stand", table.bet(10, old := table.join(100)))
    with pytest.raises(ApiError) as error:
        table.bet(10, old, key="bet")
    assert (error.value.code, table.bet(10, table.view(), key="bet").round) == ("stale_turn", 2)


def test_any_decimal_is_sent_exactly(client):
    table = client.open_table("T", practice=True)
    table.join(Decimal("1E+2"))
    with localcontext(prec=2):
        stakes = [table.top_up(Decimal(each)).seats[0].stake for each in ("10.500", "1000E-5", "2.0E+1", "100.25")]
    assert stakes == ["110.50", "110.51", "130.51", "230.76"]
    for amount in ("1.005", "NaN", "sNaN", "Infinity", "1E+999999999", "1E-999999999", "0E-9", "1." + "0" * 40 + "1"):
        with pytest.raises(ApiError) as error:
            table.top_up(Decimal(amount))
        assert error.value.params["field"] == "amount"


def test_a_move_at_a_drop_in_table_answers_the_feeds_turn(server, app_key):
    with App(server.url, app_key) as app:
        table_id = app.put_table(secrets.token_hex(4), "Channel", rules={"drop_in": True, "seats": 1}).id
        table, feed = app.act_for("dropper").table(table_id), app.follow(app.events("latest").last)

        def deal():
            while (view := table.bet(1, table.view())).phase != "playing":
                if view.turn and table.move("insurance", view, take=False).turn:
                    table.move("stand")
            turns = (each.data for each in feed if isinstance(each.data, TurnStarted))
            return next(turn for turn in turns if (turn.table, turn.turn) == (table_id, view.turn.id))

        first = deal()
        assert table.move("stand", first).turn is None
        deal()
        with pytest.raises(ApiError) as error:
            table.move("stand", first)
        assert error.value.code == "stale_turn"
