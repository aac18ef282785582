import argparse
import json
import math
import os
import select
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from blackjack_api.cli import simulate
from blackjack_api.values.errors import StartupError
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse

COMMAND = [sys.executable, "-c", "from blackjack_api.cli import main; main()", "simulate"]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        simulate.add_arguments(parser)
        simulate.run(parser.parse_args(["--seed", "1", *arguments]))
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("rounds", ["1000", "1e3", "1_000", "1,000", " 1 000", "0.1E4"])
def test_rounds_are_read_as_people_write_them(run, rounds):
    assert json.loads(run("--rounds", rounds, "--json").out)["rounds"] == 1000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *[(f"--rounds {bad}", "--rounds: Give a whole") for bad in ("0", "-5", "1,5", "2.5", "1e99", "nan", "many")],
        ("--rounds 1.000", "--rounds: The point in 1.000 is ambiguous"),
        ("--seed x", "--seed: Give a whole"),
        ("--players 0", "--players: Give a whole number from 1 to 50"),
        ("--players 30 --decks 1", "--players: A deal to 30 seats takes 62 cards"),
        ("--blackjack-pays 7:5", "--blackjack-pays: Choose one of: 3:2"),
        ("--rescue", "--rescue is no rule of blackjack"),
        ("--variant freebet --charlie 5", "--charlie: This variant does not let"),
        ("--strategy basik", "--strategy: basik: There is no such file"),
        ("--strategy basic,dealer --players 1", "--strategy: 2 strategies need as many players"),
        ("--count hilow", "--count: Choose one of: hi-lo"),
        ("--count -1,.3,1,1,1.5,1,.5,0,-.5,-1", '--count: ".3", the tag of 2: Give a whole number or a half'),
        ("--count 1,1,1,1,1,1,1,1,1,1", "--count: The tags are all alike"),
        ("--best-ramp 8", "--best-ramp goes by a count"),
        ("--count zen --best-ramp 8 --ramp 1:2", "--best-ramp finds the ramp, so leave out --ramp"),
        ("--trip 0", "--trip: Give a whole"),
        ("--unit free", "--unit: Give a number"),
        ("--ramp 1:2", "--ramp goes by a count"),
        ("--count ko --ramp -1:2,4", '--ramp: "4": Write each step as COUNT:UNITS'),
        ("--count ko --ramp 1:2,1:4", '--ramp: "1:4": The count 1 has a step already'),
        ("--count zen --indices none.txt", "--indices: There is no file none.txt"),
        ("--count zen --indices illustrious-18", "--indices: These are for --count hi-lo"),
        ("--count hi-lo --variant spanish21 --indices illustrious-18", "--indices: These are for Hi-Lo's true count"),
        ("--count zen --start-count -4", "--start-count is for an unbalanced count"),
        ("--side-stake 0.5", "--side-stake needs a side bet"),
        ("--bankroll 0", "--bankroll: Give a whole"),
        ("--plot plot.png", "--plot: The plot is an SVG"),
        ("--plot no/folder/plot.svg", "--plot: no/folder/plot.svg cannot be written"),
        ("--surrender late --no-hole-card", "--surrender: Late surrender comes after"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_flag(run, arguments, message):
    with pytest.raises(StartupError, match=f"^{message}[^\n]*$"):
        run(*arguments.split())


def test_drop_in_has_no_flag_since_it_changes_no_result(run, capsys):
    with pytest.raises(SystemExit):
        run("--rounds", "10", "--drop-in")
    assert "unrecognized arguments: --drop-in" in capsys.readouterr().err


def test_rules_reach_the_table_and_the_figures_add_up(run):
    arguments = ["--rounds", "500", "--players", "3", "--blackjack-pays", "6:5", "--dealer-hits-soft-17"]
    result = json.loads(run(*arguments, "--json").out)
    assert result["calculated_house_edge"] == pytest.approx(1.9751, abs=0.005)
    assert {1.2, 1.5} & {each["net"] for each in result["outcomes"]} == {1.2}
    won = sum(each["net"] for each in result["players"])
    assert won == pytest.approx(sum(each["net"] * each["hands"] for each in result["outcomes"]))
    assert result["house_edge"] == pytest.approx(-100 * won / 1500)
    low, high = result["confidence_interval"]
    assert high - low == pytest.approx(2 * 1.96 * result["standard_error"], rel=1e-4)
    text = run(*arguments)
    assert f"{result['house_edge']:.3f}%  (95% confidence: {low:.3f}% to {high:.3f}%)" in text.out
    assert text.err == ""


def test_narration_changes_no_result_and_keeps_out_of_the_json(run):
    narrated = run("--verbose", "--json")
    untimed = {"hands_per_second": None}
    assert json.loads(narrated.out) | untimed == json.loads(run("--rounds", "10", "--json").out) | untimed
    assert narrated.err.count("Player 1 bets 10.00.") == 10
    assert "Round 10 is settled." in narrated.err
    single = run("--verbose", "--rounds", "1").out
    assert "The dealer gets" in single
    assert "no confidence interval" in single


def test_the_engine_gives_a_seeds_released_result(run, tmp_path):
    chart = analyse(BlackjackRules(decks=1, hole_card=False, charlie=5)).chart
    (file := tmp_path / "chart.json").write_text(json.dumps(chart))
    rules = f"--decks 1 --players 5 --penetration 0.9 --no-hole-card --charlie 5 --strategy {file}"
    result = json.loads(run(*f"--engine --json --cores 1 --rounds 2500 {rules}".split()).out)
    assert (result["house_edge"], result["standard_error"], result["standard_deviation"]) == (
        -2.152,
        1.578792130787614,
        1.1352783313355364,
    )


def test_without_numba_the_engine_plays_and_says_how_to_get_it(run, monkeypatch):
    by_the_engine = json.loads(run("--rounds", "300", "--json", "--engine").out)
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.delitem(sys.modules, "tables.simulator.fast_table", raising=False)
    monkeypatch.delitem(sys.modules, "tables.simulator.compiled", raising=False)
    monkeypatch.delattr("tables.simulator.compiled", raising=False)
    text = run("--rounds", "300", "--json")
    assert "blackjack-api[fast]" in text.err
    assert json.loads(text.out)["outcomes"] == by_the_engine["outcomes"]


def test_a_ramp_wins_what_a_separate_simulator_found(run):
    arguments = "--rounds 1e7 --count -1,1,1,1,1,1,0,0,0,-1 --ramp 1:2,2:4,3:8,4:12 --bankroll 500 --json"
    result = json.loads(run(*arguments.split()).out)
    by_count = {each["true_count"]: each for each in result["by_true_count"]}
    for count, edge in {-2: -1.08, 0: -0.18, 2: 0.86, 4: 1.71}.items():
        assert by_count[count]["player_edge"] == pytest.approx(edge, abs=3 * by_count[count]["player_edge_error"])
    assert by_count[0]["share"] == pytest.approx(0.266, abs=0.002)
    assert result["win_per_100"] == pytest.approx(1.24, abs=3 * result["win_per_100_error"])
    assert result["win_per_100_error"] == pytest.approx(380 / 1e7**0.5, rel=0.01)
    assert result["standard_deviation"] == pytest.approx(3.80, abs=0.02)
    mean, variance = result["win_per_100"] / 100, result["standard_deviation"] ** 2
    assert result["n0"] == pytest.approx(variance / mean**2) == 1e6 / result["score"]
    assert result["risk_of_ruin"] == pytest.approx(math.exp(-1000 * mean / variance))
    error = result["win_per_100_error"] / 100
    assert result["score_error"] == pytest.approx(1e6 * ((mean + error) ** 2 - (mean - error) ** 2) / variance / 2)
    assert result["n0_error"] / result["n0"] == pytest.approx(2 * error / mean)
    low, high = (math.exp(-1000 * (mean + errors * error) / variance) for errors in (1.96, -1.96))
    assert result["risk_of_ruin_interval"] == pytest.approx([low, high], rel=1e-4)
    assert result["risk_of_ruin_error"] == pytest.approx((high - low) / 2 / 1.96, rel=0.01)


@pytest.mark.parametrize("arguments", ["--rounds 1000 --seed 2", "--rounds 1000 --seed 1", "--rounds 3 --players 50"])
def test_a_result_that_could_be_luck_gets_no_score_and_no_risk_of_ruin(run, arguments):
    result = json.loads(run(*arguments.split(), "--json").out)
    assert [result[name] for name in ("score", "score_error", "n0", "n0_error", "risk_of_ruin")] == [None] * 5
    assert "Too few rounds to tell a win from a loss" in run(*arguments.split()).out


def test_basic_plays_by_all_the_charts_under_charlie(run):
    result = json.loads(run("--charlie", "5", "--penetration", "0", "--rounds", "10", "--json").out)
    assert result["strategy_house_edge"] == pytest.approx(result["calculated_house_edge"], abs=0.01)


@pytest.mark.parametrize(
    ("variant", "kind", "other"), [("blackjack", "true", "running"), ("spanish21", "running", "true")]
)
def test_the_count_is_called_what_it_is_and_its_tags_are_shown_by_card(run, variant, kind, other):
    arguments = ["--variant", variant, "--max-hands", "1", "--count", "1,1,1,1,1,0,0,0,-1,-1", "--rounds", "300"]
    result, text = json.loads(run(*arguments, "--json").out), run(*arguments).out
    assert (result["count"]["kind"], result["count"]["tags"]["A"], result[f"by_{other}_count"]) == (kind, 1, [])
    assert 0 in [each[f"{kind}_count"] for each in result[f"by_{kind}_count"]]
    assert "A:+1  2:+1  3:+1  4:+1  5:+1  6:0  7:0  8:0  9:-1  T:-1" in text
    assert (f"{kind} count" in text.lower(), f"{other} count" in text.lower()) == (True, False)


@pytest.mark.parametrize(
    ("agreeing", "departing", "flags"),
    [
        ("12,4,stand,>=0", "12,4,hit,<0", ""),
        ("12,4,stand,>=0", "12,4,hit,<0", "--engine"),
        ("15,T,surrender,>=0", "15,T,hit,<0", "--surrender late"),
        ("11,T,double,>=0", "11,T,hit,<0", ""),
        ("16,T,hit,<0", "16,T,stand,>=0", ""),
        ("10,T,hit,<1", "10,T,double,>=1", ""),
        ("TT,6,stand,<1", "TT,6,split,>=1", ""),
    ],
)
def test_an_index_for_the_charts_own_move_means_the_next_best_on_its_other_side(
    run, tmp_path, agreeing, departing, flags
):
    def outcomes(line):
        (file := tmp_path / "plays.csv").write_text(line)
        arguments = f"--count hi-lo --rounds 5000 --cores 1 --json {flags}".split()
        return json.loads(run(*arguments, *["--indices", str(file)] * bool(line)).out)["outcomes"]

    assert outcomes(agreeing) == outcomes(departing) != outcomes("")


def test_strategies_go_to_the_seats_in_order_with_their_costs(run):
    result = json.loads(run("--strategy", "basic,dealer,never-bust", "--players", "4", "--json", "--rounds", "1e5").out)
    assert [each["strategy"] for each in result["players"]] == ["basic", "dealer", "never-bust", "basic"]
    assert [each["cost_against_basic"] for each in result["players"]] == pytest.approx([0, 5.27, 3.53, 0], abs=0.01)
    for each in result["players"]:
        assert each["house_edge"] == pytest.approx(each["strategy_house_edge"], abs=3 * each["win_per_100_error"])
    assert (result["risk_of_ruin"], result["n0"], result["score"]) == (1, None, None)


def test_boxes_side_bets_and_sitting_out_add_up_and_are_drawn(run, tmp_path):
    arguments = "--rounds 1e5 --boxes 2 --side-bets perfect_pairs --side-stake .5 --side-from 2 --count zen --wong 1"
    result = json.loads(run(*arguments.split(), "--json").out)
    (side_bet,), (player,) = result["side_bets"], result["players"]
    for least, bets in (1, result["hands"]), (2, side_bet["bets"]):
        assert bets == round(2e5 * sum(e["share"] for e in result["by_true_count"] if e["true_count"] >= least))
    assert side_bet["house_edge"] == pytest.approx(-200 * side_bet["net"] / side_bet["bets"])
    assert player["net"] == pytest.approx(sum(each["net"] * each["hands"] for each in result["outcomes"]))
    assert result["win_per_100"] == pytest.approx((player["net"] + side_bet["net"]) / 1000)
    text = run(*arguments.split(), "--plot", str(tmp_path / "plot.svg")).out
    assert f"Win per 100 rounds  {result['win_per_100']:+.3f} units" in text
    assert "█|" in text
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall("{*}g")) == 2


def test_players_who_never_bet_get_no_edge(run, tmp_path):
    arguments = ["--rounds", "1", "--count", "ko", "--wong", "5", "--plot", str(tmp_path / "plot.svg")]
    result = json.loads(run(*arguments, "--json").out)
    assert (result["hands"], result["house_edge"], result["win_per_100"]) == (0, None, 0)
    assert result["risk_of_ruin"] is None
    assert "sat out every round" in run(*arguments).out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("flags", [[], ["--engine"]])
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_every_process(flags):
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "--rounds", "1e9", "--cores", "2", "--max-hands", "1", *flags],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm", "DATABASE_URL": "not a database"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as process:
        try:
            shown = b""
            while shown.count(b"Playing 1,000,000,000 rounds") < 5:
                assert select.select([screen], [], [], 60)[0], shown
                shown += os.read(screen, 65536)
            os.killpg(process.pid, signal.SIGINT)
            # Workers hold the pipe too, so it closes only when the last of them is gone.
            assert process.communicate(timeout=60)[0] == b""
            while select.select([screen], [], [], 0)[0]:
                shown += os.read(screen, 65536)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert process.returncode == 130
    assert b"Traceback" not in shown
