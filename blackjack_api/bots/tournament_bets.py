"""How much a bot bets in a tournament, where only its place counts and not the chips that it keeps."""

import random

from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.views import TableView, stack_of

ENDGAME_HANDS = 3
# Shares of the stack, in percent. They vary, or bots that are dealt alike would keep tying.
_EARLY_SHARE, _RACE_SHARE, _PLAYOFF_SHARE = (1, 5), (5, 15), (20, 50)


def _wanted(view: TableView, least: int) -> int:
    assert view.you
    assert view.tournament
    progress = view.tournament
    stack = next(stack_of(seat) for seat in view.seats if seat.seat == view.you.seat)
    others = sorted((seat for seat in view.seats if seat.seat != view.you.seat), key=stack_of, reverse=True)
    places = progress.advance or 1
    if progress.playoff or len(others) < places or progress.hands - progress.hand >= ENDGAME_HANDS:
        share = _PLAYOFF_SHARE if progress.playoff else _EARLY_SHARE if others else _RACE_SHARE
        return stack * random.randint(*share) // 100
    # Hands at one table tend to win together, so it bets what passes its rival for the last place if both win.
    rival = others[places - 1]
    return stack_of(rival) + cents_of(rival.bet) - stack + least


def tournament_bet(view: TableView) -> str:
    """Return a bet within the limits: small at first, and in a knockout's last hands enough to make the cut."""
    assert view.you
    least = cents_of(view.rules["min_bet"])
    in_units = -(-_wanted(view, least) // least) * least  # rounded up, and so whole where amounts must be
    return format_money(max(least, min(in_units, cents_of(view.you.max_bet))))
