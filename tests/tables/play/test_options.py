"""A client needs no rules and reads no prose: reasons, options, the largest bet, and the list of variants."""

import ast
import json

import pytest

from blackjack_api.values.reasons import CODE_BY_REASON, MESSAGES, param_names
from tests.support.callers import sit_and_bet
from tests.support.servers import ROOT
from tests.support.stored import real_table
from tests.support.streams import open_stream

SOURCE = [path for package in ("accounts", "blackjack_api", "tables") for path in (ROOT / package).rglob("*.py")]


def options(view):
    return {each.pop("action"): tuple(each.values()) for each in view["you"]["options"]}


@pytest.mark.parametrize(
    ("body", "reason", "params"),
    [
        ({"amount": 501}, "bet_above_max", {"field": "amount", "max": "500.00"}),
        ({"amount": "0.50"}, "bet_below_min", {"field": "amount", "min": "1.00"}),
        ({"amount": "1,5"}, "amount_has_comma", {"field": "amount"}),
        ({}, "field_required", {"field": "amount"}),
        ({"amount": 1, "boxes": 9}, "not_an_integer", {"field": "boxes", "min": 1, "max": 3}),
        ({"amount": 1, "boxs": 2}, "misspelt_field", {"field": "boxs", "suggestion": "boxes"}),
    ],
)
def test_a_problem_has_a_reason_and_its_figures(player, body, reason, params):
    problem = player.send("POST", "/tables/@me/bet", body).json()
    assert (problem["code"], problem["reason"], problem["params"]) == ("invalid", reason, params)


def test_of_several_faults_the_first_gives_the_reason_and_all_are_listed(player):
    problem = player.send(
        "POST", "/tables", {"name": "T", "practice": True, "rules": {"decks": 0, "seats": "x"}}
    ).json()
    assert (problem["reason"], problem["params"]) == ("not_an_integer", {"field": "rules.decks", "min": 1, "max": 100})
    assert list(problem["errors"]["rules"]) == ["decks", "seats"]


def test_every_error_in_the_source_has_a_known_reason_and_exactly_its_params():
    raised = [
        node
        for path in SOURCE
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("ServiceError", "InvalidValue")
    ]
    assert len(raised) > 150
    for call in raised:
        given = {each.arg for each in call.keywords} - {"retry_after"} | {"field"} - {
            call.func.id == "ServiceError" and "field"
        }
        branches = [call.args[0].body, call.args[0].orelse] if isinstance(call.args[0], ast.IfExp) else call.args
        for reason in (each.value for each in branches if isinstance(each, ast.Constant)):
            assert set(param_names(reason)) == given or (None in given and reason in CODE_BY_REASON), reason


def test_the_schema_lists_each_reason_once_with_its_params():
    listed = json.loads((ROOT / "docs/openapi.json").read_text())["components"]["schemas"]["Reason"]["x-reasons"]
    assert listed["bet_above_max"] == {"code": "invalid", "params": ["field", "max"]}
    assert len(listed) == sum(map(len, MESSAGES.values()))


def test_on_your_turn_each_move_has_its_price_or_why_it_is_not_legal(player, other):
    table = player.open_table("8S KD 9C 8H QD 9H")
    for each, stake in ((player, 15), (other, 100)):
        each.post(f"{table}/join", buy_in=stake)
    assert player.post(f"{table}/bet", amount=10)["you"]["options"] == []
    assert other.post(f"{table}/bet", amount=10)["you"]["options"] == []
    assert options(player.get(table)) == {
        "insurance": (False, "5.00", False, "insurance_not_offered"),
        "hit": (True, "0.00", False, None),
        "stand": (True, "0.00", False, None),
        "double": (False, "10.00", False, "stake_too_small"),
        "split": (False, "10.00", False, "stake_too_small"),
        "surrender": (False, "0.00", False, "no_surrender"),
    }
    assert player.send("POST", f"{table}/surrender").json()["reason"] == "no_surrender"


def test_a_move_that_the_house_pays_for_is_free(player):
    table = player.open_table("6S 9C 4H 9H", variant="freebet")
    found = options(sit_and_bet(table, player))
    assert (found["double"], found["split"][2:]) == ((True, "0.00", True, None), (False, "not_a_pair"))


@pytest.mark.parametrize(("limits", "most"), [({"max_bet": 20}, "20.00"), ({"loss_per_day": "0.50"}, "0.00")])
def test_the_largest_bet_is_within_the_players_own_limits(staff, player, limits, most):
    table = real_table(staff)
    player.ok("PUT", "/me/limits", limits)
    views = [player.post(f"{table}/join"), player.get(table), player.get("/tables/@me")]
    views += player.get("/me/turns?bets=true")["results"]
    assert [view["you"]["max_bet"] for view in views] == [most] * 4


def test_the_answer_that_ends_a_round_counts_its_loss_against_the_limit(staff, player):
    table = real_table(staff, "KD TS 8D TH")
    player.ok("PUT", "/me/limits", {"loss_per_day": 25})
    sit_and_bet(table, player)
    assert player.post(f"{table}/stand")["you"]["max_bet"] == "15.00" == player.get(table)["you"]["max_bet"]


def test_so_do_the_views_in_a_stream(server):
    player = server.register()
    player.ok("PUT", "/me/limits", {"max_bet": 7})
    table = f"/tables/{player.post('/tables', name='Club', private=True)['id']}"
    with open_stream(player, table, "?views=true") as frames:
        player.post(f"{table}/join")
        assert (
            next(data["you"]["max_bet"] for name, _, data in frames if name == "snapshot" and data["seats"]) == "7.00"
        )


def test_the_variants_describe_their_moves_bonuses_and_side_bets(visitor):
    answer = visitor.get("/variants")
    games, side_bets = ({each["name"]: each for each in answer[part]} for part in ("results", "side_bets"))
    assert list(games) == ["blackjack", "pontoon", "spanish21", "freebet", "exposure"]
    assert [move["title"] for move in games["pontoon"]["moves"]] == ["Draw", "Sit", "Buy"]
    assert {"name": "777_spades", "title": "7-7-7 of spades", "pays": "3:1"} in games["spanish21"]["bonuses"]
    assert (side_bets["plus_three"]["title"], side_bets["buster"]["lines"][-1]) == (
        "21+3",
        {"name": "eight", "title": "Eight or more cards", "pays": "250:1"},
    )
