import statistics
from collections import Counter

import pytest

from tables.engine import commands, legality
from tables.engine.cards import DECK
from tables.engine.variant import Move
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse
from tables.odds.strategy import choose
from tables.simulator.plan import BET
from tables.simulator.runner import Simulation, simulate
from tables.simulator.shoes import SeededShoes
from tables.simulator.table import ChartTable
from tables.simulator.tally import Tally


@pytest.fixture(scope="module")
def chart():
    return analyse(BlackjackRules()).chart


def test_the_edge_agrees_with_the_calculator_and_tells_payouts_apart():
    rules = BlackjackRules(seats=1, penetration=0)
    exact, even_money = analyse(rules), analyse(BlackjackRules(blackjack_pays="1:1"))
    tally = simulate(Simulation(rules, exact.chart, 100_000, seed=1), cores=1)
    assert abs(tally.house_edge - exact.house_edge) < 3 * tally.standard_error
    assert abs(tally.house_edge - even_money.house_edge) > 3 * tally.standard_error


def test_the_result_depends_on_the_seed_and_not_on_the_cores(chart):
    rules, progress = BlackjackRules(seats=7), []
    alone = simulate(Simulation(rules, chart, 3000, seed=1), cores=1)
    assert simulate(Simulation(rules, chart, 3000, seed=1), cores=2, on_progress=progress.append) == alone
    assert progress == [1428, 2856, 3000]
    assert alone.outcomes.total() == 21_000
    batches = [
        Simulation(rules, chart, start + 50, seed).play_batch(start) for seed, start in [(1, 0), (2, 0), (1, 1428)]
    ]
    assert len({tuple(batch.nets) for batch in batches}) == 3


@pytest.mark.parametrize(
    "changes",
    [
        {"insurance": True, "surrender": "late", "resplit_aces": True, "face_down": True},
        {"hole_card": False, "double_on": "10-11", "max_hands": 2, "charlie": 5, "decks": 1, "penetration": 0.9},
    ],
)
def test_rounds_end_as_they_do_through_the_commands_of_a_real_table(chart, changes):
    rules = BlackjackRules(seats=5, **changes)
    table, game = ChartTable(rules, chart, "seed"), ChartTable(rules, chart, "seed", recording=True).game
    state, game.now = game.state, 1_800_000_000_000  # a real table's clock does not stand at 0
    for _ in range(300):
        for seat in state.seats:
            commands.bet(game, seat.player, BET)
        while state.in_round:
            seat = state.seat(state.awaited[0])
            legal = legality.legal_actions(game.variant, state, seat)
            cards, up_card = seat.hands[state.hand_index].cards, state.dealer_hand.cards[0]
            action = "insurance" if "insurance" in legal else choose(chart, cards, up_card, legal)
            commands.play(game, seat.player, Move(action))
        assert table.play_round() == [seat.last_result.net for seat in state.seats]


@pytest.mark.parametrize("rules", [BlackjackRules(seats=1, decks=3, penetration=0), BlackjackRules(decks=3)])
def test_shoes_hold_every_card_and_favour_none(rules):
    shoes, firsts, repeats, last = SeededShoes(rules, "seed"), Counter(), 0, None
    for number in range(5200):
        shoes.shuffle(number, 3, "", DECK)
        first = shoes.cards(number, "")[0]
        firsts[first] += 1
        repeats, last = repeats + (first == last), first
    assert sum((firsts[card] - 100) ** 2 / 100 for card in DECK) < 88  # chi-square, 51 degrees, one in 1000
    assert 70 < repeats < 130
    cards = shoes.cards(number, "")
    assert cards[0] == last
    assert Counter(cards[position] for position in range(156)) == Counter(DECK * 3)


def test_the_standard_error_is_over_rounds():
    rounds = [[BET, BET], [-BET, -BET], [-2 * BET, 0], [BET * 3 // 2, -BET]]
    tally = Tally.of(rounds[:1])
    assert tally.standard_error is None
    tally.add(Tally.of(rounds[1:]))
    assert tally.house_edge == 18.75
    assert tally.standard_error == pytest.approx(statistics.stdev([100, -100, -100, 25]) / 2)
    assert tally.standard_deviation == pytest.approx(statistics.pstdev([1, 1, -1, -1, -2, 0, 1.5, -1]))
