"""The Python client and the bots at own tables, private tables and copies."""

import logging
from contextlib import ExitStack
from decimal import Decimal

import httpx
import pytest

from blackjack_api.client import ApiError, Client
from tests.support.stored import table_id


@pytest.fixture
def client(server):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Client(server.url, server.register().token))


def lose_next_answer(client):
    def lose(response):
        client._transport.http.event_hooks["response"] = []
        raise httpx.ReadError("lost on the way back")

    client._transport.http.event_hooks["response"] = [lose]


def test_playing_alone(server, client):
    like = table_id(server.admin().open_table(practice=False, max_bet=40))
    table = client().own_table()
    assert table.client.set_display_name("李雷") == "李雷"
    assert table.change(like=like, client_seed="mine").like == like
    view = table.bet("max")
    if view.turn:  # or a natural has ended the round
        view = table.move("stand", view)
    result = view.you.last_result
    assert (result.hands[0].bet, Decimal(view.you.bankroll)) == ("40.00", 1000 + Decimal(result.net))
    assert (view.seats[0].display_name, table.read("shoes/1")["client_seed"]) == ("李雷", "mine")
    assert table.change(like="").like == "classic"


def test_running_a_private_table_with_lost_answers(client, caplog):
    caplog.set_level(logging.INFO, "httpx")
    owner, friend = client(), client()
    lose_next_answer(owner)
    table = owner.open_private_table("Friday", "vegas", {"seats": 2})
    assert [(each.id, each.like) for each in owner.tables(mine=True)] == [(table.id, "vegas")]
    visit = friend.table_at(table.link())
    assert (next(visit.stream()).data["id"], list(visit.all("rounds"))) == (table.id, [])
    assert visit.join().you.seat == 1
    assert "invite=" in caplog.text
    assert visit.invite not in caplog.text + visit.link()

    lose_next_answer(owner)
    assert table.kick(friend.me()["username"]).seats == []
    with pytest.raises(ApiError, match="no table"):
        visit.join()
    lose_next_answer(owner)
    link = table.renew_invite()
    assert link == table.link()
    assert friend.table_at(link).join().you.seat == 1

    assert table.pause().status == "paused"
    assert (len(owner.tables(mine=True, status="paused")), owner.tables(mine=True, free_seats=True)) == (1, [])
    assert (table.resume().status, owner.tables(mine=True, variant="pontoon")) == ("open", [])
    lose_next_answer(owner)
    table.delete()
    assert owner.tables(mine=True) == []


def test_after_an_overflow_the_table_is_the_copy(server, client):
    full = table_id(server.admin().open_table(practice=False, seats=1))
    client().table(full).join()
    table = client().table(full)
    lose_next_answer(table.client)
    table.join(50, overflow=True)
    assert (table.id, table.top_up(1).seats[0].stake) == (f"{full}--2", "51.00")
    table.leave()


def test_bots_play_alone_by_a_link_and_at_copies(server, client):
    private = client().open_private_table("Bots", rules={"pause_seconds": 0})
    full = table_id(server.admin().open_table(practice=False, seats=1))
    client().table(full).join()
    for where in (["--table", "@me"], ["--table", private.link()], ["--table", full, "--overflow"]):
        result = server.site.run("bots", "--url", server.url, *where, "--count", "1", "--rounds", "2", "--pace", "0")
        assert (result.returncode, ": 2 rounds" in result.stdout) == (0, True), result.stderr
        assert "invite" not in result.stdout
    assert (private.view().round, server.visitor.get(f"/tables/{full}--2")["round"]) == (2, 2)
