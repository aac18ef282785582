"""Computes the house edge of each side bet by enumerating every deal. A "line" is one winning row of a pay table.

The deals that make each line are cached, and so are their chances for each shoe, so a new pay table costs little.
The cards that players draw in between are unseen when the bet is made, so they change nothing.

It relies on two facts, which a test checks for every bet. The order of a box's two cards does not matter. A bet that
uses the dealer's whole hand does so on every deal, and looks only at the values of the dealer's cards.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import perm, prod

from tables.engine.cards import DECK, VALUE, Written, count, parse_cards
from tables.engine.side_bets.catalog import SIDE_BETS, TWO_CARDS, WHOLE_HAND
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.shoes import cards_left

Cards = tuple[str, ...]
CardCopies = tuple[tuple[str, int], ...]  # how many of each card
DrawingTotals = frozenset[tuple[int, bool]]  # the totals, hard or soft, on which the dealer draws
# (line, number of cards) -> each set of cards that makes the line, with its number of orders
Deals = Mapping[tuple[str | None, int], list[tuple[CardCopies, int]]]

_OF_VALUE = {VALUE[card]: card for card in DECK}  # one card stands for all cards of its value
_ANY_PAIR = DECK[:2]
_TOO_THIN = "Too few cards are left to decide a side bet."


def side_bet_edges(rules: BlackjackRules, without: Written = ()) -> dict[str, float]:
    """Return the house edge of each side bet on offer, in percent. `without` lists cards that have left the shoe.

    Raise `ServiceError` if the shoe never had them, and ValueError if too few remain.
    """
    if not rules.side_bets:
        return {}
    shoe = tuple((+cards_left(rules, parse_cards(without))).items())
    draws = frozenset(hand for hand in product(range(22), (False, True)) if rules.dealer_draws(*hand))
    return {
        name: 100 * (1 - sum(chance * (pays[line] + 1) for line, chance in _chances(name, shoe, draws).items()))
        for name, pays in rules.side_bets.items()
    }


def insurance_edge(rules: BlackjackRules) -> float:
    """Return the house edge of always taking insurance, in percent. It pays 2:1, and the dealer's ace is gone."""
    tens = rules.decks * sum(VALUE[card] == 10 for card in rules.deck())
    return 100 * (1 - 3 * tens / (rules.decks * len(rules.deck()) - 1))


@lru_cache(1024)
def _chances(name: str, shoe: CardCopies, draws: DrawingTotals) -> dict[str, float]:
    """Return the chance of each winning line."""
    in_shoe: Counter[str] = Counter()
    by_value = SIDE_BETS[name].needs(_ANY_PAIR) == WHOLE_HAND
    for card, copies in shoe:
        in_shoe[_OF_VALUE[VALUE[card]] if by_value else card] += copies
    if (size := in_shoe.total()) < 4:
        raise ValueError(_TOO_THIN)
    chances: defaultdict[str | None, float] = defaultdict(float)
    for (line, length), deals in (_whole_hands(name, draws) if by_value else _first_cards(name)).items():
        if ways := sum(orders * prod([perm(in_shoe[card], times) for card, times in cards]) for cards, orders in deals):
            chances[line] += ways / perm(size, length)
    if by_value and sum(chances.values()) < 1 - 1e-9:  # the dealer could run out of cards
        raise ValueError(_TOO_THIN)
    return {line: chance for line, chance in chances.items() if line}


@cache
def _first_cards(name: str) -> Deals:
    """List the winning deals of a box's two cards with the dealer's first, or first two."""
    bet, wins = SIDE_BETS[name], Counter[tuple[str, Cards]]()
    up_cards = [(card,) for card in DECK]
    for pair in combinations_with_replacement(DECK, 2):
        for dealer in product(DECK, DECK) if bet.needs(pair) == TWO_CARDS else up_cards:
            if line := bet.line(pair, dealer):
                wins[line, tuple(sorted(pair + dealer))] += len(set(pair))
    return _grouped((line, cards, orders) for (line, cards), orders in wins.items())


@cache
def _whole_hands(name: str, draws: DrawingTotals) -> Deals:
    """List every hand that the dealer can end with, including those that lose the bet."""
    return _grouped((SIDE_BETS[name].line(_ANY_PAIR, cards), cards, orders) for cards, orders in _dealer_hands(draws))


def _dealer_hands(draws: DrawingTotals) -> Iterator[tuple[Cards, int]]:
    drawing: Counter[Cards] = Counter({(): 1})
    while drawing:
        longer: Counter[Cards] = Counter()
        for (cards, orders), card in product(drawing.items(), _OF_VALUE.values()):
            longer[tuple(sorted((*cards, card)))] += orders
        drawing = Counter({cards: orders for cards, orders in longer.items() if count(cards) in draws})
        yield from (longer - drawing).items()


def _grouped(deals: Iterable[tuple[str | None, Cards, int]]) -> Deals:
    groups = defaultdict(list)
    for line, cards, orders in deals:
        groups[line, len(cards)].append((tuple((card, cards.count(card)) for card in set(cards)), orders))
    return groups
