"""The same odds by plain recursion, card by card. It shares no code with the calculator. Cards are 1 to 10."""

from functools import cache


def total_of(cards):
    hard = sum(cards)
    return hard + 10 if 1 in cards and hard <= 11 else hard


def plus(cards, card):
    return tuple(sorted((*cards, card)))


class Recursion:
    """Values against one up card. `gone` is every card out of the shoe, apart from the dealer's."""

    def __init__(self, rules, up):
        self.rules, self.up = rules, up
        self.ruled_out = {1: 10, 10: 1}.get(up) if rules.hole_card else None  # as the hole card, by the peek
        self.dealer, self.hit, self.split_aces = cache(self.dealer), cache(self.hit), cache(self.split_aces)

    def left(self, gone):
        out = (*gone, self.up)
        counts = {card: self.rules.decks * (16 if card == 10 else 4) - out.count(card) for card in range(1, 11)}
        return {card: count for card, count in counts.items() if count}

    def draws(self, gone):
        """The player's next card, given that the hole card is not the one ruled out."""
        left = self.left(gone)
        size = sum(left.values())
        if self.ruled_out is None:
            return [(card, count / size) for card, count in left.items()]
        holes = size - left.get(self.ruled_out, 0)
        return [(card, (count - (card != self.ruled_out) * count / holes) / (size - 1)) for card, count in left.items()]

    def dealer(self, total, gone, drawn=()):
        cards = (self.up, *drawn)
        has = total_of(cards)
        if has == 21 and len(cards) == 2:
            return -1
        if has > 17 or (has == 17 and not (self.rules.dealer_hits_soft_17 and sum(cards) == 7)):
            return 1 if has > 21 else (total > has) - (total < has)
        left = self.left(gone + drawn)
        if not drawn:
            left.pop(self.ruled_out, None)
        won = sum(count * self.dealer(total, gone, plus(drawn, card)) for card, count in left.items())
        return won / sum(left.values())

    def stand(self, hand, others=()):
        if total_of(hand) > 21:
            return -1
        return 1 if len(hand) == self.rules.charlie else self.dealer(total_of(hand), tuple(sorted(hand + others)))

    def hit(self, hand, others=()):
        return sum(chance * self.best(plus(hand, card), others) for card, chance in self.draws(hand + others))

    def best(self, hand, others=()):
        if total_of(hand) >= 21 or len(hand) == self.rules.charlie:
            return self.stand(hand, others)
        return max(self.stand(hand, others), self.hit(hand, others))

    def double(self, hand, others=()):
        return 2 * sum(chance * self.stand(plus(hand, card), others) for card, chance in self.draws(hand + others))

    def split_aces(self, seconds=(), hands=2):
        """Every hand of the split in full, splitting again whenever allowed. Each ace gets one card."""
        gone = (1,) * hands + seconds
        if len(seconds) == hands:
            return sum(self.dealer(total_of((1, second)), gone) for second in seconds)
        return sum(
            chance * self.split_aces(seconds, hands + 1)
            if card == 1 and hands < self.rules.max_hands
            else chance * self.split_aces(plus(seconds, card), hands)
            for card, chance in self.draws(gone)
        )
