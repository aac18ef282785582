"""The edges of side bets, against published figures and against dealing out every order of a small shoe."""

import random
from collections import Counter
from itertools import permutations

import pytest

from blackjack_api.values.errors import ServiceError
from tables.engine.cards import DECK, VALUE, count
from tables.engine.rules import change_rules
from tables.engine.side_bets.catalog import SIDE_BETS, WHOLE_HAND
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.spanish21 import Spanish21Rules
from tables.odds.side_bets import insurance_edge, side_bet_edges


def offering(side_bets=tuple(SIDE_BETS), of=BlackjackRules, **rules):
    return change_rules(of(), {"side_bets": ",".join(side_bets), **rules})


def all_but(rules, cards):
    return list((Counter(rules.deck() * rules.decks) - Counter(cards)).elements())


@pytest.mark.parametrize(
    ("decks", "edges", "buster_if_hitting"),
    [
        (2, (22.330, 11.167, 30.045, 8.477), 6.510),
        (6, (6.109, 4.621, 24.709, 8.246), 6.214),
        (8, (4.096, 3.704, 24.046, 8.215), 6.175),
    ],
)
def test_the_usual_pay_tables(decks, edges, buster_if_hitting):
    assert side_bet_edges(offering(decks=decks)) == pytest.approx(dict(zip(SIDE_BETS, edges, strict=True)), abs=5e-4)
    hitting = offering(["buster"], decks=decks, dealer_hits_soft_17=True)
    assert side_bet_edges(hitting) == {"buster": pytest.approx(buster_if_hitting, abs=5e-4)}


@pytest.mark.parametrize("decks", [1, 100])
@pytest.mark.parametrize(("of", "size"), [(BlackjackRules, 52), (Spanish21Rules, 48)])
def test_any_deck_and_pay_table(of, size, decks):
    returned = (41 * (decks - 1) + 13 * decks + 7 * 2 * decks) / (size * decks - 1)
    edges = side_bet_edges(offering(["perfect_pairs.perfect=40"], of, decks=decks))
    assert edges == {"perfect_pairs": pytest.approx(100 * (1 - returned))}


def test_a_part_dealt_shoe_agrees_with_every_order_of_its_cards():
    rules, cards, nets = offering(decks=3), ["QH", "QH", "QH", "AH", "KH", "9S", "6D"], Counter()
    for order in (orders := list(permutations(cards))):
        dealer = list(order[2:4])
        while rules.dealer_draws(*count(dealer)):
            dealer.append(order[2 + len(dealer)])
        for name, bet in SIDE_BETS.items():
            nets[name] += bet.pays.get(bet.line(order[:2], dealer), -1)
    expected = {name: -100 * net / len(orders) for name, net in nets.items()}
    assert side_bet_edges(rules, all_but(rules, cards)) == pytest.approx(expected)


def test_insurance():
    assert insurance_edge(BlackjackRules()) == pytest.approx(100 * 23 / 311)
    assert insurance_edge(Spanish21Rules()) == pytest.approx(100 * 71 / 287)


def test_a_shoe_that_cannot_be_is_refused():
    rules = offering(of=Spanish21Rules)
    with pytest.raises(ServiceError, check=lambda error: error.reason == "more_cards_than_shoe"):
        side_bet_edges(rules, ["TS"])
    for left in ([], ["2S", "2H", "3S", "3H", "4D"]):
        with pytest.raises(ValueError, match="Too few"):
            side_bet_edges(rules, all_but(rules, left))
    assert side_bet_edges(BlackjackRules()) == {}


@pytest.mark.parametrize("bet", SIDE_BETS.values(), ids=SIDE_BETS)
def test_the_catalog_keeps_to_what_the_count_assumes(bet):
    chance, of_value = random.Random(0), {VALUE[card]: card for card in DECK}
    for _ in range(2000):
        cards, other, dealer = (chance.choices(DECK, k=size) for size in (2, 2, chance.randint(2, 6)))
        assert bet.line(cards, dealer) == bet.line(cards[::-1], dealer)
        if bet.needs(cards) == WHOLE_HAND:
            assert bet.needs(other) == WHOLE_HAND
            assert bet.line(cards, dealer) == bet.line(other, sorted(of_value[VALUE[card]] for card in dealer))
