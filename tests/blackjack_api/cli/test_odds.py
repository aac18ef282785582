import json
import sys

import pytest

from blackjack_api.cli import main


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
    ],
)
def test_refusals(odds, arguments, reason):
    assert (answer := odds(arguments)).startswith("refused")
    assert reason in answer
