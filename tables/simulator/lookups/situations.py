"""A player's hand as a state machine: every situation that it can be in under some rules, and which leads to which.

The rules are asked about one example of each, so they must treat alike all hands that share a situation. Only a split
and a three-card bonus may depend on the exact cards.
"""

from typing import Literal, NamedTuple

from tables.engine.cards import RANK_OF_EACH_VALUE, VALUE, count
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.plan import BET

ONE_OF_EACH = tuple(rank + "S" for rank in RANK_OF_EACH_VALUE)

Cards = tuple[str, ...]
Status = Literal["awaits_card", "asked", "stood", "natural", "bust", "surrendered"]


class Situation(NamedTuple):
    status: Status = "awaits_card"
    total: int = 0
    soft: bool = False
    size: int = 0
    own: int = BET
    free: int = 0
    after_split: bool = False
    no_draw: bool = False
    doubled: bool = False
    may_split: bool = False


class Situations:
    """All situations, numbered from 0 for the empty hand. An impossible transition is left out of its dict."""

    def __init__(self, rules: BlackjackRules) -> None:
        self.rules = rules
        self.all: list[Situation] = []
        self.examples: list[Cards] = []
        self._numbers: dict[Situation, int] = {}
        self.after_card: dict[int, list[int]] = {}  # by its value, from the ace
        self.after_double: dict[int, int] = {}  # before its card
        self.after_surrender: dict[int, int] = {}
        self.split_keeps: dict[int, int] = {}
        self.split_adds: dict[int, int] = {}
        self.as_pair: dict[int, int] = {}  # the same two cards, where they may be split
        self._number(Situation(), ())
        for number, hand in enumerate(self.all):  # the list grows as new situations are found
            self._add_transitions(number, hand, self.examples[number])

    def legal_moves(self, number: int, *, against_ace: bool) -> set[str]:
        rules, hand = self.rules, self.all[number]
        if hand.doubled:
            return {"stand", "surrender"}
        allowed = {
            "stand": True,
            "hit": not hand.no_draw,
            "double": not (hand.no_draw or rules.forbids_double(hand.total, hand.size, hand.after_split)),
            "split": hand.may_split,
            "surrender": not rules.forbids_surrender(hand.size, hand.after_split, against_ace),
        }
        return {move for move, is_allowed in allowed.items() if is_allowed}

    def _number(self, hand: Situation, example: Cards) -> int:
        if hand not in self._numbers:
            self._numbers[hand] = len(self.all)
            self.all.append(hand)
            self.examples.append(example)
        return self._numbers[hand]

    def _add_transitions(self, number: int, hand: Situation, cards: Cards) -> None:
        legal: set[str] = set()
        if hand.status == "asked":
            legal = self.legal_moves(number, against_ace=False) | self.legal_moves(number, against_ace=True)
        if hand.status == "awaits_card" or "hit" in legal:
            self.after_card[number] = [self._with_card(hand, (*cards, card)) for card in ONE_OF_EACH]
        if "double" in legal:
            own, free = self._stakes("double", cards)
            doubled = hand._replace(status="awaits_card", doubled=True, own=hand.own + own, free=hand.free + free)
            self.after_double[number] = self._number(doubled._replace(may_split=False), cards)
        if "surrender" in legal:
            self.after_surrender[number] = self._number(Situation("surrendered", own=hand.own), ())
        if "split" in legal:
            self.split_keeps[number] = self._split_hand(cards[0], hand.own, hand.free)
            self.split_adds[number] = self._split_hand(cards[0], *self._stakes("split", cards))
        elif hand.size == 2 and not hand.doubled:
            for pair in zip(ONE_OF_EACH, ONE_OF_EACH, strict=True):
                if count(pair) == (hand.total, hand.soft):
                    self.as_pair[number] = self._number(hand._replace(status="asked", may_split=True), pair)

    def _stakes(self, move: str, cards: Cards) -> tuple[int, int]:
        """Return what the player and the house put up for a move."""
        return (0, BET) if self.rules.house_pays(move, cards) else (self.rules.cost(move, BET), 0)

    def _split_hand(self, card: str, own: int, free: int) -> int:
        no_draw = bool(self.rules.forbids_draw(is_split_ace=VALUE[card] == 1))
        return self._with_card(Situation(own=own, free=free, after_split=True, no_draw=no_draw), (card,))

    def _with_card(self, hand: Situation, cards: Cards) -> int:
        (total, soft), size = count(cards), len(cards)
        if total > 21:
            return self._number(Situation("bust", own=hand.own), ())
        status: Status = "asked"
        if size == 1:
            status = "awaits_card"
        elif size == 2 and not hand.after_split:
            status = "natural" if total == 21 else "asked"
        elif (
            total == 21
            or hand.no_draw
            or (hand.doubled and not self.rules.rescues())
            or self.rules.wins_outright(total, size)
        ):
            status = "stood"
        drawn = Situation(status, total, soft, size, hand.own, hand.free, hand.after_split, hand.no_draw, hand.doubled)
        return self._number(drawn, cards)
