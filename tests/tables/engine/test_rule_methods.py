"""Overriding one method of the rules changes the game. Each round is also played as plain blackjack, to show that."""

from collections import Counter

import pytest

from tables.engine.cards import DECK
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack import Blackjack
from tests.support.felt import Felt, refused
from tests.tables.engine import overridden_rules as games


@pytest.fixture
def felt_with(monkeypatch):
    def open_table(own_rules, script="", **rules):
        class Custom(Blackjack):
            name = "custom"
            rules_type = own_rules

        monkeypatch.setitem(VARIANTS, Custom.name, Custom())
        return Felt(script, variant=Custom.name, **rules)

    return open_table


@pytest.mark.parametrize(
    ("rules", "script", "moves", "usual", "changed"),
    [
        (games.DealerStandsOn16, "KD QS 7D 6H 4C", "stand", "KD 7D lose -100.00", "KD 7D win 100.00"),
        (games.DealerHitsSoft18, "KD 7S 9D AH 2C", "stand", "KD 9D win 100.00", "KD 9D lose -100.00"),
        (games.Dealer22Pushes, "KD QS 7D 6H 6C", "stand", "KD 7D win 100.00", "KD 7D push 0.00"),
        (games.NaturalPaysTriple, "KD QS AD 6H", "", "KD AD blackjack 150.00", "KD AD blackjack 300.00"),
        (games.FourCardsWin, "2D QS 3D KH 4C 5C", "hit hit", "2D 3D 4C 5C playing", "2D 3D 4C 5C win 100.00"),
        (games.HalfPriceDouble, "5D QS 6D 8H 9C", "double", "5D 6D 9C win 200.00", "5D 6D 9C win 150.00"),
        (games.SplitAcesDraw, "AD QS AC 8H 2C 3C", "split", "AD 2C lose -100.00", "AD 2C playing"),
    ],
)
def test_the_same_cards_and_moves_come_out_differently(felt_with, rules, script, moves, usual, changed):
    assert Felt(script).deal().moves(moves).hands()[0] == usual
    assert felt_with(rules, script).deal().moves(moves).hands()[0] == changed


@pytest.mark.parametrize(
    ("rules", "move", "reason"),
    [(games.DoubleOn11Only, "double", "Only 11 doubles"), (games.NoSplits, "split", "Nothing splits")],
)
def test_a_forbidden_move_is_not_offered_and_is_refused_in_the_methods_words(felt_with, rules, move, reason):
    script = "5D QS 5C 8H"
    felt = felt_with(rules, script).deal()
    assert set(Felt(script).deal().actions()) - set(felt.actions()) == {move}
    with refused("illegal_move", reason):
        felt.move(1, move)


def test_a_move_that_blackjack_forbids_can_be_allowed(felt_with):
    script = "5D QS 4C KH 7C"
    assert "surrender" not in Felt(script, surrender="late").deal().moves("hit").actions()
    felt = felt_with(games.AlwaysSurrender, script).deal().moves("hit surrender")
    assert felt.hands() == ["5D 4C 7C surrender -50.00"]


def test_the_rules_say_what_the_dealer_shows(felt_with):
    script = "5D QS 4C 8H"
    assert (Felt(script).deal().dealer(), felt_with(games.OpenHoleCard, script).deal().dealer()) == ("QS ??", "QS 8H")


def test_the_shoe_is_made_of_the_rules_deck(felt_with):
    felt = felt_with(games.NoTens, decks=1, penetration=0.9, seats=7)
    for player in range(1, 8):
        felt.join(player)
    while felt.state.shoe.number == 1:
        for player in range(1, 8):
            felt.bet(player, "1")
        while felt.state.in_round:
            felt.move(felt.state.awaited[0], "stand")
    assert Counter(felt.shoes.shuffled[1]) == Counter(card for card in DECK if card[0] != "T")
    assert felt.shoes.revealed[1] == len(felt.events("card"))


def test_the_seats_must_fit_the_rules_deck(felt_with):
    assert Felt(decks=1, seats=24).view()["rules"]["seats"] == 24
    with refused("invalid", "takes 50 cards and the shoe has 48"):
        felt_with(games.NoTens, decks=1, seats=24)
