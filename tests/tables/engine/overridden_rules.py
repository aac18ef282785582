"""Games that each differ from blackjack in one method of its rules."""

from tables.engine.variants.blackjack_rules import BlackjackRules


class DealerStandsOn16(BlackjackRules, frozen=True):
    def dealer_draws(self, total, soft):
        return total < 16


class DealerHitsSoft18(BlackjackRules, frozen=True):
    def dealer_draws(self, total, soft):
        return total < (19 if soft else 17)


class NoTens(BlackjackRules, frozen=True):
    def deck(self):
        return tuple(card for card in super().deck() if card[0] != "T")


class OpenHoleCard(BlackjackRules, frozen=True):
    def hides_hole_card(self):
        return False


class Dealer22Pushes(BlackjackRules, frozen=True):
    def total_wins(self, total, dealer_total):
        return 0 if dealer_total == 22 else super().total_wins(total, dealer_total)


class NaturalPaysTriple(BlackjackRules, frozen=True):
    def natural_wins(self, *, against_natural):
        return (0, 1) if against_natural else (3, 1)


class FourCardsWin(BlackjackRules, frozen=True):
    def wins_outright(self, total, size):
        return size == 4


class DoubleOn11Only(BlackjackRules, frozen=True):
    def forbids_double(self, total, size, after_split):
        return super().forbids_double(total, size, after_split) if total == 11 else "Only 11 doubles."


class NoSplits(BlackjackRules, frozen=True):
    def forbids_split(self, cards, hands):
        return "Nothing splits."


class SplitAcesDraw(BlackjackRules, frozen=True):
    def forbids_draw(self, is_split_ace):
        return None


class AlwaysSurrender(BlackjackRules, frozen=True):
    def forbids_surrender(self, size, after_split, against_ace=False):
        return None


class HalfPriceDouble(BlackjackRules, frozen=True):
    def cost(self, action, opening_bet):
        return opening_bet // 2 if action == "double" else super().cost(action, opening_bet)
