"""Builds the prompt for a view, and parses the player's answer. What is legal and its cost come from the view."""

import re
from typing import Literal, NamedTuple

from rich.text import Text

from blackjack_api.client.drop_in import bets_from_bankroll, is_drop_in
from blackjack_api.terminal.bets import TypedBet
from blackjack_api.terminal.names import name_of, names_by_seat
from blackjack_api.terminal.screen import text
from blackjack_api.values.events import MoveOption, TournamentProgress
from blackjack_api.values.money import cents_of, format_money, parse_money
from blackjack_api.values.variants import MoveInfo, VariantInfo
from blackjack_api.values.views import SeatView, TableView, You

_COMMAND_KEYS = "lqtu"  # look, quit, top up and undo, so no move may have them
_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}


class Question(NamedTuple):
    kind: Literal["bet", "move", "offer", "top-up", "broke", "cover", "rejoin", "wait"]
    prompt: Text


def you_in(view: TableView) -> You:
    assert view.you is not None, "the player is signed in"
    return view.you


def own_seat(view: TableView) -> SeatView | None:
    return next((seat for seat in view.seats if seat.seat == you_in(view).seat), None)


def is_full(view: TableView) -> bool:
    return len(view.seats) >= int(view.rules["seats"])


def funds(view: TableView) -> int:
    seat = own_seat(view)
    return cents_of(you_in(view).bankroll or (seat.stake if seat else "0"))


def seat_with_a_bet(view: TableView) -> SeatView | None:
    """Return the last of the player's seats whose bet can still be taken back."""
    own = (seat for seat in reversed(view.seats) if view.hot_seat or seat.seat == you_in(view).seat)
    return next((seat for seat in own if seat.bet != "0.00"), None) if view.phase == "betting" else None


def max_amount(view: TableView) -> str | None:
    """Return the most that a bet or a move's amount may be, or None if no amount is possible now."""
    return None if (most := you_in(view).max_bet) == "0.00" else most


def option_for(view: TableView, action: str) -> MoveOption:
    return next(option for option in you_in(view).options if option.action == action)


def reduced_amount(view: TableView, option: MoveOption) -> str | None:
    """Return what the player can put on a legal move that they cannot pay in full, or else None."""
    return max_amount(view) if option.legal and cents_of(option.cost) > funds(view) else None


def move_word(view: TableView, move: MoveInfo) -> str:
    """Return a move's title in lower case. The surrender of a doubled hand is known as a rescue."""
    is_doubled = any(option.reason == "hand_doubled" for option in you_in(view).options)
    return "rescue" if move.name == "surrender" and is_doubled else move.title.lower()


def _moves_by_key(view: TableView, game: VariantInfo) -> dict[str, MoveInfo]:
    """Give each move the first free letter of its word as a key, or else the whole word."""
    moves: dict[str, MoveInfo] = {}
    for move in game.moves:
        if move.needs != "take":  # that kind is answered with y or n
            word = move_word(view, move)
            free = (each for each in word if each.isalpha() and each not in (*_COMMAND_KEYS, *moves))
            moves[next(free, word)] = move
    return moves


def _label(view: TableView, key: str, move: MoveInfo) -> str:
    """Label a move as in `s[p]lit`, with its cost where that is unusual."""
    option, label = option_for(view, move.name), move_word(view, move).replace(key, f"[{key}]", 1)
    if move.needs is None and (amount := reduced_amount(view, option)):
        return f"{label} (for {amount})"
    return f"{label} (free)" if option.free else label


def open_offer(view: TableView, game: VariantInfo) -> MoveInfo | None:
    """Return the move that awaits a yes or a no, such as insurance."""
    return next((move for move in game.moves if move.needs == "take" and move.name in you_in(view).actions), None)


def _box(view: TableView) -> str:
    seat, turn = own_seat(view), view.turn
    if seat and seat.boxes > 1 and turn and turn.seat == seat.seat:
        return f"Box {seat.hands[turn.hand or 0].box + 1}: "
    return ""


def _prompt(view: TableView, words: str) -> Text:
    seat = own_seat(view)
    name = f"{name_of(seat or view.dealer)}: " if view.hot_seat else ""
    keys = text(words)
    keys.highlight_regex(r"\[.+?\]", "bold yellow")
    return Text.assemble(text(name, "bold cyan"), keys)


def usual_bet(view: TableView, last_bet: TypedBet | None) -> TypedBet:
    """Return what Enter bets: the last bet if it is still possible, or else one box of the nearest amount."""
    you, least = you_in(view), cents_of(view.rules["min_bet"])
    amount = format_money(max(min(cents_of(last_bet.amount) if last_bet else 0, cents_of(you.max_bet)), least))
    if last_bet and last_bet.amount == amount and last_bet.fits(view.rules, funds(view)):
        return last_bet
    return TypedBet(amount)


def amount_placed(view: TableView, bet: TypedBet) -> str:
    """Read the amount on each box from the view that the server returned for this bet."""
    if (seat := own_seat(view)) is None:  # a drop-in table has dealt, settled and freed the seat
        result = you_in(view).last_result
        assert result is not None
        return result.hands[0].bet
    if view.phase == "betting" and cents_of(seat.bet):  # not dealt yet
        return format_money(cents_of(seat.bet) // bet.boxes - sum(map(cents_of, bet.side.values())))
    return seat.hands[0].bet


def _bet_question(view: TableView, last_bet: TypedBet | None) -> Question:
    bet = usual_bet(view, last_bet)
    usual = bet.amount if bet == TypedBet(bet.amount) else f"the same again, {format_money(bet.total)} in all"
    if most := max_amount(view):
        return Question("bet", _prompt(view, f"Bet {view.rules['min_bet']} to {most}, [Enter] for {usual}"))
    return Question("bet", _prompt(view, f"Your own limits allow no bet now. [Enter] to try {bet.amount}, or [q]uit"))


def question_in(view: TableView, game: VariantInfo, last_bet: TypedBet | None) -> Question:
    you, seat, least = you_in(view), own_seat(view), view.rules["min_bet"]
    hint = " [?]hint" if view.rules.get("advice") else ""
    if "bet" in you.actions:
        return _bet_question(view, last_bet)
    if offer := open_offer(view, game):
        price, less = (you.max_bet, ", or type less") if max_amount(view) else (option_for(view, offer.name).cost, "")
        return Question("offer", _prompt(view, f"{offer.title}, for {price}? [y]es [n]o{less}{hint}"))
    if you.actions:
        moves = [_label(view, key, move) for key, move in _moves_by_key(view, game).items() if move.name in you.actions]
        return Question("move", _prompt(view, _box(view) + " ".join(moves) + hint))
    if you.seat is None and you.queue_position is None and not is_drop_in(view):
        return Question("rejoin", _prompt(view, "You have no seat. Sit down again? [y]es [n]o"))
    if view.maintenance is True and view.phase == "betting":
        return Question("wait", text("Waiting for the end of maintenance", "italic"))
    if view.tournament:
        return Question("wait", text(_waiting_in_tournament(view, view.tournament), "italic"))
    # Someone from another tenant is offered no bet either, whatever their bankroll.
    is_broke = you.bankroll is not None and not view.own_currency and cents_of(you.bankroll) < cents_of(least)
    has_room = view.solo or (is_drop_in(view) and is_broke and not seat and not is_full(view))
    if has_room and view.phase == "betting" and view.status == "open":
        short = f"You have {you.bankroll}, and the least bet is {least}."
        return Question("broke", _prompt(view, f"{short} [Enter] to ask for a refill, or [q]uit"))
    is_short = seat and seat.bet == "0.00" and cents_of(seat.stake) < cents_of(least)
    if seat and is_short and not bets_from_bankroll(view) and view.phase == "betting":
        return Question("top-up", _prompt(view, f"Your stake is {seat.stake}. Top up by how much? Or [q]uit"))
    if view.hot_seat and view.dealer.player and view.status == "open" and not view.turn and not view.deadline:
        short = f"{name_of(view.dealer)} has {view.dealer.stake} and cannot cover the bets."
        return Question("cover", text(f"{short} Top up by how much? Or [q]uit"))
    return Question("wait", text(_waiting_for(view, game), "italic"))


def _waiting_in_tournament(view: TableView, progress: TournamentProgress) -> str:
    seat = you_in(view).seat
    who = names_by_seat(view).get(view.turn.seat or 0, "the others") if view.turn else "the deal"
    waiting = f"Waiting for {who}" + (" to bet" if view.turn and view.phase == "betting" else "")
    if progress.playoff:
        return waiting if seat in progress.playoff else f"{waiting}; you are not in the play-off"
    return f"{waiting}; you are out of chips" if seat in progress.out else waiting


def _waiting_for(view: TableView, game: VariantInfo) -> str:
    seat = own_seat(view)
    if place := you_in(view).queue_position:
        return f"You are number {place} in the queue"
    if is_drop_in(view) and not seat and (view.turn or is_full(view)):
        return f"{'The table is full' if is_full(view) else 'A round is running'}; you can bet when the round is over"
    if view.turn:
        who = "the others" if view.turn.seat is None else names_by_seat(view).get(view.turn.seat, "the dealer")
        return f"Waiting for {who}" + ("; you play from the next round" if seat and not seat.hands else "")
    if view.status != "open":
        return f"The table is {view.status}" + (f": {view.pause_message}" if view.pause_message else "")
    if game.player_deals and view.dealer.player is None:
        return "Waiting for someone to deal"
    if seat and seat.bet == "0.00":
        return "Waiting until the dealer can cover a bet"
    if seat_with_a_bet(view):
        return "Waiting for the deal; u takes your bet back"
    return "Waiting for the deal" if seat else "Waiting for bets"


def read_move(view: TableView, game: VariantInfo, words: list[str]) -> tuple[MoveInfo, list[str]]:
    """Parse a move, legal or not, and the words of its amount, as in `d`, `d 5`, `d5` or `double for 5`."""
    moves = _moves_by_key(view, game)
    spellings = {each: move for move in moves.values() for each in (move.name, move_word(view, move))} | moves
    if "hit" in spellings:
        spellings.setdefault("h", spellings["hit"])  # also where the game has another title for it
    if (typed := " ".join(words)) in spellings:
        return spellings[typed], []
    if (found := re.fullmatch(r"([a-z_ ]+?)(?: for)? ?([^a-z_ ].*)", typed)) and found[1] in spellings:
        return spellings[found[1]], found[2].split()
    offered = ", ".join(move_word(view, move) for move in moves.values() if move.name in you_in(view).actions)
    raise ValueError(f"Choose one of: {offered}. Or type help.")


def read_yes_or_no(word: str) -> bool:
    if word not in _YES_OR_NO:
        raise ValueError("Answer y or n.")
    return _YES_OR_NO[word]


def read_offer_answer(view: TableView, words: list[str]) -> tuple[bool, str | None]:
    """Parse whether an offer such as insurance is taken, and for how much where the player may say."""
    if not (most := max_amount(view)):
        return read_yes_or_no(" ".join(words)), None
    match words:
        case [word] if word in _YES_OR_NO:
            return (True, most) if _YES_OR_NO[word] else (False, None)
        case ["y" | "yes", amount] | ["y" | "yes", "for", amount] | [amount] if not amount.isalpha():
            return True, read_amount([amount])
    raise ValueError(f"Answer y or n, or type an amount up to {most}.")


def read_amount(words: list[str]) -> str:
    return format_money(parse_money(" ".join(words)))
