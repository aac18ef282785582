import pytest

from tables.engine.cards import DECK
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse
from tables.simulator.counts import COUNTS, is_balanced
from tables.simulator.plan import BET, INSURANCE_ROW, IndexPlay, Plan, move_at
from tables.simulator.reading.indices import read_indices
from tables.simulator.shoes import SeededShoes
from tables.simulator.strategies import basic
from tables.simulator.table import ChartTable


class Stacked:
    def __init__(self, ranks):
        self.cards = [rank + "S" for rank in ranks.ljust(52, "8")]

    def shuffled(self):
        return self.cards


def play(ranks, plan, rounds=1, **given):
    rules = BlackjackRules(**{"seats": 1, "decks": 1} | given)
    table = ChartTable(
        rules, analyse(BlackjackRules()).chart, "", plan=plan, shoes=SeededShoes(rules, "", Stacked(ranks))
    )
    return [table.play_round() for _ in range(rounds)], table.counts


def test_only_ko_is_unbalanced():
    assert [name for name, tags in COUNTS.items() if not is_balanced(tags, DECK)] == ["ko"]


@pytest.mark.parametrize(("name", "start", "counts"), [("hi-lo", 0, [0, -4]), ("ko", -4, [-4, -7])])
def test_a_burnt_card_is_not_counted_and_a_true_count_is_rounded_down(name, start, counts):
    assert play("5" + "KKK9", Plan(tags=COUNTS[name], start_count=start), 2, burn=1)[1] == counts


def test_the_ramp_sets_the_bet():
    plan = Plan(tags=COUNTS["hi-lo"], ramp=((-5, 3), (0, 2)), plays_from=-7)
    assert play("KKK9" * 2, plan, 2)[0] == [[2 * BET], [3 * BET]]
    assert [plan.units_at(count) for count in (-8, -7, -6, -5, 9)] == [0, 1, 1, 3, 2]


@pytest.mark.parametrize(("face_down", "second_seat"), [(False, 0), (True, -BET)])
def test_insurance_goes_by_the_cards_that_a_seat_sees(face_down, second_seat):
    """The first seat's 5 and 6 and the ace make +1; the hole card would take that away."""
    plan = Plan(tags=COUNTS["hi-lo"], indices=(read_indices("illustrious-18")[0]._replace(threshold=1),))
    assert play("58A68K", plan, seats=2, insurance=True, face_down=face_down)[0] == [[0, second_seat]]


@pytest.mark.parametrize(("threshold", "net"), [(3, 0), (4, -BET)])
def test_a_true_count_divides_by_all_the_cards_that_a_seat_has_not_seen(threshold, net):
    """Each seat sees two fives and the ace, +3 by Zen, and 49 cards are unseen although only 31 are left to deal."""
    plan = Plan(tags=COUNTS["zen"], indices=(IndexPlay(INSURANCE_ROW, "A", "take", threshold),))
    deal = "22222" + "5" * 7 + "A" + "5" * 7 + "K"
    assert play(deal, plan, seats=7, insurance=True, face_down=True, burn=5)[0] == [[net] * 7]


@pytest.mark.parametrize(
    ("cards", "up_card", "by_chart", "count", "move"),
    [
        ("KS 6S", "QS", "hit", 0, "stand"),
        ("KS 6S", "QS", "hit", -1, "hit"),
        ("KS 6S", "QS", "surrender", 0, "surrender"),
        ("8S 8H", "QS", "split", 0, "split"),
        ("AS 5S", "QS", "hit", 0, "hit"),
        ("5S 5H", "QS", "hit", 4, "double"),
        ("KS QS", "6S", "stand", 4, "split"),
        ("KS 2S", "4S", "stand", -1, "hit"),
    ],
)
def test_the_illustrious_18(cards, up_card, by_chart, count, move):
    plan, legal = Plan(indices=read_indices("illustrious-18")), {"hit", "stand", "double", "split", "surrender"}
    assert len(plan.indices) == 18
    plays = plan.departures(by_chart, cards.split(), [up_card], legal, basic(BlackjackRules()))
    assert move_at(count, plays, by_chart) == move
