"""Blackjack's house rules, with each decision as a method for a variant to override.

The engine, the odds calculator and the fast simulator all call these methods, so they always play the same game.
"""

from collections.abc import Sequence
from typing import Annotated, Literal

from blackjack_api.values.money import Money, cents_of
from tables.engine.cards import VALUE
from tables.engine.rules import TableRules, rule
from tables.engine.side_bets.pay_tables import PayTables, parse_pay_tables

_PAYOUTS = {"3:2": (3, 2), "6:5": (6, 5), "1:1": (1, 1), "2:1": (2, 1)}
_DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}

MAX_BOXES = 3

Ratio = tuple[int, int]  # a payout: (3, 2) wins three for every two that were bet
MaxHands = Annotated[int, rule("Doubles and splits", "The most hands from splitting one box; 1 forbids it.", 1, 8)]
Payout = Annotated[Literal["3:2", "6:5", "1:1", "2:1"], rule("Payouts", "What a natural wins.")]
DoubleOn = Annotated[
    Literal["any", "9-11", "10-11", "none"], rule("Doubles and splits", "The hard totals that may double.")
]
HitsSoft17 = Annotated[bool, rule("Dealer", "The dealer draws on a soft 17.")]
Surrender = Annotated[
    Literal["none", "late"], rule("Payouts", "Late: a hand may be given up for half its bet, after the peek.")
]
ResplitAces = Annotated[bool, rule("Doubles and splits", "A split ace that draws an ace may split again.")]
HitSplitAces = Annotated[bool, rule("Doubles and splits", "Split aces play on after their second card.")]

# The rules that blackjack's variants do not let a table change, so that their odds stay exact.
PLAIN_DEAL = {"charlie": None, "face_down": False, "for_less": False, "early_surrender": "none", "hole_card": True}


class BlackjackRules(TableRules, frozen=True, kw_only=True):
    """The rules of a blackjack table."""

    dealer_hits_soft_17: HitsSoft17 = False
    hole_card: Annotated[
        bool, rule("Dealer", "Off is the European game: the dealer's second card comes after the players' turns.")
    ] = True
    face_down: Annotated[bool, rule("Dealer", "Each player's first two cards are hidden from the others.")] = False
    blackjack_pays: Payout = "3:2"
    insurance: Annotated[bool, rule("Payouts", "Insurance is offered when the dealer shows an ace.")] = False
    surrender: Surrender = "none"
    charlie: Annotated[
        int | None, rule("Payouts", "A hand of this many cards that has not bust wins. Empty for no such rule.", 5, 8)
    ] = None
    double_on: DoubleOn = "any"
    double_after_split: Annotated[bool, rule("Doubles and splits", "A split hand may double.")] = True
    max_hands: MaxHands = 4
    split_by: Annotated[
        Literal["value", "rank"], rule("Doubles and splits", "By value, a king and a ten are a pair.")
    ] = "value"
    resplit_aces: ResplitAces = False
    hit_split_aces: HitSplitAces = False
    advice: Annotated[bool, rule("Help", "Players may ask for the best move.")] = True
    early_surrender: Annotated[
        Literal["none", "any", "ten"],
        rule("Payouts", "Surrender at a table without a hole card: against any card, or (ten) any but an ace."),
    ] = "none"
    for_less: Annotated[bool, rule("Doubles and splits", "A double or insurance may be for less than its cost.")] = (
        False
    )
    burn: Annotated[int, rule("Shoe", "Cards put aside unseen from the top of each new shoe.", 0, 5)] = 0
    boxes: Annotated[
        int, rule("Seats and bets", "The most hands that one seat may bet on in a round.", 1, MAX_BOXES)
    ] = 1
    side_bets: Annotated[
        PayTables, rule("Side bets", "The side bets on offer, each with its pay table.", read=parse_pay_tables)
    ] = {}
    max_side_bet: Annotated[Money, rule("Side bets", "The most for each side bet; none may exceed the main bet.")] = (
        "25.00"
    )

    def conflicts(self) -> dict[str, str]:
        changed = [name for name, value in self.fixed().items() if getattr(self, name) != value]
        if changed:
            return {name: f"This variant does not let a table change {name}." for name in changed}
        found = super().conflicts()
        if self.early_surrender != "none" and self.hole_card:
            found["early_surrender"] = "Early surrender comes before the dealer's second card, so turn hole_card off."
        if self.side_bets and self.face_down:
            found["side_bets"] = "A side bet would give away cards that lie face down, so turn face_down off."
        if self.surrender == "late" and not self.hole_card:
            found["surrender"] = "Late surrender comes after the dealer's peek, so it needs hole_card."
        return found

    def cards_burnt(self) -> int:
        return self.burn

    def max_boxes(self) -> int:
        return self.boxes

    def side_bet_limits(self) -> dict[str, int]:
        return dict.fromkeys(self.side_bets, cents_of(self.max_side_bet))

    def hides_hole_card(self) -> bool:
        return True

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.dealer_hits_soft_17)

    # Each of these says why a hand may not make a move, as `Variant.forbids` does, or returns None if it may.

    def forbids_draw(self, is_split_ace: bool) -> str | None:
        return "split_ace" if is_split_ace and not self.hit_split_aces else None

    def forbids_double(self, total: int, size: int, after_split: bool) -> str | None:
        if self.double_on == "none":
            return "no_doubling"
        if size > 2:
            return "double_needs_two_cards"
        if after_split and not self.double_after_split:
            return "no_double_after_split"
        # A soft hand counts at least 12, so these totals are all hard.
        if self.double_on != "any" and total not in _DOUBLING_TOTALS[self.double_on]:
            return "total_cannot_double"
        return None

    def forbids_split(self, cards: Sequence[str], hands: int) -> str | None:
        if len(cards) > 2 or VALUE[cards[0]] != VALUE[cards[1]]:
            return "not_a_pair"
        if self.split_by == "rank" and cards[0][0] != cards[1][0]:
            return "not_same_rank"
        if hands >= self.max_hands:
            return "too_many_hands"
        if hands > 1 and VALUE[cards[0]] == 1 and not self.resplit_aces:
            return "no_resplit_aces"
        return None

    def forbids_surrender(self, size: int, after_split: bool, against_ace: bool = False) -> str | None:
        if self.surrender == self.early_surrender == "none":
            return "no_surrender"
        if size > 2 or after_split:
            return "surrender_too_late"
        return "no_surrender_against_ace" if against_ace and self.early_surrender == "ten" else None

    def rescues(self) -> bool:
        """Return whether a doubled hand below 21 gets one more choice: to stand, or to give up its opening bet."""
        return False

    def house_pays(self, action: str, cards: Sequence[str]) -> bool:
        """Return whether a double or a split of these cards is made with the house's money."""
        return False

    def cost(self, action: str, opening_bet: int) -> int:
        return opening_bet if action in ("double", "split") else 0

    def wins_outright(self, total: int, size: int) -> bool:
        """Return whether a hand that has not bust is over, and wins whatever the dealer makes."""
        return size == self.charlie

    def bonus(self, cards: Sequence[str]) -> tuple[str, Ratio] | None:
        """Return the name and payout, in place of 1:1, of any bonus for an undoubled hand that wins outright."""
        return None

    def total_wins(self, total: int, dealer_total: int) -> int:
        """Return how many bets a hand that has not bust wins: 1, 0 or -1."""
        return 1 if dealer_total > 21 or total > dealer_total else 0 if total == dealer_total else -1

    def natural_wins(self, *, against_natural: bool) -> Ratio:
        return (0, 1) if against_natural else _PAYOUTS[self.blackjack_pays]
