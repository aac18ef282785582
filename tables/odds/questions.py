"""Checks that a question about one hand has an answer, before any time is spent on the odds."""

from collections.abc import Sequence

from blackjack_api.values.errors import ServiceError
from tables.engine.cards import count, in_any_suit, is_two_card_21
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.rules import cards_shown
from tables.odds.shoes import cards_left


def has_move(rules: BlackjackRules, cards: Sequence[str]) -> bool:
    total, _ = count(cards)
    if len(cards) < 2 or total > 21 or is_two_card_21(cards):
        return False
    if any(rules.wins_outright(total, size) for size in range(2, len(cards) + 1)):
        return False
    return total < 21 or rules.face_down  # a face-down hand gets a turn even on 21, so that its total stays secret


def check_hand(rules: BlackjackRules, cards: Sequence[str], dealer: Sequence[str], without: Sequence[str]) -> None:
    """Raise a `ServiceError` unless this shoe can deal these cards or bare ranks, and they leave a move to make."""
    if not has_move(rules, in_any_suit(cards)):
        raise ServiceError("hand_has_no_move", field="cards")
    if len(dealer) != cards_shown(rules):
        raise ServiceError("wrong_cards_on_show", field="dealer", shown=cards_shown(rules), count=len(dealer))
    if is_two_card_21(in_any_suit(dealer)):
        raise ServiceError("dealer_shows_natural", field="dealer")
    gone: list[str] = []
    for field, more in (("without", without), ("dealer", dealer), ("cards", cards)):
        gone += more
        cards_left(rules, gone, field)
