"""Computes the bonus that a winning hand is paid beyond 1:1, by its number of cards or by three cards' suits."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from math import perm, prod
from typing import NamedTuple, Self

from tables.engine.cards import RANK_OF_EACH_VALUE, SUITS, VALUE, count
from tables.engine.variants.blackjack_rules import BlackjackRules

Cards = tuple[str, ...]


class SuitedDraw(NamedTuple):
    """A two-card hand that wins a bonus if it draws the value `third`. Values count from 0, for the ace."""

    third: int
    by_cards: dict[Cards, tuple[float, float]]  # the two cards -> (chance of their suits, expected bonus)

    @property
    def mean(self) -> float:
        return sum(chance * bonus for chance, bonus in self.by_cards.values())


class Bonuses(NamedTuple):
    """A game's bonuses, in bets. If no three-card hand has one, `by_cards` and `shoe` are empty."""

    by_size: tuple[float, ...]
    by_cards: tuple[tuple[Cards, float], ...]
    shoe: tuple[tuple[str, int], ...]

    @classmethod
    def of(cls, rules: BlackjackRules, shoe: Counter[str]) -> Self:
        def extra(cards: Sequence[str]) -> float:
            _, (wins, per) = rules.bonus(cards) or (None, (1, 1))
            return wins / per - 1

        by_size = tuple(extra(_example_21(size)) if size > 3 else 0.0 for size in range(22))
        threes = _three_card_21s() if rules.wins_outright(21, 3) else []
        by_cards = tuple((cards, bonus) for cards in threes if (bonus := extra(cards)))
        by_value_and_suit = Counter(map(_canonical_card, shoe.elements() if by_cards else ()))
        return cls(by_size, by_cards, tuple(sorted(by_value_and_suit.items())))

    def suited_draws(self) -> dict[tuple[int, int], SuitedDraw]:
        """Return the two-card hands that are one card short of a bonus, by their values, the lower first."""
        shoe, paid, draws = Counter(dict(self.shoe)), dict(self.by_cards), {}
        for values in {tuple(sorted(VALUE[card] - 1 for card in cards)) for cards in paid}:
            for place, third in enumerate(values):
                low, high = values[:place] + values[place + 1 :]
                pairs = Counter[Cards]()
                for cards in map(canonical, product(_in_all_suits(low), _in_all_suits(high))):
                    pairs[cards] += prod(perm(shoe[card], times) for card, times in Counter(cards).items())
                by_cards = {}
                for cards, ways in pairs.items():
                    left = {card: max(shoe[card] - cards.count(card), 0) for card in _in_all_suits(third)}
                    bonus = sum(copies * paid.get(canonical((*cards, card)), 0) for card, copies in left.items())
                    by_cards[cards] = ways / max(pairs.total(), 1), bonus / max(sum(left.values()), 1)
                draws[low, high] = SuitedDraw(third, by_cards)
        return draws


def canonical(cards: Sequence[str]) -> Cards:
    """Return cards as a key of `by_cards`: sorted, with a king for every ten-value card."""
    return tuple(sorted(map(_canonical_card, cards)))


def _canonical_card(card: str) -> str:
    return RANK_OF_EACH_VALUE[VALUE[card] - 1] + card[1]


def _in_all_suits(value: int) -> list[str]:
    return [RANK_OF_EACH_VALUE[value] + suit for suit in SUITS]


def _example_21(size: int) -> list[str]:
    rest = 21 - (size - 2)
    low = rest // 2
    return ["AS"] * (size - 2) + [RANK_OF_EACH_VALUE[low - 1] + "H", RANK_OF_EACH_VALUE[rest - low - 1] + "D"]


def _three_card_21s() -> list[Cards]:
    suited = [list(map(_in_all_suits, values)) for values in combinations_with_replacement(range(10), 3)]
    totalling_21 = [each for each in suited if count(one[0] for one in each)[0] == 21]
    return sorted({canonical(cards) for each in totalling_21 for cards in product(*each)})
