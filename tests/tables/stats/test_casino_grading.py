"""Reviews and luck with boxes, side bets, moves for less and the variants."""

import random
import statistics

import pytest

from tables.odds.analysis import analyse, move_values
from tables.stats.api.odds import _advise
from tables.stats.services.grader import grade_rounds
from tables.stats.services.replay import Replay
from tables.stats.services.review import expected_net, grade
from tests.support.felt import Felt
from tests.support.stored import real_table

pytestmark = pytest.mark.usefixtures("sound_books")


def graded(felt):
    rules, replay = felt.state.rules, Replay(felt.log)
    return [grade(replay, each, rules, analyse(rules)) for each in replay.decisions]


def test_every_box_and_side_bet_is_expected_to_lose_its_edge(staff, player):
    rules = {"max_hands": 1, "charlie": 5, "side_bets": {"perfect_pairs": {}}}
    table = real_table(staff, "KS KH 9C QH QD 9D", boxes=2, **rules)
    odds = player.get(f"{table}/odds")
    player.post(f"{table}/join", buy_in=500)
    player.post(f"{table}/bet", amount=100, boxes=2, side={"perfect_pairs": 20})
    for _ in range(2):
        player.post(f"{table}/stand")
    grade_rounds()
    expected = -2 * (odds["house_edge"] + odds["side_bets"]["perfect_pairs"] / 5)
    review = player.get(f"{table}/rounds/1/review")
    assert [each["dealer_cards"] for each in review["decisions"]] == [["9C"], ["9C"]]
    for found in (review, player.get("/me/stats")):
        assert (found["net"], found["expected_net"]) == ("160.00", f"{expected:.2f}")


@pytest.mark.parametrize(("stake", "short_by"), [("1000", 0.3), ("170", 0.15), ("140", 0)])
def test_a_double_for_less_costs_what_more_the_stake_could_have_won(stake, short_by):
    felt = Felt("6S 6H 5D TH", max_hands=1, for_less=True).deal(stake=stake)
    felt.move(1, "double", "40")
    in_full = move_values(felt.state.rules, ["6S", "5D"], "6H")["double"]
    assert [(each.best, each.cost) for each in graded(felt)] == [("double", pytest.approx(in_full * short_by * 100_00))]


@pytest.mark.parametrize(("amount", "paid"), [(None, 100_00), ("30", 30_00)])
def test_insurance_is_judged_by_all_boxes_and_what_was_paid(amount, paid):
    felt = Felt("KS 9S AH QD 2D 5H", max_hands=1, boxes=2, insurance=True, for_less=True)
    felt.join(1)
    felt.bet(1, boxes=2)
    felt.move(1, "insurance", amount, take=True)
    assert [each.cost for each in graded(felt)] == [pytest.approx(paid * (1 - 3 * 94 / 307))]


def test_a_free_double_needs_no_chips():
    felt = Felt("6S 6H 5D TH", variant="freebet").deal(stake="100").moves("stand")
    assert [each.best for each in graded(felt)] == ["double"]


@pytest.mark.parametrize("is_perfect", [True, False])
@pytest.mark.parametrize(
    "house",
    [
        {"variant": "spanish21"},
        {"variant": "freebet"},
        {"variant": "exposure"},
        {"hole_card": False, "max_hands": 1, "early_surrender": "any", "for_less": True, "side_bets": "perfect_pairs"},
    ],
    ids=lambda house: house.get("variant", "blackjack"),
)
def test_luck_averages_zero_and_the_advice_makes_no_mistake(house, is_perfect):
    insures = house.get("variant") != "exposure"
    felt, chance = Felt(seed=21, boxes=3, penetration=0, insurance=insures, **house), random.Random(21)
    analysis, lucks, costs = analyse(rules := felt.state.rules), [], []
    felt.join(1, "50000")
    for _ in range(120):
        felt.log.clear()
        felt.bet(1, "10", dict.fromkeys(rules.side_bets, "1"), boxes=3)
        while (state := felt.state).in_round:
            legal = felt.actions()
            if is_perfect:
                advice = _advise(analysis, state, state.seat(1), legal)
                felt.move(1, advice.action, take=advice.take is True)
            else:
                move = chance.choice(legal)
                felt.move(1, move, "4" if rules.for_less and move in ("double", "insurance") else None, take=True)
        costs.append(sum(each.cost for each in graded(felt)))
        lucks.append(felt.state.seat(1).last_result.net - expected_net(analysis, Replay(felt.log), 1) + costs[-1])
    error = statistics.stdev(lucks) / len(lucks) ** 0.5
    assert abs(statistics.mean(lucks)) < 2.5 * error
    assert max(costs) == 0 if is_perfect else statistics.mean(costs) > 4 * error
