"""The side bets that a table may offer, each with its default pay table."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tables.engine.cards import RANKS, count, is_two_card_21

Cards = Sequence[str]
# How much of the dealer's hand decides a bet.
UP_CARD, TWO_CARDS, WHOLE_HAND = range(3)

_RED = "HD"
_QUEENS = ["QH", "QH"]
_STRAIGHTS = [set((RANKS + "A")[low : low + 3]) for low in range(12)]
_SIZES = ("three", "four", "five", "six", "seven", "eight")


class SideBet(NamedTuple):
    title: str
    about: str
    pays: Mapping[str, int]  # by line (a winning combination): what it wins for each 1 that was bet
    line: Callable[[Cards, Cards], str | None]  # finds the best line from a box's first two cards and the dealer's
    at_the_deal: bool = False  # it is paid then, and not at settlement
    needs: Callable[[Cards], int] = lambda cards: UP_CARD
    line_titles: Mapping[str, str] = {}  # for those that are not just the line's name


def _perfect_pairs(cards: Cards, dealer: Cards) -> str | None:
    first, second = cards
    if first[0] != second[0]:
        return None
    return "perfect" if first == second else "coloured" if (first[1] in _RED) == (second[1] in _RED) else "mixed"


def _plus_three(cards: Cards, dealer: Cards) -> str | None:
    three = (*cards, dealer[0])
    ranks, is_flush = {card[0] for card in three}, len({card[1] for card in three}) == 1
    if len(ranks) == 1:
        return "suited_trips" if is_flush else "trips"
    if ranks in _STRAIGHTS:
        return "straight_flush" if is_flush else "straight"
    return "flush" if is_flush else None


def _lucky_ladies(cards: Cards, dealer: Cards) -> str | None:
    if count(cards)[0] != 20:
        return None
    if list(cards) == _QUEENS:
        return "queens_and_natural" if is_two_card_21(dealer) else "queens"
    return "matched" if cards[0] == cards[1] else "suited" if cards[0][1] == cards[1][1] else "any"


def _buster(cards: Cards, dealer: Cards) -> str | None:
    return _SIZES[min(len(dealer), 8) - 3] if count(dealer)[0] > 21 else None


SIDE_BETS = {
    "perfect_pairs": SideBet(
        "Perfect Pairs",
        "The first two cards are of one rank.",
        {"perfect": 25, "coloured": 12, "mixed": 6},
        _perfect_pairs,
        at_the_deal=True,
        line_titles={"perfect": "Pair of one suit", "coloured": "Pair of one colour", "mixed": "Red and black pair"},
    ),
    "plus_three": SideBet(
        "21+3",
        "The first two cards and the dealer's first make a poker hand.",
        {"suited_trips": 100, "straight_flush": 40, "trips": 30, "straight": 10, "flush": 5},
        _plus_three,
        at_the_deal=True,
        line_titles={"suited_trips": "Three of a kind in one suit", "trips": "Three of a kind"},
    ),
    "lucky_ladies": SideBet(
        "Lucky Ladies",
        "The first two cards make 20.",
        {"queens_and_natural": 1000, "queens": 125, "matched": 19, "suited": 9, "any": 4},
        _lucky_ladies,
        needs=lambda cards: TWO_CARDS if list(cards) == _QUEENS else UP_CARD,
        line_titles={
            "queens_and_natural": "Two queens of hearts against a blackjack",
            "queens": "Two queens of hearts",
            "matched": "20 of one rank and suit",
            "suited": "20 of one suit",
            "any": "Any 20",
        },
    ),
    "buster": SideBet(
        "Buster",
        "The dealer busts. It pays by the number of the dealer's cards.",
        dict(zip(_SIZES, (2, 2, 4, 12, 50, 250), strict=True)),
        _buster,
        needs=lambda cards: WHOLE_HAND,
        line_titles={size: f"{size.capitalize()}{' or more' * (size == 'eight')} cards" for size in _SIZES},
    ),
}
