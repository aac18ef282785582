"""Lists the states ("situations") of a player's hand and their transitions, to precompute the compiled loop's arrays.

The rules are consulted with one example hand for each situation, so they must treat all hands in a situation alike.
Only a split and a three-card bonus may depend on the exact cards.
"""

from typing import Literal, NamedTuple

from tables.engine.cards import RANK_OF_EACH_VALUE, VALUE, count
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.plan import BET

ONE_OF_EACH = tuple(rank + "S" for rank in RANK_OF_EACH_VALUE)  # one card of each value, from the ace

Cards = tuple[str, ...]
Status = Literal["awaits_card", "awaits_move", "stood", "natural", "bust", "surrendered"]


class Situation(NamedTuple):
    status: Status = "awaits_card"
    total: int = 0
    soft: bool = False
    size: int = 0  # the number of cards
    player_stake: int = BET
    house_stake: int = 0  # what the house put up for a free double or split
    after_split: bool = False
    no_draw: bool = False  # a split ace that gets only one card
    doubled: bool = False
    may_split: bool = False


class Situations:
    """All situations, numbered from 0 for the empty hand. Each dict maps a situation to the next one, if legal.

    `for_learner` adds what a learner sees and a strategy has no use for: the total and size of a hand that has bust or
    surrendered, and the turn that a face-down 21 gets to keep it secret.
    """

    def __init__(self, rules: BlackjackRules, *, for_learner: bool = False) -> None:
        self.rules, self._for_learner = rules, for_learner
        self.all: list[Situation] = []
        self.examples: list[Cards] = []
        self._numbers: dict[Situation, int] = {}
        self.after_card: dict[int, list[int]] = {}  # one for each value of card, from the ace
        self.after_double: dict[int, int] = {}  # before the double's card is dealt
        self.after_surrender: dict[int, int] = {}
        self.first_split_hand: dict[int, int] = {}  # the one-card hand that keeps the pair's stake
        self.second_split_hand: dict[int, int] = {}  # the one-card hand that gets the added stake
        self.as_pair: dict[int, int] = {}  # the same total, held as a pair that may be split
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
        if hand.status == "awaits_move":
            legal = self.legal_moves(number, against_ace=False) | self.legal_moves(number, against_ace=True)
        if hand.status == "awaits_card" or "hit" in legal:
            self.after_card[number] = [self._with_card(hand, (*cards, card)) for card in ONE_OF_EACH]
        if "double" in legal:
            by_player, by_house = self._stakes("double", cards)
            raised = hand._replace(player_stake=hand.player_stake + by_player, house_stake=hand.house_stake + by_house)
            doubled = raised._replace(status="awaits_card", doubled=True, may_split=False)
            self.after_double[number] = self._number(doubled, cards)
        if "surrender" in legal:
            self.after_surrender[number] = self._lost(hand, "surrendered")
        if "split" in legal:
            self.first_split_hand[number] = self._split_hand(cards[0], hand.player_stake, hand.house_stake)
            self.second_split_hand[number] = self._split_hand(cards[0], *self._stakes("split", cards))
        elif hand.size == 2 and not hand.doubled:
            for pair in zip(ONE_OF_EACH, ONE_OF_EACH, strict=True):
                if count(pair) == (hand.total, hand.soft):
                    self.as_pair[number] = self._number(hand._replace(status="awaits_move", may_split=True), pair)

    def _stakes(self, move: str, cards: Cards) -> tuple[int, int]:
        """Return what the player and the house put up for a move."""
        return (0, BET) if self.rules.house_pays(move, cards) else (self.rules.cost(move, BET), 0)

    def _split_hand(self, card: str, player_stake: int, house_stake: int) -> int:
        no_draw = bool(self.rules.forbids_draw(is_split_ace=VALUE[card] == 1))
        empty = Situation(player_stake=player_stake, house_stake=house_stake, after_split=True, no_draw=no_draw)
        return self._with_card(empty, (card,))

    def _with_card(self, hand: Situation, cards: Cards) -> int:
        (total, soft), size = count(cards), len(cards)
        hand = hand._replace(total=total, soft=soft, size=size, may_split=False)
        if total > 21:
            return self._lost(hand, "bust")
        keeps_secret = self._for_learner and self.rules.face_down and not hand.after_split
        status: Status = "awaits_move"
        if size == 1:
            status = "awaits_card"
        elif size == 2 and not hand.after_split:
            status = "natural" if total == 21 else "awaits_move"
        elif (
            (total == 21 and (hand.doubled or not keeps_secret))
            or hand.no_draw
            or (hand.doubled and not self.rules.rescues())
            or self.rules.wins_outright(total, size)
        ):
            status = "stood"
        return self._number(hand._replace(status=status), cards)

    def _lost(self, hand: Situation, status: Status) -> int:
        kept = hand if self._for_learner else Situation(player_stake=hand.player_stake)
        return self._number(kept._replace(status=status, may_split=False), ())
