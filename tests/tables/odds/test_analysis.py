import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tables.engine.cards import VALUE
from tables.engine.management import opening_rules
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.lobby.services.opening import PRESETS
from tables.odds.analysis import analyse, move_values
from tables.odds.lookup import analysis_of, has_odds
from tables.odds.strategy import choose
from tests.support.servers import ROOT
from tests.tables.odds.recursion import Recursion, plus
from tests.tables.odds.reference import EDGES

EUROPEAN = BlackjackRules(decks=1, hole_card=False, charlie=5, dealer_hits_soft_17=True, max_hands=1)
PEEKING = BlackjackRules(decks=100, charlie=6, max_hands=1)


@pytest.mark.parametrize("name", EDGES)
def test_the_edge_matches_the_reference(name):
    rules, edge = EDGES[name]
    assert analyse(rules).house_edge == pytest.approx(edge, abs=0.0001)


@pytest.mark.parametrize("rules", [EUROPEAN, PEEKING], ids=["no hole card", "peek"])
@pytest.mark.parametrize(("hand", "up"), [("5S 6S", "AH"), ("AS 7S", "KH"), ("2S 3S 4S 7S", "TH"), ("TS 2S", "6H")])
def test_values_match_plain_recursion(rules, hand, up):
    plain, held = Recursion(rules, VALUE[up]), tuple(VALUE[card] for card in hand.split())
    moves = ["stand", "hit", "double"] if len(held) == 2 else ["stand", "hit"]
    assert move_values(rules, hand.split(), up) == pytest.approx({move: getattr(plain, move)(held) for move in moves})


@pytest.mark.parametrize("more", [{"decks": 1, "max_hands": 8}, {"decks": 2, "max_hands": 3, "hole_card": False}])
def test_resplit_aces_match_dealing_out_every_hand(more):
    rules = BlackjackRules(resplit_aces=True, **more)
    assert move_values(rules, ["AS", "AH"], "TH")["split"] == pytest.approx(Recursion(rules, 10).split_aces())


def test_split_aces_that_play_on_are_close_to_the_best_play():
    rules = BlackjackRules(decks=8, hit_split_aces=True, max_hands=2)
    plain, other = Recursion(rules, 10), (1,)
    hands = [(plus((1,), card), chance) for card, chance in plain.draws((1, 1))]
    best = 2 * sum(chance * max(plain.best(hand, other), plain.double(hand, other)) for hand, chance in hands)
    assert best - 0.0001 < move_values(rules, ["AS", "AH"], "TH")["split"] < best + 1e-9


def test_splitting_by_rank_takes_unlike_tens_out():
    by_rank, by_value = BlackjackRules(decks=6, split_by="rank"), BlackjackRules(decks=6)
    assert "split" not in move_values(by_rank, ["KS", "TS"], "6H")
    assert move_values(by_rank, ["KS", "KH"], "6H") == pytest.approx(move_values(by_value, ["KS", "TS"], "6H"))


@pytest.mark.parametrize("rules", [BlackjackRules(decks=1), BlackjackRules(decks=100, charlie=5, max_hands=2)])
def test_tens_are_never_split_so_split_by_leaves_the_edge_alone(rules):
    assert set(analyse(rules).chart["pairs"]["T"].values()) == {"S"}


def test_a_split_hand_has_only_the_moves_left_to_it():
    rules = BlackjackRules(decks=6, resplit_aces=True)
    assert set(move_values(rules, ["AS", "AH"], "6H", split_hands=3)) == {"stand", "split"}
    assert set(move_values(rules, ["8S", "8H"], "6H", split_hands=4)) == {"stand", "hit", "double"}
    first, last = (move_values(rules, ["8S", "8H"], "6H", split_hands=hands)["split"] for hands in (1, 3))
    assert first > last


@pytest.mark.parametrize("hand", ["AS", "AS KS", "KS QS JS", "2S 2H 2D 2C 3S"])
def test_a_finished_hand_is_refused(hand):
    with pytest.raises(ValueError, match="no move to make"):
        move_values(EUROPEAN, hand.split(), "6H")


def test_the_chart_is_the_published_basic_strategy():
    chart = analyse(EDGES["6 decks, late surrender"][0]).chart
    rows = {("hard", "12"): "HHSSSHHHHH", ("hard", "16"): "SSSSSHHRRR", ("soft", "18"): "SDDDDSSHHH"}
    for (kind, row), moves in (rows | {("pairs", "9"): "PPPPPSPPSS", ("pairs", "4"): "HHHPPHHHHH"}).items():
        assert "".join(cell[0] for cell in chart[kind][row].values()) == moves
    assert choose(chart, ["AS", "3S", "4S"], "4H", ["hit", "stand"]) == "stand"


def test_threads_and_like_tables_share_one_analysis():
    tables = [BlackjackRules(decks=37, max_hands=1, seats=seats) for seats in range(1, 5)]
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(analysis_of, tables))) == 1


def test_no_seeded_table_favours_the_player():
    seeded = [opening_rules(VARIANTS[preset.variant], preset.rules) for preset in PRESETS.values()]
    assert min(analyse(rules).house_edge for rules in seeded if has_odds(rules)) > 0


def test_a_command_that_needs_no_odds_does_not_load_numpy():
    code = "import sys, django; django.setup(); import blackjack_api.urls; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
