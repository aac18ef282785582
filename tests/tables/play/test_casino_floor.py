"""Boxes, side bets and free chips, from the request to the books."""

import pytest

from accounts.models import Transfer
from tables.audit import run_audit
from tables.engine import management
from tables.play.services.changes import change_table
from tests.support.stored import real_table, table_id

FLOOR = {"boxes": 3, "side_bets": ["perfect_pairs", "buster"], "for_less": True, "pause_seconds": 60}


def test_side_bets_are_in_the_view_the_history_the_ledger_and_the_audit(staff, player, visitor):
    table = real_table(staff, "8H 6S 6C 8D 5H TD 9S KS", **FLOOR)
    player.post(f"{table}/join")
    view = player.post(f"{table}/bet", amount=10, boxes=2, side={"Perfect Pairs": 1, "buster": "2"})
    assert view["seats"][0]["side_bets"][0] == {
        "name": "perfect_pairs",
        "box": 0,
        "bet": "1.00",
        "line": "coloured",
        "net": "12.00",
    }
    player.post(f"{table}/stand")
    assert player.post(f"{table}/double", amount=4)["you"]["last_result"]["net"] == "43.00"
    lines = player.get("/me/hands")["results"]
    assert sorted(
        (each["box"], each.get("name", ""), each.get("line"), each["net"], each["moves"]) for each in lines
    ) == [
        (0, "", None, "10.00", ["stand"]),
        (0, "buster", "three", "4.00", []),
        (0, "perfect_pairs", "coloured", "12.00", []),
        (1, "", None, "14.00", ["double"]),
        (1, "buster", "three", "4.00", []),
        (1, "perfect_pairs", None, "-1.00", []),
    ]
    assert [each["kind"] for each in visitor.get(f"{table}/rounds/1")["hands"]] == ["hand"] * 2 + ["side_bet"] * 4
    assert (player.get("/me/stats")["hands"], Transfer.objects.filter(kind="side_bet").count()) == (2, 4)
    player.post(f"{table}/again")
    assert run_audit() == []
    assert player.ok("DELETE", f"{table}/bet")["seats"][0]["stake"] == "143.00"
    assert run_audit() == []


def test_a_void_undoes_a_paid_side_bet_in_the_ledger(staff, player):
    table = real_table(staff, "8H 6C 8D TD", **FLOOR)
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10, side={"perfect_pairs": 5})
    change_table(table_id(table), management.void)
    assert (player.get(table)["seats"][0]["stake"], run_audit()) == ("100.00", [])


def test_a_free_hand_that_loses_counts_as_lost_and_as_nothing_wagered(staff, player):
    table = real_table(staff, "8S 9C 8H TD TS 9D", variant="freebet")
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10)
    for move in ("split", "stand", "stand"):
        player.post(f"{table}/{move}")
    stats = player.get("/me/stats")
    assert (stats["lost"], stats["pushed"], stats["wagered"], run_audit()) == (2, 0, "10.00", [])


def test_a_limit_counts_boxes_and_side_bets(staff, player):
    table = real_table(staff, "8H 6S 6C 7D 5H TD", **FLOOR)
    player.post(f"{table}/join")
    player.ok("PUT", "/me/limits", {"max_bet": 20})
    player.refused("limit_reached", f"{table}/bet", {"amount": 10, "boxes": 2, "side": {"buster": 1}})
    seat = player.post(f"{table}/bet", amount="max", boxes=2, side={"buster": 1})["seats"][0]
    assert (seat["bet"], seat["hands"][1]["bet"]) == ("20.00", "9.00")


@pytest.mark.parametrize(
    "side", [5, ["buster"], {"bustr": 1}, {"buster": "1.234"}, {"buster": 1, "plus three": 1, "plus_three": 1}]
)
def test_a_faulty_side_bet_is_named(player, side):
    table = player.open_table(**FLOOR)
    player.post(f"{table}/join")
    assert list(player.refused("invalid", f"{table}/bet", {"amount": 10, "side": side})["errors"]) == ["side"]
