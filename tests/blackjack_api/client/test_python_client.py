from decimal import Decimal

import httpx
import pytest

from blackjack_api.client import ApiError, Client, Unreachable
from blackjack_api.client.addresses import server_url
from blackjack_api.values.errors import StartupError
from scripts.postgres import free_port


def test_a_lost_answer_is_asked_for_again_and_has_one_effect(server):
    with Client(server.url, server.register().token) as client:
        table = client.open_table("T", practice=True)
        table.join(100)
        to_lose = [1, 2]

        def lose(response):
            if to_lose and to_lose.pop():
                raise httpx.ReadError("lost on the way back")

        client._transport.http.event_hooks["response"].append(lose)
        assert (table.top_up(Decimal("2.50")).seats[0].stake, to_lose) == ("102.50", [])
        assert table.view().seats[0].stake == "102.50"
        with pytest.raises(ApiError, match="No round") as error:
            table.move("hit")
        assert (error.value.status, error.value.code) == (409, "not_your_turn")
        with pytest.raises(ApiError) as error:
            table.bet(501)
        assert (error.value.reason, error.value.params) == ("bet_above_max", {"field": "amount", "max": "500.00"})


def test_a_stream_resumes_after_the_server_was_killed(site):
    port = str(free_port())
    server = site.serve("--port", port)
    with Client(server.url) as client:
        client.register("reader")
        table = client.table("relaxed")
        frames = table.stream()
        assert (snapshot := next(frames)).name == "snapshot"
        server.kill()
        site.serve("--port", port)
        table.join()
        table.top_up(1)
        assert [next(frames)[:2] for _ in range(2)] == [("joined", snapshot.id + 1), ("top_up", snapshot.id + 2)]
        assert "relaxed" in [summary.id for summary in client.tables()]


def test_no_server_is_said_so():
    with Client(f"127.0.0.1:{free_port()}", patience=0) as client, pytest.raises(Unreachable, match="No answer"):
        client.me()


@pytest.mark.parametrize("typed", ["localhost:8000", " HTTP://localhost:8000/ ", "http://localhost:8000/api/v1/"])
def test_an_address_is_read_as_people_paste_it(typed):
    assert server_url(typed) == "http://localhost:8000"


@pytest.mark.parametrize("typed", ["", "ftp://localhost", "localhost:port"])
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(StartupError, match="no address"):
        server_url(typed)


def test_a_registration_survives_a_lost_answer(server):
    with Client(server.url) as client:

        def lose_one(response):
            client._transport.http.event_hooks["response"] = []
            raise httpx.ReadError("lost on the way back")

        client._transport.http.event_hooks["response"] = [lose_one]
        client.register("unlucky")
        assert client.me()["username"] == "unlucky"


def test_tracking_limits_and_deletion(server):
    player = server.register()
    with Client(server.url, player.token) as client:
        table = client.own_table()
        client.set_limits(max_bet=Decimal("2.50"))
        assert client.set_limits(max_bet=None)["pending"] == client.limits()["pending"] != []
        if table.bet("max").turn:
            table.move("stand")
        (visit,), (day, *_), (hand,) = client.visits(), client.days(tz="Asia/Tokyo"), client.hands(table="@me")
        assert visit["net"] == day["net"] == hand["net"] == client.stats()["net"] == table.review(1)["net"]
        assert (hand["bet"], client.export()[:2], len(client.mistakes()) <= 1) == ("2.50", b"PK", True)
        assert player.name in [each["username"] for each in client.leaders(around="me")]
        client.delete_account(player.name)
    player.refused("not_authenticated", "/me", method="GET")
