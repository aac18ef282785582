"""What a variant declares, and what it gets without declaring it."""

import pytest

from tables.engine import hands, rounds
from tables.engine.cards import count
from tables.engine.rules import TableRules
from tables.engine.variant import Move, MoveSpec, Variant
from tables.engine.variants import VARIANTS, every_rule
from tests.support.felt import DEALER, Felt, refused

# Each rule's default, and then its lowest and highest value or its choices.
SHARED_RULES = {
    "seats": (7, 1, 50),
    "min_bet": ("1.00",),
    "max_bet": ("500.00",),
    "turn_seconds": (10, 1, 3600),
    "bet_seconds": (10, 1, 3600),
    "pause_seconds": (0, 0, 60),
    "idle_rounds": (3, 1, 100),
    "idle_seconds": (300, 1, 86400),
    "drop_in": (False,),
}
BLACKJACK_RULES = {
    "decks": (6, 1, 100),
    "penetration": (0.75, 0, 0.9),
    "dealer_hits_soft_17": (False,),
    "hole_card": (True,),
    "face_down": (False,),
    "blackjack_pays": ("3:2", "3:2", "6:5", "1:1", "2:1"),
    "insurance": (False,),
    "surrender": ("none", "none", "late"),
    "charlie": (None, 5, 8),
    "double_on": ("any", "any", "9-11", "10-11", "none"),
    "double_after_split": (True,),
    "max_hands": (4, 1, 8),
    "split_by": ("value", "value", "rank"),
    "resplit_aces": (False,),
    "hit_split_aces": (False,),
    "advice": (True,),
    "early_surrender": ("none", "none", "any", "ten"),
    "for_less": (False,),
    "burn": (0, 0, 5),
    "boxes": (1, 1, 3),
    "side_bets": ({},),
    "max_side_bet": ("25.00",),
}
PONTOON_RULES = {"decks": (1, 1, 1), "penetration": (0, 0, 0), "buy_limit": (0.5, 0, 1)}
EXPOSURE_RULES = BLACKJACK_RULES | {
    "decks": (8, 1, 100),
    "blackjack_pays": ("1:1", "3:2", "6:5", "1:1", "2:1"),
    "double_on": ("9-11", "any", "9-11", "10-11", "none"),
    "max_hands": (2, 1, 8),
}
FREE_BET_RULES = BLACKJACK_RULES | {"dealer_hits_soft_17": (True,), "resplit_aces": (True,)}
SPANISH_RULES = BLACKJACK_RULES | {
    "surrender": ("late", "none", "late"),
    **dict.fromkeys(["resplit_aces", "hit_split_aces", "rescue"], (True,)),
}


@pytest.mark.parametrize(
    ("variant", "own_rules"),
    [
        ("blackjack", BLACKJACK_RULES),
        ("pontoon", PONTOON_RULES),
        ("exposure", EXPOSURE_RULES),
        ("freebet", FREE_BET_RULES),
        ("spanish21", SPANISH_RULES),
    ],
)
def test_the_rules_have_the_documented_defaults_and_values(variant, own_rules):
    declared = {
        name: (rule.default, *(rule.choices if rule.low is None else (rule.low, rule.high)))
        for name, rule in VARIANTS[variant].rule_fields.items()
    }
    assert declared == SHARED_RULES | own_rules


def test_every_rule_covers_all_variants_and_a_shared_one_is_described_as_blackjack_has_it():
    rules = every_rule()
    assert rules.keys() == (SHARED_RULES | SPANISH_RULES | PONTOON_RULES).keys()
    assert (rules["decks"].default, rules["decks"].high, rules["blackjack_pays"].default) == (6, 100, "3:2")


class HighCard(Variant[TableRules]):
    """The least that a variant can say: one card each, and the higher card wins."""

    name = "high_card"
    rules_type = TableRules
    player_deals = True
    moves = {"stand": MoveSpec("Show the cards"), "buy": MoveSpec("Raise the bet", needs="amount")}

    def deal(self, game):
        hands.deal_card(game, game.state.seat(1))
        hands.deal_card(game, None)
        game.give_turn("playing", game.state.seat(1))

    def forbids(self, state, seat, action):
        return None

    def play(self, game, seat, move, cost):
        rounds.stand_open_hands(game)
        hand = seat.hands[0]
        if count(hand.cards) > count(game.state.dealer_hand.cards):
            hands.pay_hand(game, seat, 0, "win", hand.bet)
        else:
            hands.pay_hand(game, seat, 0, "lose", -hand.bet)
        rounds.finish_round(game)

    def play_for(self, game, seat):
        self.play(game, seat, Move("stand"), cost=0)


@pytest.fixture
def high_card(monkeypatch):
    monkeypatch.setitem(VARIANTS, HighCard.name, HighCard())
    felt = Felt("4D JS", variant=HighCard.name)
    felt.join(DEALER, "1", dealer=True)
    felt.join(1, "500")
    return felt


def test_a_variant_that_names_no_exposure_limits_no_bet_by_the_dealers_stake(high_card):
    assert high_card.view(1)["you"]["max_bet"] == "500.00"


def test_a_variant_that_names_no_cost_lets_an_empty_stake_play_the_round_out(high_card):
    high_card.bet(1, "500")
    assert high_card.seat()["stake"] == "0.00"
    high_card.move(1, "stand")
    assert (high_card.hands(), high_card.view()["dealer"]["stake"]) == (["4D lose -500.00"], "501.00")


def test_a_variant_that_names_no_amount_limit_neither_offers_nor_takes_a_move_with_an_amount(high_card):
    high_card.bet(1)
    assert high_card.actions() == ["stand"]
    with refused("invalid", "The most for one buy is 0.00"):
        high_card.move(1, "buy")
