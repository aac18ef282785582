"""A table's rules as plain data for the calculator. Tables whose rules give the same data share one analysis."""

from collections import Counter
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import msgspec

from tables.engine.cards import DECK, VALUE, Written, count, parse_cards
from tables.engine.rules import TableRules
from tables.engine.variants.blackjack_rules import BlackjackRules, Ratio
from tables.odds.bonuses import Bonuses
from tables.odds.shoes import cards_left, require_a_round, with_suits

RULE_SETS_KEPT = 32  # the analysis of each takes about a megabyte, or five where both dealer's cards show
MAX_HAND_SIZE = 22
_BOTH = (False, True)
_OF_EACH_VALUE = DECK[:10]
_IGNORED_RULE_DEFAULTS = {
    name: value for name, value in msgspec.structs.asdict(TableRules()).items() if name != "decks"
}


class DealerRules(NamedTuple):
    draws_on: frozenset[tuple[int, bool]]  # each (total, is soft) on which the dealer draws
    wins: tuple[tuple[int, ...], ...]  # [dealer's total, player's total - 22] -> bets won; low totals are clamped


class OddsRules(NamedTuple):
    shoe: tuple[float, ...]  # how many aces, twos, and so on to tens; an average shoe may hold multiples of 1/64
    tens: tuple[int, ...]  # how many of each kind of ten-value card; only two of one kind are a pair
    dealer: DealerRules
    hole_card: bool
    cards_shown: int  # how many of the dealer's cards are face up
    natural_wins: tuple[Ratio, ...]  # [whether the dealer has a natural too] -> the payout
    surrenders: tuple[bool, ...]  # [whether the dealer shows an ace] -> whether surrender is allowed
    winning_sizes: tuple[int, ...]  # [total] -> the fewest cards that win outright
    bonuses: Bonuses
    doubles: frozenset[tuple[int, int, bool]]  # each (total, number of cards, is from a split) that may double
    rescues: bool  # whether a doubled hand may be surrendered
    free_doubles: frozenset[int]  # the totals on which the house pays
    free_splits: frozenset[int]  # the pairs that the house pays to split, from 0 for aces
    max_hands: int
    resplit_aces: bool
    hit_split_aces: bool
    side_bets: tuple[BlackjackRules, tuple[str, ...]] | None  # the arguments of `side_bet_edges`, if any are offered

    @staticmethod
    def of(rules: BlackjackRules, without: Written = ()) -> "OddsRules":
        """Read a table's rules. `without` lists cards that left the shoe; an invalid list raises `ServiceError`."""
        if gone := parse_cards(without):
            return _read_part_dealt(rules, tuple(sorted(with_suits(rules, gone))))
        return _read_full_shoe(rules, ())


def cards_shown(rules: BlackjackRules) -> int:
    return 2 if rules.hole_card and not rules.hides_hole_card() else 1


def _read_rules(rules: BlackjackRules, without: tuple[str, ...]) -> OddsRules:
    shoe, dealer, sizes = cards_left(rules, without), _read_dealer(rules), range(2, MAX_HAND_SIZE)
    max_hands = next(held for held in range(1, MAX_HAND_SIZE) if rules.forbids_split(("8S", "8H"), held))
    if without:
        require_a_round(shoe, max_hands, max(total for total, soft in dealer.draws_on if not soft))
    values, tens = Counter[int](), Counter[str]()
    by_rank = rules.forbids_split(("KS", "QS"), 1) and not rules.forbids_split(("KS", "KH"), 1)
    for card, copies in shoe.items():
        values[VALUE[card]] += copies
        if VALUE[card] == 10:
            tens[card[0] if by_rank else ""] += copies
    return OddsRules(
        shoe=tuple(values[value] for value in range(1, 11)),
        tens=tuple(sorted(tens.values())),
        dealer=dealer,
        hole_card=rules.hole_card,
        cards_shown=cards_shown(rules),
        natural_wins=tuple(rules.natural_wins(against_natural=each) for each in _BOTH),
        surrenders=tuple(not rules.forbids_surrender(2, False, against_ace) for against_ace in _BOTH),
        winning_sizes=tuple(
            next((size for size in sizes if rules.wins_outright(total, size)), MAX_HAND_SIZE) for total in range(22)
        ),
        bonuses=Bonuses.of(rules, shoe),
        doubles=frozenset(hand for hand in product(range(21), sizes, _BOTH) if not rules.forbids_double(*hand)),
        rescues=rules.rescues(),
        free_doubles=frozenset(
            count(cards)[0] for cards in product(_OF_EACH_VALUE, repeat=2) if rules.house_pays("double", cards)
        ),
        free_splits=frozenset(VALUE[card] - 1 for card in _OF_EACH_VALUE if rules.house_pays("split", (card, card))),
        max_hands=max_hands,
        resplit_aces=not rules.forbids_split(("AS", "AH"), 2),
        hit_split_aces=not rules.forbids_draw(is_split_ace=True),
        side_bets=(msgspec.structs.replace(rules, **_IGNORED_RULE_DEFAULTS), without) if rules.side_bets else None,
    )


_read_full_shoe = lru_cache(4 * RULE_SETS_KEPT)(_read_rules)  # cached, since every request for advice needs it
_read_part_dealt = lru_cache(RULE_SETS_KEPT)(_read_rules)  # apart, so that it never pushes out a table's rules


def _read_dealer(rules: BlackjackRules) -> DealerRules:
    hands = list(product(range(22), _BOTH))
    totals = range(min(total for total, soft in hands if not rules.dealer_draws(total, soft)) - 1, 22)
    wins = tuple(tuple(rules.total_wins(total, dealers) for total in totals) for dealers in range(32))
    return DealerRules(frozenset(hand for hand in hands if rules.dealer_draws(*hand)), wins)
