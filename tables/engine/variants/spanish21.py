"""Spanish 21: the tens are out of the deck, and the player gets bonuses and freer moves in return."""

from collections.abc import Sequence
from typing import Annotated

from tables.engine.cards import DECK
from tables.engine.rules import rule
from tables.engine.variant import Bonus
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import (
    PLAIN_DEAL,
    BlackjackRules,
    HitSplitAces,
    Ratio,
    ResplitAces,
    Surrender,
)

_DECK = tuple(card for card in DECK if card[0] != "T")
_BY_SIZE = {5: "five_cards", 6: "six_cards", 7: "seven_cards"}
_BONUSES = {
    "five_cards": Bonus("Five-card 21", (3, 2)),
    "six_cards": Bonus("Six-card 21", (2, 1)),
    "seven_cards": Bonus("21 of seven or more cards", (3, 1)),
    "678_mixed": Bonus("6-7-8", (3, 2)),
    "678_suited": Bonus("6-7-8 of one suit", (2, 1)),
    "678_spades": Bonus("6-7-8 of spades", (3, 1)),
    "777_mixed": Bonus("7-7-7", (3, 2)),
    "777_suited": Bonus("7-7-7 of one suit", (2, 1)),
    "777_spades": Bonus("7-7-7 of spades", (3, 1)),
}


class Spanish21Rules(BlackjackRules, frozen=True, kw_only=True):
    """The rules of a Spanish 21 table."""

    surrender: Surrender = "late"
    resplit_aces: ResplitAces = True
    hit_split_aces: HitSplitAces = True
    rescue: Annotated[bool, rule("Doubles and splits", "A doubled hand may be given up for its opening bet.")] = True

    def fixed(self) -> dict[str, object]:
        return {**PLAIN_DEAL}

    def deck(self) -> tuple[str, ...]:
        return _DECK

    def forbids_double(self, total: int, size: int, after_split: bool) -> str | None:
        return super().forbids_double(total, 2, after_split)

    def rescues(self) -> bool:
        return self.rescue

    def wins_outright(self, total: int, size: int) -> bool:
        return total == 21

    def natural_wins(self, *, against_natural: bool) -> Ratio:
        return super().natural_wins(against_natural=False)

    def bonus(self, cards: Sequence[str]) -> tuple[str, Ratio] | None:
        line = _BY_SIZE.get(min(len(cards), 7))
        if (ranks := "".join(sorted(card[0] for card in cards))) in ("678", "777"):
            suits = {card[1] for card in cards}
            line = f"{ranks}_{'spades' if suits == {'S'} else 'suited' if len(suits) == 1 else 'mixed'}"
        return (line, _BONUSES[line].pays) if line else None


class Spanish21(Blackjack):
    name = "spanish21"
    title = "Spanish 21"
    description = "No tens, but any 21 wins, some with a bonus."
    motto = "Your 21 always wins"
    notes = (
        "A 21 that was doubled gets no bonus.",
        "A deck has 48 cards: the tens are out, and the pictures stay.",
        "Your blackjack and any other 21 always win.",
        "A hand of any number of cards may double, once.",
        "Bonuses are only for a 21 that was not doubled.",
    )
    bonuses = _BONUSES
    rules_type = Spanish21Rules
