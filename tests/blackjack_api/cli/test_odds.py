import json
import re
import subprocess
import sys

import pytest

from blackjack_api.cli import main
from tables.simulator.reading.charts import read_strategy
from tests.support.servers import BLACKJACK


@pytest.fixture
def odds(monkeypatch, capsys):
    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["blackjack", "odds", *arguments.split()])
        try:
            main()
        except SystemExit as stop:
            return f"refused: {stop} {capsys.readouterr().err}"
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(("without", "edge"), [("12xA", 1.6002), ("6x5S,6x5h 6*5D;5C --without 5x5", -3.2928)])
def test_a_part_dealt_shoe_matches_eric_farmers_analyser(odds, without, edge):
    assert json.loads(odds(f"--json --without {without}"))["house_edge"] == edge


def test_drop_in_has_no_flag_since_it_changes_no_odds(odds):
    assert "unrecognized arguments: --drop-in" in odds("--drop-in")


def test_it_prints_the_edges_and_the_charts(odds):
    flags = "--variant spanish21 --max-hands 1 --no-rescue --side-bets buster"
    brief, full = odds(flags), odds(f"{flags} --charts")
    assert ("Side bet buster: " in brief, "5 more of these" in brief, "With 2 cards" in brief) == (True, True, False)
    assert ("With 6 cards or more" in full, "After a double" in full) == (True, False)


def test_it_says_which_game_the_figures_are_for(odds):
    flags = "--variant freebet --max-hands 1 --penetration 0 --without 2xAS"
    words, answer = odds(flags).split(), json.loads(odds(f"{flags} --json"))
    assert {"freebet", "decks=6", "max_hands=1", "dealer_hits_soft_17=yes", "penetration=0.0", "2xAS"} <= set(words)
    assert (answer["variant"], answer["rules"]["max_hands"], answer["without"]) == ("freebet", 1, ["AS", "AS"])


def test_a_shoe_of_one_value_has_odds(odds):
    answer = odds("--json --decks 1 --max-hands 1 --without 4xA 4x2 4x3 4x4 4x5 4x6 4x7 4x8 4x9")
    assert json.loads(answer)["house_edge"] == 0  # every round is twenty against twenty


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("--without 7xAS", "--without: The full shoe has 6 of AS"),
        ("--variant spanish21 --without 10H", "has 0 of TH"),
        ("--without 1S", "is no card"),
        ("--decks 1 --without 4xA 4x2 4x3 4x4 4x5 4x6 4x7 4x8 4x9 4xJ", "too thin"),
        ("--variant freebet --charlie 5", "--charlie: This variant"),
        ("--penetration 0.75", "--penetration: The odds are for a shuffle before every round"),
        ("--variant pontoon", "--variant"),
        ("--hand A,2", "--hand and --against go together"),
        ("--hand A,K --against 5", "--hand: This hand has no move"),
        ("--hand 9,7 --against 5 --variant exposure", "--against: Give the cards that the dealer shows: 2"),
        ("--indices illustrious-18", "give --html FILE too"),
        ("--indices auto --html card.html", "--indices goes by a count"),
        ("--indices illustrious-18 --variant spanish21 --html card.html", "Hi-Lo has only a running count"),
        ("--indices nowhere --html card.html", "--indices: There is no file nowhere"),
        ("--max-hands 1 --html .", "--html: Cannot write .: Is a directory"),
    ],
)
def test_refusals(odds, arguments, reason):
    assert (answer := odds(arguments)).startswith("refused")
    assert reason in answer


def test_one_hand_matches_wizard_of_odds(odds):
    flags = "--hand A,2 --against A --no-hole-card --dealer-hits-soft-17 --max-hands 1"
    answer = json.loads(odds(f"{flags} --json"))
    assert (answer["action"], answer["ev"]["stand"], answer["ev"]["hit"]) == ("hit", -0.722356, -0.379910)
    assert "A 2 against A: hit" in (text := odds(flags))
    assert "stand  -0.722356" in text


def test_the_dealers_chances_match_wizard_of_odds(odds):
    assert "6  0.166948  0.106454  0.107192  0.100705  0.097878  0.420823  0.000000" in odds("--decks 1 --max-hands 1")


def test_removal_is_the_change_of_the_edge_and_skips_a_rank_that_has_run_out(odds):
    flags = "--decks 1 --max-hands 1 --without 4x8"
    answer, fewer = json.loads(odds(f"{flags} --removal --json")), json.loads(odds(f"{flags} 5 --json"))
    assert (list(answer["removal"]), answer["removal"]["8"]) == (list("A23456789T"), None)
    assert answer["removal"]["5"] == pytest.approx(answer["house_edge"] - fewer["house_edge"], abs=0.0002)
    assert answer["removal"]["5"] > 0 > answer["removal"]["A"]


@pytest.mark.parametrize("variant", ["blackjack", "spanish21", "freebet", "exposure"])
def test_simulate_reads_the_csv_back_and_further_charts_bring_a_warning(monkeypatch, capsys, tmp_path, variant):
    file = str(tmp_path / "chart.csv")
    monkeypatch.setattr(sys, "argv", ["blackjack", "odds", "--variant", variant, "--json", "--csv", file])
    main()
    printed, warning = capsys.readouterr()
    assert read_strategy(file).chart == json.loads(printed)["chart"]
    assert ("only the main chart" in warning) == (variant != "blackjack")


def test_simulate_reads_every_chart_from_the_json(odds, tmp_path):
    (file := tmp_path / "odds.json").write_text(odds("--variant freebet --max-hands 1 --decks 1 --removal --json"))
    answer = json.loads(file.read_text())
    assert read_strategy(str(file)) == (answer["chart"], answer["charts"])


def test_the_card_has_the_indices(odds, tmp_path):
    odds(f"--html {tmp_path}/card.html --indices illustrious-18")
    assert "<li>16 against T: stand at 0 or more</li>" in (tmp_path / "card.html").read_text()


def test_a_count_puts_its_own_indices_on_the_card(odds, tmp_path):
    odds(f"--html {tmp_path}/card.html --count ko --start-count -20")
    card = (tmp_path / "card.html").read_text()
    assert "Indices, by the running count from -20 (ko)" in card
    assert int(re.search(r"Insurance: take at (\d) or more", card)[1]) == pytest.approx(3, abs=1)  # KO's own number


def test_a_reader_that_closes_the_pipe_gets_no_traceback():
    with subprocess.Popen([BLACKJACK, "odds"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 1)
