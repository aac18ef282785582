"""Cards and the total of a hand. A card is its rank and its suit: "AS" is the ace of spades, and "T" is a ten."""

import re
from collections.abc import Iterable, Sequence

from blackjack_api.values.scalars import quote

RANKS = "A23456789TJQK"
RANK_OF_EACH_VALUE = "A23456789K"  # the king stands for all ten-value cards, since Spanish 21 has no tens
SUITS = "SHDC"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

# Aces count one here; `count` raises one of them to eleven where it fits.
VALUE = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}
_ACE_AND_TEN = ((1, 10), (10, 1))

MAX_CARDS = 100 * len(DECK)  # as many as the largest shoe holds
_WRITTEN = re.compile(r"(?:([0-9]{1,4})[X*])?([A2-9TJQK]|10)([SHDC]?)", re.IGNORECASE | re.ASCII)
_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧\N{MULTIPLICATION SIGN}", "SHDCSHDCX", "\N{VARIATION SELECTOR-16}")

Written = str | Iterable[object]  # cards as people write them: one text, or a list of texts


def count(cards: Iterable[str]) -> tuple[int, bool]:
    """Return a hand's best total, and whether it is soft: an ace counts eleven, so one more card cannot bust it."""
    total, has_ace = 0, False
    for card in cards:
        total += VALUE[card]
        has_ace = has_ace or card[0] == "A"
    return (total + 10, True) if has_ace and total <= 11 else (total, False)


def is_two_card_21(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and (VALUE[cards[0]], VALUE[cards[1]]) in _ACE_AND_TEN


def _read(item: object) -> tuple[str, int] | None:
    """Return the card or the bare rank that a word names, and how many of it."""
    if not (found := _WRITTEN.fullmatch(str(item).strip().translate(_SIGNS))):
        return None
    return (found[2].replace("10", "T") + found[3]).upper(), int(found[1] or 1)


def parse_card(text: object) -> str:
    """Parse one card, with its suit."""
    card, copies = _read(text) or ("", 0)
    if card not in VALUE or copies != 1:
        raise ValueError("A card is a rank (A 2-9 T J Q K) and then a suit (S H D C), such as AS or 10H.")
    return card


def parse_cards(written: Written, between: str = r"[\s,;]+") -> list[str]:
    """Parse cards such as `AS, 10h, 7, 3xQH, 12xA`. One whose suit is not given stays a bare rank."""
    cards: list[str] = []
    for item in [written] if isinstance(written, (str, int)) else written:
        if isinstance(item, str) and item in VALUE:  # the engine's own cards come here for every move that is graded
            cards.append(item)
            continue
        for word in filter(None, re.split(between, str(item))):
            if not (read := _read(word)):
                raise ValueError(f"{quote(word)} is no card. Give cards such as AS, 10H, 7, 3xQH or 12xA.")
            if len(cards) + read[1] > MAX_CARDS:
                raise ValueError(f"Give at most {MAX_CARDS:,} cards.")
            cards += [read[0]] * read[1]
    return cards


def parse_hand(written: Written) -> list[str]:
    """Parse cards that may also be joined as in `A-2`. In any other list, that could be meant as a range."""
    return parse_cards(written, r"[\s,;]+|\b[-+/]\b")


def in_any_suit(cards: Iterable[str]) -> list[str]:
    """Give a suit to each bare rank, for a use in which suits do not count."""
    return [card if card in VALUE else card + SUITS[0] for card in cards]
