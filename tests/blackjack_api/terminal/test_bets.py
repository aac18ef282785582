"""What a typed bet means."""

import pytest

from blackjack_api.terminal.bets import TypedBet, read_bet
from tables.engine.side_bets.catalog import SIDE_BETS

RULES = {"min_bet": "1.00", "boxes": 3, "side_bets": dict.fromkeys(SIDE_BETS), "max_side_bet": "25.00"}
PAIRS = {"perfect_pairs": "5.00"}


def read(typed, rules=RULES):
    return read_bet(typed, rules, {name: SIDE_BETS[name].title for name in rules.get("side_bets", ())}, "100.00")


@pytest.mark.parametrize(
    ("typed", "bet"),
    [
        ("2.5", TypedBet("2.50")),
        ("max", TypedBet("100.00")),
        *((typed, TypedBet("10.00", 2)) for typed in ("10 x2", "10x2", "10 x 2", "10*2", "10 on 2 boxes")),
        *(
            (f"10 {typed}", TypedBet("10.00", 1, PAIRS))
            for typed in ("pairs 5", "perfect_pairs=5", "and 5 on perfect pairs")
        ),
        ("10, pairs: 5, x2", TypedBet("10.00", 2, PAIRS)),
        ("10 21+3 2 + lucky 1.5", TypedBet("10.00", 1, {"plus_three": "2.00", "lucky_ladies": "1.50"})),
        ("max x3 pairs 5", TypedBet("max", 3, PAIRS)),
    ],
)
def test_a_bet_is_read(typed, bet):
    assert read(typed) == bet


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("1,000", "A comma is ambiguous"),
        ("10 pairs 2,50", "A comma is ambiguous"),
        ("1 000", "What is 000 for"),
        ("10 2", "What is 2 for"),
        ("3x10", "The amount comes first"),
        ("10 pairs 2 boxes 3", "as in 10 x2"),
        ("10 x2 x3", "once"),
        ("10 p 5", "could be several side bets. Choose from: pairs, 21\\+3"),
        ("10 royal 5", "no side bet royal"),
        ("10 pairs", "Put an amount after Perfect Pairs"),
        ("10 pairs -5", "above zero"),
        ("10 pairs 1 perfect 2", "twice"),
        ("pairs 5", "Start with the amount"),
    ],
)
def test_nothing_is_guessed(typed, reason):
    with pytest.raises(ValueError, match=reason):
        read(typed)


@pytest.mark.parametrize(("typed", "reason"), [("10 x2", "only one box"), ("10 pairs 5", "no side bets")])
def test_a_plain_table_says_what_it_lacks(typed, reason):
    with pytest.raises(ValueError, match=reason):
        read(typed, {"min_bet": "1.00"})


def test_a_bet_is_repeated_only_while_the_funds_and_the_rules_allow_it():
    bet = TypedBet("10.00", 2, PAIRS)
    assert (bet.fits(RULES, 30_00), bet.fits(RULES, 29_99)) == (True, False)
    assert not any(
        bet.fits(RULES | less, 30_00) for less in ({"boxes": 1}, {"side_bets": {}}, {"max_side_bet": "4.00"})
    )
