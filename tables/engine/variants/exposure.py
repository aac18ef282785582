"""Double Exposure: both of the dealer's cards lie face up, and in return the dealer wins ties."""

from tables.engine.rules import Decks
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import PLAIN_DEAL, BlackjackRules, DoubleOn, MaxHands, Payout, Ratio


class ExposureRules(BlackjackRules, frozen=True, kw_only=True):
    """The rules of a Double Exposure table."""

    decks: Decks = 8
    blackjack_pays: Payout = "1:1"
    double_on: DoubleOn = "9-11"
    max_hands: MaxHands = 2

    def fixed(self) -> dict[str, object]:
        return {**PLAIN_DEAL, "insurance": False, "surrender": "none"}

    def hides_hole_card(self) -> bool:
        return False

    def total_wins(self, total: int, dealer_total: int) -> int:
        return super().total_wins(total, dealer_total) or -1

    def natural_wins(self, *, against_natural: bool) -> Ratio:
        return super().natural_wins(against_natural=False)


class DoubleExposure(Blackjack):
    name = "exposure"
    title = "Double Exposure"
    description = "The dealer's cards lie face up, and ties lose."
    motto = "Dealer wins ties"
    notes = ("Both of the dealer's cards lie face up.", "The dealer wins ties, but your blackjack beats the dealer's.")
    rules_type = ExposureRules
