"""Cards and the total of a hand. A card is its rank and its suit: "AS" is the ace of spades, and "T" is a ten."""

from collections.abc import Iterable, Sequence

RANKS = "A23456789TJQK"
RANK_OF_EACH_VALUE = "A23456789K"  # the king stands for all ten-value cards, since Spanish 21 has no tens
SUITS = "SHDC"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

# Aces count one here; `count` raises one of them to eleven where it fits.
VALUE = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}
_ACE_AND_TEN = ((1, 10), (10, 1))


def count(cards: Iterable[str]) -> tuple[int, bool]:
    """Return a hand's best total, and whether it is soft: an ace counts eleven, so one more card cannot bust it."""
    total, has_ace = 0, False
    for card in cards:
        total += VALUE[card]
        has_ace = has_ace or card[0] == "A"
    return (total + 10, True) if has_ace and total <= 11 else (total, False)


def is_two_card_21(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and (VALUE[cards[0]], VALUE[cards[1]]) in _ACE_AND_TEN


def parse_card(text: object) -> str:
    card = text.strip().upper().replace("10", "T") if isinstance(text, str) and text.isascii() else ""
    if card not in VALUE:
        raise ValueError("A card is a rank (A 2-9 T J Q K) and then a suit (S H D C), such as AS or 10H.")
    return card
