"""What sets a table's game apart. A view has only the rules that a table may change, so the engine is asked."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import msgspec

from blackjack_api.values.events import HandView
from blackjack_api.values.views import TableView
from tables.engine.cards import DECK, RANKS, count
from tables.engine.narration import in_words
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules, Ratio

_MAX_HAND_SIZE = 9


def _rules_of(view: TableView) -> BlackjackRules | None:
    """None for a game that is no kind of blackjack, or that only a newer server knows."""
    if view.variant not in VARIANTS:
        return None
    try:
        rules = msgspec.convert(view.rules, VARIANTS[view.variant].rules_type)
    except msgspec.ValidationError:
        return None
    return rules if isinstance(rules, BlackjackRules) else None


def house_pays(view: TableView, action: str, hand: HandView) -> bool:
    rules = _rules_of(view)
    return rules is not None and rules.house_pays(action, list(filter(None, hand.cards)))


def _listed(items: list[str]) -> str:
    return " or ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _ranks(ranks: list[str]) -> str:
    return _listed([rank.replace("T", "10") for rank in ranks])


def _free_moves(rules: BlackjackRules) -> Iterator[str]:
    hands = [(f"{first}S", f"{second}S") for first, second in combinations_with_replacement(RANKS, 2)]
    if totals := sorted({count(hand)[0] for hand in hands if rules.house_pays("double", hand)}):
        yield f"A double on {_listed(list(map(str, totals)))} is free: the house puts up the chips."
    paid = [rank for rank in RANKS if not rules.house_pays("split", [f"{rank}S"] * 2)]
    if len(paid) < len(RANKS):
        yield "A split is free" + (f", except of {_ranks(paid)}." if paid else ".")


def traits(view: TableView) -> Iterator[str]:
    """Each way in which it is not plain blackjack, as a sentence."""
    if not (rules := _rules_of(view)):
        return
    if missing := [rank for rank in RANKS if f"{rank}S" in set(DECK) - set(rules.deck())]:
        yield f"A deck has {len(rules.deck())} cards, with no {_ranks(missing)}."
    if not rules.hides_hole_card():
        yield "Both of the dealer's cards lie face up."
    if rules.total_wins(20, 20) < 0:
        yield "The dealer wins ties."
    if rules.total_wins(20, 22) == 0:
        yield "A dealer's 22 is a push."
    if rules.wins_outright(21, 3):
        yield "Your 21 always wins."
    elif rules.natural_wins(against_natural=True)[0]:
        yield "Your natural beats the dealer's."
    if not rules.forbids_double(11, 3, after_split=False):
        yield "A hand of any number of cards may double."
    yield from _free_moves(rules)


def bonuses(view: TableView) -> dict[str, str]:
    """What each bonus pays, found by trying every 21 of three cards and one of each greater length."""
    if not (rules := _rules_of(view)):
        return {}
    threes = list(combinations_with_replacement(rules.deck(), 3))
    hands: list[tuple[str, ...]] = [hand for hand in threes if count(hand)[0] == 21]
    for twos in range(1, _MAX_HAND_SIZE - 2):
        hands.append(next(hand for three in threes if count(hand := three + ("2S",) * twos)[0] == 21))
    lines: dict[str, Ratio] = dict(filter(None, map(rules.bonus, hands)))
    ranked = sorted(lines.items(), key=lambda line: (-line[1][0] / line[1][1], line[0]))
    return {in_words(line): f"{wins}:{per}" for line, (wins, per) in ranked}
