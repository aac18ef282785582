"""The house rules of a blackjack table."""

from typing import Annotated, Literal

from tables.engine.rules import TableRules, rule

PAYOUTS = {"3:2": (3, 2), "6:5": (6, 5), "1:1": (1, 1), "2:1": (2, 1)}
DOUBLING_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}


class BlackjackRules(TableRules, frozen=True, kw_only=True):
    """The rules of a blackjack table."""

    dealer_hits_soft_17: Annotated[bool, rule("Dealer", "The dealer draws on a soft 17.")] = False
    hole_card: Annotated[
        bool, rule("Dealer", "Off is the European game: the dealer's second card comes after the players' turns.")
    ] = True
    face_down: Annotated[bool, rule("Dealer", "Each player's first two cards are hidden from the others.")] = False
    blackjack_pays: Annotated[Literal["3:2", "6:5", "1:1", "2:1"], rule("Payouts", "What a natural wins.")] = "3:2"
    insurance: Annotated[bool, rule("Payouts", "Insurance is offered when the dealer shows an ace.")] = False
    surrender: Annotated[
        Literal["none", "late"], rule("Payouts", "Late: a hand may be given up for half its bet, after the peek.")
    ] = "none"
    charlie: Annotated[
        int | None, rule("Payouts", "A hand of this many cards that has not bust wins. Empty for no such rule.", 5, 8)
    ] = None
    double_on: Annotated[
        Literal["any", "9-11", "10-11", "none"], rule("Doubles and splits", "The hard totals that may double.")
    ] = "any"
    double_after_split: Annotated[bool, rule("Doubles and splits", "A split hand may double.")] = True
    max_hands: Annotated[int, rule("Doubles and splits", "The most hands from splitting; 1 forbids it.", 1, 8)] = 4
    split_by: Annotated[
        Literal["value", "rank"], rule("Doubles and splits", "By value, a king and a ten are a pair.")
    ] = "value"
    resplit_aces: Annotated[bool, rule("Doubles and splits", "A split ace that draws an ace may split again.")] = False
    hit_split_aces: Annotated[bool, rule("Doubles and splits", "Split aces play on after their second card.")] = False
    advice: Annotated[bool, rule("Help", "Players may ask for the best move.")] = True

    def conflicts(self) -> dict[str, str]:
        found = super().conflicts()
        if self.surrender == "late" and not self.hole_card:
            found["surrender"] = "Late surrender comes after the dealer's peek, so it needs hole_card."
        return found
