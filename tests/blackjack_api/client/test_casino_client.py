"""Boxes, side bets, moves for less and the variants, in the Python client and its bots."""

import asyncio
import threading
from decimal import Decimal

import pytest

from blackjack_api.bots import Bot, best_move
from blackjack_api.client import ApiError, AsyncClient, Client
from blackjack_api.client.results import as_view
from tables.odds.strategy import Strategy


def test_a_bet_on_boxes_is_taken_back_and_played_for_less(server):
    rules = {"boxes": 2, "side_bets": ["perfect_pairs"], "for_less": True, "insurance": True}

    async def play():
        async with AsyncClient(server.url, server.register().token) as client:
            script = ["8S", "5H", "AC", "8D", "6H", "7C", "9C"]
            table = await client.open_table("T", practice=True, players=["A", "B"], rules=rules, script=script)
            view = await table.bet(10, boxes=2, side={"perfect_pairs": Decimal("1.5")})
            assert view.seats[0].bet == "23.00"
            assert (await table.take_back(view, seat=1)).seats[0].bet == "0.00"
            with pytest.raises(ApiError, match="no bet"):
                await table.take_back()
            await table.client.request("POST", f"{table.path}/leave", {"seat": 2})
            view = await table.move("insurance", await table.bet(10, boxes=2), take=True, amount=4)
            view = await table.move("double", await table.move("stand", view), amount=3)
            assert [hand.net for hand in view.you.last_result.hands] == ["-10.00", "13.00"]
            assert view.you.last_result.insurance_net == "-4.00"

    asyncio.run(play())


def test_the_odds_of_a_part_dealt_shoe(server):
    with Client(server.url, server.register().token) as client:
        odds = client.odds("blackjack", {"side_bets": ["perfect_pairs"]}, without=["AS", "AH"] * 6)
    assert (odds["house_edge"], list(odds["side_bets"])) == (pytest.approx(1.6002, abs=0.001), ["perfect_pairs"])


def test_advice_without_a_table(server):
    with Client(server.url, server.register().token) as client:
        fresh, rich_in_tens = (client.advice("10,6", ["10S"], rules={"max_hands": 1}, without=x) for x in ((), "9x5"))
    assert (fresh["action"], rich_in_tens["action"]) == ("hit", "stand")


def test_both_clients_list_the_games(server):
    async def read():
        async with AsyncClient(server.url) as client:
            return await client.variants()

    with Client(server.url) as client:
        variants = client.variants()
    assert variants == asyncio.run(read())
    assert ("spanish21", "Spanish 21") in [(game.name, game.title) for game in variants.results]


@pytest.mark.parametrize(
    ("variant", "script", "moves"),
    [
        ("spanish21", "5S 9C 6H KD 2D", ["double", "surrender"]),
        ("freebet", "8S 6C 8H TD 3D 9S KC 6D", ["split", "double", "stand"]),
        ("exposure", "TS KC 9H KD 5D", ["hit"]),
    ],
)
def test_a_bot_plays_each_variant_by_its_own_charts(server, variant, script, moves):
    with Client(server.url, server.register().token) as client:
        table = client.open_table("T", practice=True, variant=variant, script=script.split())
        Bot(table, threading.Event()).play(rounds=1)
        assert [event["action"] for event in table.read("events")["results"] if event["type"] == "move"] == moves


@pytest.mark.parametrize(("buy_in", "move"), [(20, "double"), (14, "hit")])
def test_a_bot_doubles_in_full_or_not_at_all(player, buy_in, move):
    table = player.open_table("5S 6C 6H TD", for_less=True)
    player.post(f"{table}/join", buy_in=buy_in)
    view = as_view(player.post(f"{table}/bet", amount=10))
    assert best_move(Strategy({"hard": {"11": {"6": "DH"}}}), view) == move
