"""The terminal's own words for the API's errors, chosen by `reason`. The server's name routes and fields."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from blackjack_api.client import ApiError
from blackjack_api.values.errors import InvalidValue

_TOO_LATE = ("turn_moved_on", "turn_timed_out", "round_moved_on", "no_round", "other_turn")
_PAID_IN_APP = ("stake_needs_key", "wrong_payment", "pay_not_taken", "pay_needs_idempotency_key")
_LOSS_LIMIT = "Your loss limit is {max} in {period}, which leaves {left} with your live bets."
WORDINGS = dict.fromkeys(_TOO_LATE, "Too late: the table has moved on.") | {
    # Amounts and bets
    "not_an_amount": "Type an amount in plain digits, such as 10 or 10.50.",
    "amount_has_comma": "A comma is ambiguous. Use a point for the cents and no separators, as in 1000.50.",
    "amount_too_precise": "An amount has at most two decimal places.",
    "amount_not_whole": "Type a whole amount, without cents.",
    "amount_too_large": "An amount is at most {max}.",
    "amount_not_positive": "The amount must be above zero.",
    "bet_below_min": "The smallest bet at this table is {min}.",
    "bet_above_max": "The largest bet at this table is {max}.",
    "side_bet_above_main": "A side bet may not be larger than the main bet, {max}.",
    "side_bet_above_max": "The most for a side bet at this table is {max}.",
    "bet_already_placed": "You have already bet {amount} on this round.",
    "round_running": "Too late: a round is running. You can bet when it is over.",
    "take_back_limit": "You can take back only {max} bets from one deal to the next.",
    "dealer_stake_too_small": "The dealer's stake cannot cover that. The most you can bet is {max}.",
    "no_dealer": "Nobody is dealing. A player can take that seat with --dealer.",
    # Funds and the player's own limits
    "stake_too_small": "That takes {cost}, and your stake is {available}. Add to it with t and an amount.",
    "bankroll_too_small": "That takes {cost}, and your bankroll is {available}.",
    **dict.fromkeys(_PAID_IN_APP, "Bets, and moves that cost more, are placed in the app."),
    "payment_cancelled": "The app has cancelled that bet.",
    "app_keeps_balances": "Your coins are in the app, so you have no bankroll here.",
    "user_may_not": "Your app does not allow that here.",
    "no_bankroll": "Your coins are in the app, so you play at @me or at its drop-in tables.",
    "top_up_limit": "You can top up only {max} times from one deal to the next.",
    "refill_not_needed": "A refill is for players with less than {below}. You have {worth}, chips in play included.",
    "refill_already_taken": "You have had today's refill. The next can be had from {until}.",
    "refills_disabled": "This server gives no refills.",
    "daily_cap": "You have won {max} from other players today, which is the cap. It lifts at {until}.",
    "on_a_break": "You are on a break until {until}.",
    "own_max_bet": "Your own bet limit is {max}, and raising it takes 24 hours.",
    "own_max_bet_until": "Your own bet limit is {max} until {until}.",
    "loss_limit": _LOSS_LIMIT + " Raising it takes 24 hours.",
    "loss_limit_until": _LOSS_LIMIT + " It lifts enough for this by {until}.",
    # Moves
    **dict.fromkeys(("move_takes_no_amount", "unknown_field"), "At this table, that move takes no {field}."),
    "amount_above_max": "The most for one {action} is {max}.",
    "hand_doubled": "A doubled hand can only stand, or be rescued.",
    "split_ace": "A split ace gets one card only.",
    "no_doubling": "This table has no doubling.",
    "total_cannot_double": "This table doubles only on hard {double_on}.",
    "double_needs_two_cards": "Only a hand of two cards can double.",
    "no_double_after_split": "This table has no doubling after a split.",
    "not_a_pair": "Only a pair can be split.",
    "not_same_rank": "This table splits only cards of the same rank.",
    "no_resplit_aces": "This table does not split aces a second time.",
    "too_many_hands": "This table's limit of hands for a box is {max_hands}.",
    "no_surrender": "This table has no surrender.",
    "surrender_too_late": "Surrender is only a hand's first decision, and never after a split.",
    "no_surrender_against_ace": "This table has no surrender against an ace.",
    "needs_second_card": "Nobody can sit on one card.",
    "dealer_cannot_buy": "The dealer can only draw.",
    "buy_after_fifth_card": "No card can be bought after the fifth.",
    "fifth_card_cannot_bust": "A fifth card cannot be bought where it cannot bust.",
    "bet_too_small_to_buy": "At this table, that bet is too small to buy on.",
    # Seats and tables
    "no_seat": "You have no seat at this table.",
    "still_queued": "You have no seat yet. You are still in the queue.",
    "queue_full": "The table is full, and so is its queue of {max}. Try another.",
    "table_not_open": "This table is {status}: it takes no new players and no bets.",
    "paused_by_staff": "Staff have paused this table: {why}",
    "original_paused": "This table is paused, because {like}, whose game it plays, is paused.",
    "maintenance": "No bets are taken during maintenance. You can play on when it is over.",
    "new_season": "A new season is starting. You can play again once any round that you are in has ended.",
    "table_full": "The table is full for this round. Bet again when it is over.",
    "no_bet_here": "You have no bet in this round.",
    "seats_are_by_bet": "At a drop-in table, a bet takes a seat for one round.",
    "cannot_be_drop_in": "Only a listed table that the house deals can be a drop-in table.",
    "drop_in_while_seated": "That can change only while nobody is seated.",
    "buy_in_below_min": "Bring at least the minimum bet, {min}.",
    "dealer_buy_in_too_small": "The dealer needs at least {min}, to cover a minimum bet from every seat.",
    "player_not_here": "Nobody here has the username {name}. Type who to see them.",
    "cannot_kick_self": "You cannot kick yourself. Type q to leave.",
    "not_an_integer": "Give a whole number from {min} to {max}.",
    "not_a_choice": "Choose one of: {choices}.",
    "like_not_open": "No listed table {like} is open.",
    "limit_outside_parent": "Give an amount from {min} to {max}, the limits of the table whose game this is.",
    "seats_above_parent": "Give at most {max}, the seats of the table whose game this is.",
    "private_table_limit": "You have {max} private tables, which is the limit. To make room, type delete at one.",
    # Tournaments
    "tournament_not_found": "There is no tournament {tournament}. A private one takes its invite link.",
    "tournament_started": "This tournament has already started.",
    "tournament_over": "This tournament is over.",
    "tournament_full": "This tournament is full, with {max} entrants.",
    "already_entered": "You have already entered this tournament.",
    "not_entered": "You have not entered this tournament.",
    "not_the_host": "Only its host can start this tournament.",
    "prize_above_cap": "With your entry, someone could win more from other players than the daily cap of {max}.",
    "other_bet": "Bets are made in turn, and it is the turn of seat {seat}.",
    "not_in_tournament": "A tournament's table has no {action}.",
    "run_by_tournament": "This table is run by its tournament.",
    # Names
    **dict.fromkeys(("username_taken", "username_taken_short_key"), "The name {username} is taken."),
    "bad_username": "{message}",
    "registration_closed": "Registration is closed. Ask the operator for an account.",
    "wrong_credentials": "The name or the password is wrong, or this player has no password.",
    "second_factor_missing": "This account needs the code of its second factor.",
    "second_factor_wrong": "That code is wrong, or has been used.",
    "wrong_length": "Give 1 to {max} characters.",
    "unprintable": "The character {character} is not printable text.",
    "name_of_staff": "This could be taken for a member of staff. Choose another name.",
    "name_locked": "Staff have locked your display name, so only they can change it.",
    **dict.fromkeys(("banned", "player_disabled"), "You are banned. {why}"),
    **dict.fromkeys(("banned_until", "player_disabled_until"), "You are banned until {until}. {why}"),
    "name_invisible": "Give at least one character that can be seen.",
    "name_reserved": "This could be taken for the house's dealer. Choose another name.",
}
TOURNAMENT_WORDINGS = WORDINGS | {"stake_too_small": "That takes {cost}, and your stack is {available}."}


def wording(reason: str | None, params: Mapping[str, Any], wordings: Mapping[str, str] = WORDINGS) -> str | None:
    """Return the terminal's sentence for a reason, or None if it has none or `params` cannot fill it in."""
    with suppress(KeyError):
        return wordings[reason or ""].format_map(params).strip()
    return None


def explain(error: Exception, wordings: Mapping[str, str] = WORDINGS) -> str:
    """Word an error for the player. One with an unknown reason keeps its own message."""
    worded = wording(error.reason, error.params, wordings) if isinstance(error, ApiError | InvalidValue) else None
    return worded or str(error)


@contextmanager
def ignoring(*codes_or_reasons: str) -> Iterator[None]:
    """Like `contextlib.suppress`, for the API errors that have one of these codes or reasons."""
    try:
        yield
    except ApiError as error:
        if error.code not in codes_or_reasons and error.reason not in codes_or_reasons:
            raise
