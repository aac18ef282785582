"""Free Bet: the house pays for most doubles and splits, and a dealer's 22 pushes in return."""

from collections.abc import Sequence

from tables.engine.cards import VALUE, count
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import PLAIN_DEAL, BlackjackRules, HitsSoft17, ResplitAces


class FreeBetRules(BlackjackRules, frozen=True, kw_only=True):
    """The rules of a Free Bet table."""

    dealer_hits_soft_17: HitsSoft17 = True
    resplit_aces: ResplitAces = True

    def fixed(self) -> dict[str, object]:
        return {**PLAIN_DEAL}

    def house_pays(self, action: str, cards: Sequence[str]) -> bool:
        if action == "double":
            return count(cards)[0] in (9, 10, 11)  # a soft hand counts at least 12
        return action == "split" and VALUE[cards[0]] != 10

    def total_wins(self, total: int, dealer_total: int) -> int:
        return 0 if dealer_total == 22 else super().total_wins(total, dealer_total)


class FreeBet(Blackjack):
    name = "freebet"
    title = "Free Bet"
    description = "Free doubles and splits, but a dealer's 22 pushes."
    motto = "Dealer's 22 pushes"
    notes = (
        "The house pays for a double on a hard 9, 10 or 11, and for splitting any pair but ten-value cards.",
        "A free chip wins like your own, and costs you nothing if it loses.",
        "A dealer's 22 pushes every hand that is not bust. A blackjack still wins.",
    )
    rules_type = FreeBetRules
