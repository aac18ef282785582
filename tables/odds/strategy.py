"""Playing by a basic-strategy chart, as the API gives it. Clients use this too, so it needs no NumPy."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from tables.engine.cards import VALUE, Written, count, in_any_suit, parse_hand

# ["hard", "soft" or "pairs"][the total or the paired card][the dealer's card] -> a cell, such as "DS"
# Cards are "2" to "9", "T" and "A". Hard totals run from 4 to 21, soft ones from 12 to 21.
Chart = dict[str, dict[str, dict[str, str]]]

# A cell lists moves, best first, down to one that is always legal: "DS" is "double, or else stand".
MOVES = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
LABELS = {card: "A23456789T"[value - 1] for card, value in VALUE.items()}
COLUMNS = dict(zip("23456789TA", [*range(1, 10), 0], strict=True))  # a chart's label -> the value, from 0 for the ace

# The names of the extra charts that replace the main one in special cases. Most rules need none.
DOUBLED = "doubled"  # a doubled hand that may be rescued
FREE = "free"  # a hand that holds only the house's money
BY_HOLE_CARD = "hole_{}"  # the dealer's second card is on show, and is this one: "hole_2" to "hole_A"
BY_SIZE = "cards_{}"  # a hand of this many cards, from two up; the last of them serves longer hands too


def choose(chart: Chart, cards: Sequence[str], up_card: str, legal: Container[str]) -> str:
    if VALUE[cards[0]] == VALUE[cards[1]] and "split" in legal:
        row = chart["pairs"][LABELS[cards[0]]]
    else:
        total, soft = count(cards)
        row = chart["soft" if soft else "hard"][str(total)]
    for letter in row[LABELS[up_card]]:
        if letter == "S" or MOVES[letter] in legal:  # standing is always legal on one's turn
            return MOVES[letter]
    return "stand"


class Strategy(NamedTuple):
    """The main chart of the odds, with the further charts that some rules need."""

    chart: Chart
    charts: Mapping[str, Chart] = {}

    def choose(
        self,
        cards: Written,
        dealer_cards: Written,
        legal: Container[str],
        *,
        doubled: bool = False,
        free: bool = False,
    ) -> str:
        """Return the chart's move. `dealer_cards` are those on show; a `free` hand holds only the house's money.

        Of the hand, only its total, softness, number of cards and paired value count.
        """
        hand, shown = in_any_suit(parse_hand(cards)), in_any_suit(parse_hand(dealer_cards))
        chart = self._chart_for(len(hand), shown, doubled, free) if self.charts else self.chart
        return choose(chart, hand, shown[0], legal)

    def _chart_for(self, size: int, dealer_cards: Sequence[str], doubled: bool, free: bool) -> Chart:
        names = [DOUBLED] * doubled + [FREE] * free
        names += [BY_HOLE_CARD.format(LABELS[card]) for card in dealer_cards[1:]]
        names += [BY_SIZE.format(fewer) for fewer in range(size, 1, -1)]
        return next((self.charts[name] for name in names if name in self.charts), self.chart)
