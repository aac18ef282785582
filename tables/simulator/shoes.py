"""Shoes from fast seeded generators. Unlike a real table's, their shuffles are not provably fair."""

from collections.abc import Sequence
from random import Random
from typing import Protocol, cast

import numpy as np

from tables.engine.rules import TableRules

# NumPy shuffles a card some twenty times as fast as Python does, but only whole shoes.
_LAZY_BELOW_SHARE = 0.05
_CARDS_A_HAND = 3


class Order(Protocol):
    def shuffled(self) -> Sequence[str]: ...


class _LazyOrder:
    """A Fisher-Yates shuffle that goes no further than it is read, which makes a shuffle for every round cheap."""

    def __init__(self, cards: Sequence[str], generator: Random) -> None:
        self._cards, self._random, self._fixed = list(cards), generator.random, 0

    def shuffled(self) -> Sequence[str]:
        self._fixed = 0  # a shuffle is uniform from any starting order, so the cards are not reset
        return cast("Sequence[str]", self)

    def __getitem__(self, position: int) -> str:
        cards, place = self._cards, self._fixed
        while place <= position:
            other = place + int(self._random() * (len(cards) - place))
            cards[place], cards[other] = cards[other], cards[place]
            self._fixed = place = place + 1
        return cards[position]


class _WholeOrder:
    def __init__(self, cards: Sequence[str], generator: Random) -> None:
        self._cards, self._generator = np.array(cards, dtype=object), np.random.default_rng(generator.getrandbits(128))

    def shuffled(self) -> Sequence[str]:
        self._generator.shuffle(self._cards)
        return cast("list[str]", self._cards.tolist())


class SeededShoes:
    """The engine's `Shoes`, for a table whose rules never change. Only the latest shoe is kept."""

    def __init__(self, rules: TableRules, seed: str, order: Order | None = None) -> None:
        cards = rules.deck() * rules.decks
        share_dealt = rules.penetration + _CARDS_A_HAND * (rules.seats + 1) / len(cards)
        self._order = order or (_LazyOrder if share_dealt < _LAZY_BELOW_SHARE else _WholeOrder)(cards, Random(seed))
        self._latest: Sequence[str] = ()

    def commit_to_seed(self, number: int) -> str:
        return ""

    def shuffle(self, number: int, decks: int, client_seed: str, deck: Sequence[str]) -> None:
        self._latest = self._order.shuffled()

    def cards(self, number: int, commitment: str) -> Sequence[str]:
        return self._latest

    def reveal(self, number: int, dealt: int | None) -> None:
        """There is no secret to publish."""
