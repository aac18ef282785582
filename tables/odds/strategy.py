"""Playing by a basic-strategy chart, as the API gives it. Clients use this too, so it needs no NumPy."""

from collections.abc import Container, Sequence

from tables.engine.cards import VALUE, count

# By kind of hand ("hard", "soft", "pairs"), then its total or the paired card, then the dealer's card: a cell.
# Cards are "2" to "9", "T" and "A". Hard totals run from 4 to 21, soft ones from 12 to 21.
Chart = dict[str, dict[str, dict[str, str]]]

# A cell lists moves, best first, down to one that is always legal: "DS" is "double, or else stand".
MOVES = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
LABELS = {card: "A23456789T"[value - 1] for card, value in VALUE.items()}


def choose(chart: Chart, cards: Sequence[str], up_card: str, legal: Container[str]) -> str:
    if VALUE[cards[0]] == VALUE[cards[1]] and "split" in legal:
        row = chart["pairs"][LABELS[cards[0]]]
    else:
        total, soft = count(cards)
        row = chart["soft" if soft else "hard"][str(total)]
    for letter in row[LABELS[up_card]]:
        if letter == "S" or MOVES[letter] in legal:  # a hand that is asked may always stand
            return MOVES[letter]
    return "stand"
