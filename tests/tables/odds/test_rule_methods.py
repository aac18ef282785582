"""The calculator asks the methods of the rules, so it follows a subclass whose fields are all blackjack's."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tables.engine.cards import VALUE, count
from tables.engine.rules import TableRules
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse, move_values
from tables.odds.lookup import has_odds
from tables.odds.rules import OddsRules
from tests.tables.engine import overridden_rules as games


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        (games.NoSplits, {"max_hands": 1}),
        (games.SplitAcesDraw, {"hit_split_aces": True}),
        (games.AlwaysSurrender, {"surrender": "late"}),
        (games.FourCardsWin, {"charlie": 4}),
    ],
)
def test_a_method_counts_as_the_house_rule_that_says_the_same(rules, fields):
    by_fields = replace(BlackjackRules(), **fields)  # which checks nothing, so it allows a Charlie of four
    assert OddsRules.of(rules()) == OddsRules.of(by_fields) != OddsRules.of(BlackjackRules())


def test_the_shoe_is_counted_from_the_deck():
    assert OddsRules.of(games.NoTens(decks=2)).shoe == (8,) * 9 + (24,)


def test_a_triple_natural_is_worth_its_chance_times_the_extra_payout():
    # From one deck: an ace and a ten in either order, and then no natural for the dealer.
    paid = (2 * 4 * 16) / (52 * 51) * (1 - (2 * 3 * 15) / (50 * 49))
    usual, triple = (analyse(rules(decks=1, max_hands=1)) for rules in (BlackjackRules, games.NaturalPaysTriple))
    assert usual.house_edge - triple.house_edge == pytest.approx(100 * paid * (3 - 1.5))


def test_the_chart_doubles_only_where_the_method_allows():
    chart = analyse(games.DoubleOn11Only(max_hands=1)).chart
    rows = {(kind, row) for kind in chart for row, cells in chart[kind].items() if "D" in "".join(cells.values())}
    assert rows == {("hard", "11")}


def standing_value(rules, hand, up_card):
    """By dealing out every hand that the dealer can make. The up card must be one that hides no natural."""

    def value(dealers, shoe):
        total, soft = count(dealers)
        if len(dealers) > 1 and not rules.dealer_draws(total, soft):
            return rules.total_wins(count(hand)[0], total)
        chances = {rank: left / shoe.total() for rank, left in shoe.items()}
        return sum(chance * value([*dealers, rank + "S"], shoe - Counter(rank)) for rank, chance in chances.items())

    def ranks(cards):
        return Counter("T" if VALUE[card] == 10 else card[0] for card in cards)

    return value([up_card], ranks(rules.deck() * rules.decks) - ranks([*hand, up_card]))


@pytest.mark.parametrize(
    "rules_type", [games.DealerStandsOn16, games.DealerHitsSoft18, games.Dealer22Pushes, games.NoTens]
)
@pytest.mark.parametrize("hand", ["KS 3H", "KS 6H", "KS 9H"])
def test_standing_is_worth_what_dealing_out_the_dealers_hands_gives(rules_type, hand):
    rules, usual, cards = rules_type(decks=1, max_hands=1), BlackjackRules(decks=1, max_hands=1), hand.split()
    stand = move_values(rules, cards, "6D")["stand"]
    assert stand == pytest.approx(standing_value(rules, cards, "6D"))
    assert stand != pytest.approx(move_values(usual, cards, "6D")["stand"])


def test_a_relative_of_blackjack_has_odds_and_the_calculator_asks_what_its_dealer_shows():
    assert (OddsRules.of(games.OpenHoleCard()).cards_shown, OddsRules.of(BlackjackRules()).cards_shown) == (2, 1)
    assert (has_odds(games.OpenHoleCard()), has_odds(TableRules())) == (True, False)
