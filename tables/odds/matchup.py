"""The value of each move, and of a whole round, against the cards that the dealer shows."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from tables.engine.cards import VALUE
from tables.odds.bonuses import Cards, canonical
from tables.odds.dealer import PLAYER, Shown, natural_chance
from tables.odds.draws import ACE, CARD, TEN, next_card, without
from tables.odds.hand_values import HandValues
from tables.odds.hands import AFTER, DEALT, SIZE, hand_number
from tables.odds.rule_arrays import RuleArrays
from tables.odds.splits import best_splits, chance_alike

_NEVER = 1e-300  # the divisor in place of zero, where the dealer is sure to have a natural


class Matchup:
    """Keeps the results of `HandValues` and of the splits, without their much larger working arrays."""

    def __init__(self, arrays: RuleArrays, shown: Shown) -> None:
        hand_values, rules = HandValues(arrays, shown), arrays.rules
        self.arrays, self.shown = arrays, shown
        self.shoe, self.move_values, self.past_peek = hand_values.shoe, hand_values.move_values, hand_values.past_peek
        self.splits = [best_splits(hand_values, card) for card in range(10)] if rules.max_hands > 1 else []
        self.surrenders = rules.surrenders[shown == (ACE,)]
        self._doubled_later = hand_values.doubled_later()[DEALT]

    def values(
        self, hand: int, pair: int | None = None, split_hands: int = 1, split_ace: bool = False, payer: int = PLAYER
    ) -> dict[str, float]:
        """Return each allowed move's average win, given that the dealer's peek found no natural."""
        rules, after_split = self.arrays.rules, split_hands > 1
        moves = self.move_values[payer, after_split]
        values = {"stand": moves.stand[hand]}
        if not split_ace or rules.hit_split_aces:
            values["hit"] = moves.hit[hand]
            if self.arrays.may_double[int(after_split), hand]:
                values["double"] = moves.double[hand]
        if pair is not None and split_hands < rules.max_hands and (not split_ace or rules.resplit_aces):
            values["split"] = self.splits[pair][payer, rules.max_hands - split_hands + 1].value
        if self.surrenders and SIZE[hand] == 2 and not after_split:
            values["surrender"] = -self.past_peek[hand] / 2
        past_peek = max(self.past_peek[hand], _NEVER)
        return {move: float(value / past_peek) for move, value in values.items()}

    def gain_by_suits(self, cards: Sequence[str]) -> float:
        """Return what the suits of these cards add to the value of a hit, where a bonus depends on suits."""
        values = sorted(VALUE[card] - 1 for card in cards)
        if len(values) != 2 or not (draw := self.arrays.suited_draws.get((values[0], values[1]))):
            return 0.0
        hand = hand_number(values)
        drawn = next_card(without(self.shoe, CARD[values].sum(axis=0)))[draw.third]
        drawn *= self.past_peek[AFTER[hand, draw.third]] / max(self.past_peek[hand], _NEVER)
        return float(drawn * (draw.by_cards[canonical(cards)][1] - draw.mean))

    def natural(self, seen: Sequence[int]) -> float:
        """Return the chance that the dealer has a natural, for a player who holds these cards."""
        return float(natural_chance(self.shown, without(self.shoe, CARD[list(seen)].sum(axis=0))[None])[0])

    def average_round(self) -> tuple[float, float]:
        """Return what the player wins and wagers on average, for an opening bet of one."""
        deals = next_card(self.shoe)[:, None] * next_card(without(self.shoe, CARD))
        won = wagered = 0.0
        for low, high in combinations_with_replacement(range(10), 2):
            dealt = float(deals[low, high]) * (1 if low == high else 2)
            for chance, pair, cards in self._distinct_deals(low, high):
                is_natural = (low, high) == (ACE, TEN)
                wins, wagers = self._natural_round() if is_natural else self._round(low, high, pair, cards)
                won, wagered = won + dealt * chance * wins, wagered + dealt * chance * wagers
        return won, wagered

    def _distinct_deals(self, low: int, high: int) -> Iterator[tuple[float, int | None, Cards]]:
        """Yield each distinct deal of two values: (chance, the value if it may be split, the cards if suits matter)."""
        draw = self.arrays.suited_draws.get((low, high))
        suits = {cards: chance for cards, (chance, _) in draw.by_cards.items()} if draw else {(): 1.0}
        alike = chance_alike(self.arrays.rules, low, 2) if low == high else 0
        for cards, chance in suits.items():
            yield from ((chance * share, pair, cards) for share, pair in ((alike, low), (1 - alike, None)) if share)

    def _natural_round(self) -> tuple[float, float]:
        payout, against_natural = (wins / per for wins, per in self.arrays.rules.natural_wins)
        natural = self.natural((ACE, TEN))
        return (1 - natural) * payout + natural * against_natural, 1

    def _round(self, low: int, high: int, pair: int | None, cards: Cards) -> tuple[float, float]:
        hand = DEALT[low, high]
        values, past_peek = self.values(hand, pair), float(self.past_peek[hand])
        values["hit"] += self.gain_by_suits(cards)
        move = max(values, key=values.__getitem__)
        if move == "split":
            wagered = self.splits[low][PLAYER, self.arrays.rules.max_hands].wagered
        elif move == "hit":
            wagered = past_peek + self._doubled_later[low, high]
        else:
            wagered = past_peek * (2 if move == "double" and self.arrays.double_payer[hand] == PLAYER else 1)
        peeked = 1 - past_peek
        return past_peek * values[move] - peeked, wagered + peeked
