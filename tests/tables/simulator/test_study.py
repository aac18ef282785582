import argparse
import json
from itertools import combinations_with_replacement

import numpy as np
import pytest

from blackjack_api.cli import simulate as command
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.spanish21 import Spanish21
from tables.simulator import simulate
from tables.simulator.display import print_summary
from tables.simulator.plan import ANY_COUNT, BET, Plan
from tables.simulator.ramps import best_ramp
from tables.simulator.study import SIMULATE_OPTIONS
from tables.simulator.tally import Sample
from tables.simulator.trips import Trip

UNTIMED = {"hands_per_second": 0}
COUNTER = {"seed": 1, "count": "hi-lo", "ramp": "1:2,2:4,3:8,4:12"}


def test_python_gets_what_the_command_prints(capsys):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    assert vars(parser.parse_args([])).keys() == {*SIMULATE_OPTIONS, "variant", "json"}
    flags = "--json --seed 1 --rounds 1e4 --decks 2 --count zen --ramp 1:2,3:4 --side-bets buster --trip 10 --unit 5"
    command.run(parser.parse_args(flags.split()))
    printed = json.loads(capsys.readouterr().out) | UNTIMED
    options = {"seed": 1, "rounds": 1e4, "ramp": {1: 2, 3: 4}, "trip": np.int64(10), "unit": 5}
    options["count"] = [-1, 1, 1, 2, 2, 2, 1, 0, 0, -2]
    rules = {"decks": 2, "side_bets": "buster"}
    for result in (
        simulate(rules, **options),
        simulate(BlackjackRules(**rules), **options),
        simulate(**rules, **options),
    ):
        assert result | UNTIMED == printed


def test_a_rules_object_names_its_variant():
    assert simulate(Spanish21.rules_type(max_hands=1), rounds=10)["variant"] == "spanish21"


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (None, {"round": 5}, "round: .*rounds"),
        (None, {"rounds": 2.5}, "rounds: Give a whole number"),
        (None, {"best_ramp": 8}, "best_ramp goes by a count"),
        ({"decks": 0}, {}, "decks: Give a whole number"),
        ({"dekcs": 2}, {}, "dekcs: .*decks"),
        ("spanish21", {}, "rules: Give a dict"),
        (BlackjackRules(), {"variant": "freebet"}, "rules: Give a dict, or the rules of freebet"),
        (None, {"variant": "pontoon"}, "variant: Choose one of"),
    ],
)
def test_a_bad_option_is_a_value_error_that_names_its_keyword(rules, options, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        simulate(rules, **options)


@pytest.mark.parametrize(("spread", "plays_from"), [(1, ANY_COUNT), (4, ANY_COUNT), (8, ANY_COUNT), (8, 1)])
def test_no_other_ramp_scores_higher(spread, plays_from):
    rounds = dict(zip(range(-2, 6), (20, 20, 30, 12, 8, 5, 3, 2), strict=True))
    edges = {count: 0.005 * count - 0.002 for count in rounds}
    by_count = {c: Sample(n * 1000, round(n * 1000 * edges[c] * BET), n * 1300 * BET**2) for c, n in rounds.items()}

    def score(bets):
        played = [(rounds[c], bet, edges[c]) for c, bet in zip(rounds, bets, strict=True) if c >= plays_from]
        return sum(n * bet * edge for n, bet, edge in played) / sum(n * bet**2 for n, bet, _ in played) ** 0.5

    plan = Plan(ramp=best_ramp(by_count, spread, plays_from))
    highest = max(map(score, combinations_with_replacement(range(1, spread + 1), len(rounds))))
    assert score([plan.units_at(count) for count in rounds]) == pytest.approx(highest, rel=1e-3)


def test_the_best_ramp_is_played_on_the_seeds_shoes_and_can_be_given_back():
    found = simulate(seed=1, count="hi-lo", best_ramp=12)
    units = [each["units"] for each in found["by_true_count"]]
    assert (units == sorted(units), units[0], units[-1], found["ramp"][:2]) == (True, 1, 12, "1:")
    assert simulate(seed=1, count="hi-lo", ramp=found["ramp"]) | UNTIMED == found | UNTIMED


def test_one_round_on_the_engine_still_gives_a_ramp():
    assert simulate(seed=1, count="hi-lo", best_ramp=12, rounds=1, engine=True)["ramp"]


def test_a_ruined_trip_does_not_end_ahead():
    wins = BET * np.array([[-2, 5, 0, -1, 3, 0, 1, -1, 0, 9]], float)
    assert Trip(3, bankroll=2).outcomes(wins) == (3, 1, 1)


@pytest.mark.parametrize(("rounds", "bankroll"), [(1000, 100), (4000, 400)])
def test_the_formula_agrees_with_played_trips(rounds, bankroll):
    result = simulate(**COUNTER, rounds=2e7, trip=rounds, bankroll=bankroll)
    risk, ahead = Trip(rounds, bankroll).by_formula(result["win_per_100"] / 100, result["round_standard_deviation"])
    assert result["trip"] == pytest.approx({"rounds": rounds, "risk_of_ruin": risk, "ahead": ahead}, abs=0.03)
    assert result["trip"]["risk_of_ruin"] < result["risk_of_ruin"] - 0.2


def test_an_endless_trip_has_the_risk_of_a_lifetime():
    winner = simulate(**COUNTER, rounds=1e7, trip=1e11, bankroll=500)
    assert winner["trip"]["risk_of_ruin"] == pytest.approx(winner["risk_of_ruin"], abs=0.01)
    assert winner["trip"]["ahead"] == pytest.approx(1 - winner["trip"]["risk_of_ruin"])
    loser = simulate(seed=1, strategy="dealer", rounds=1e5, trip=1e11, bankroll=1e9)
    assert loser["trip"] == {"rounds": 10**11, "risk_of_ruin": 1, "ahead": 0}


def test_money_and_hours_scale_the_units_and_the_text_says_which_risk_is_which(capsys):
    result = simulate(**COUNTER, rounds=1e7, bankroll=100, trip=1000, unit="12.50", rounds_per_hour=400)
    money = result["money"]
    assert money["win_per_hour"] == pytest.approx(50 * result["win_per_100"])
    assert money["standard_deviation_per_hour"] == pytest.approx(250 * result["round_standard_deviation"])
    assert (money["bankroll"], money["trip_hours"], money["n0_hours"]) == (1250, 2.5, pytest.approx(result["n0"] / 400))
    print_summary(result)
    text = capsys.readouterr().out
    assert f"{result['risk_of_ruin']:.2%} in a lifetime, with 100 units" in text
    assert f"A trip of 1,000 rounds, with 100 units\nRisk of ruin        {result['trip']['risk_of_ruin']:.1%}" in text
    assert f"Win per hour        {money['win_per_hour']:+,.2f}" in text
