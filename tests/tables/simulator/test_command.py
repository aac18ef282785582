import argparse
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from blackjack_api.cli import simulate
from blackjack_api.values.refusals import StartupError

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
        ("--surrender late --no-hole-card", "--surrender: Late surrender comes after"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_flag(run, arguments, message):
    with pytest.raises(StartupError, match=f"^{message}[^\n]*$"):
        run(*arguments.split())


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
    assert narrated.out == run("--rounds", "10", "--json").out
    assert narrated.err.count("Player 1 bets 10.00.") == 10
    assert "Round 10 is settled." in narrated.err
    single = run("--verbose", "--rounds", "1").out
    assert "The dealer gets" in single
    assert "no confidence interval" in single


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_ends_every_process():
    screen, terminal = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "--rounds", "1e9", "--cores", "2"],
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
