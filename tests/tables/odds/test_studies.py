import pytest

from blackjack_api.values.errors import ServiceError
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.spanish21 import Spanish21Rules
from tables.odds.analysis import analyse, insurance_value, move_values
from tables.odds.shoes import with_suits
from tables.odds.strategy import Strategy
from tables.odds.studies import starting_hands

ONE_DECK = BlackjackRules(decks=1, max_hands=1)


def test_cards_are_written_alike_everywhere():
    assert analyse(ONE_DECK, "4xA 10s") is analyse(ONE_DECK, ["TS", "AS", "AH", "AD", "AC"])
    assert move_values(ONE_DECK, "10,6", 10) == move_values(ONE_DECK, ["10S", "6h"], "KH")
    assert insurance_value(ONE_DECK, ["10S", "10"]) == pytest.approx(1.5 * 14 / 49 - 0.5)
    assert Strategy(analyse(ONE_DECK).chart).choose(["10S", "3"], "5", ["hit", "stand"]) == "stand"


def test_a_bare_ten_takes_a_face_once_the_tens_are_gone():
    assert sorted(with_suits(ONE_DECK, [*"TTTTT", *"KKKK", "TS"])) == [
        *("JS", "KC", "KD", "KH", "KS", "QS", "TC", "TD", "TH", "TS")
    ]
    assert with_suits(Spanish21Rules(), ["T"]) == ["KS"]


def test_bare_ranks_are_worth_the_average_over_their_suits():
    rules = Spanish21Rules(max_hands=1)
    hits = [move_values(rules, [f"6{first}", f"7{second}"], "4")["hit"] for first in "SHDC" for second in "SHDC"]
    assert move_values(rules, "6,7", "4")["hit"] == pytest.approx(sum(hits) / 16)
    assert max(hits) > min(hits)


def test_a_hand_must_be_in_a_part_dealt_shoe():
    with pytest.raises(ServiceError, match="cards: The full shoe has 1 of A"):
        move_values(ONE_DECK, "A,2", "5", without="4xA")


@pytest.mark.parametrize("variant_rules", [ONE_DECK, Spanish21Rules(max_hands=1)])
def test_the_dealers_chances_include_naturals_before_any_peek(variant_rules):
    dealer, deck = analyse(variant_rules).dealer, variant_rules.deck()
    tens = sum(card[0] in "TJQK" for card in deck) * variant_rules.decks
    assert dealer["A"]["natural"] == pytest.approx(tens / (len(deck) * variant_rules.decks - 1))
    assert (dealer["9"]["natural"], dealer["A"]["21"] < dealer["A"]["20"]) == (0, True)


def test_the_starting_hands_are_those_that_the_shoe_can_deal_and_that_have_a_choice():
    assert len(starting_hands(ONE_DECK)) == 54 * 10
    rows = {(row["hand"], row["dealer"]): row for row in starting_hands(ONE_DECK, "4xA 10s")}
    assert len(rows) == 45 * 9
    values = move_values(ONE_DECK, "5,6", "6", without="4xA 10s")
    assert rows["5,6", "6"] == {"hand": "5,6", "dealer": "6", "best": "double", **values}
