"""What a view asks of the player, and what a typed answer means."""

import re
from typing import Literal, NamedTuple

from rich.text import Text

from blackjack_api.terminal.bets import TypedBet
from blackjack_api.terminal.game import house_pays
from blackjack_api.terminal.names import name_of, names_by_seat
from blackjack_api.terminal.screen import text
from blackjack_api.values.events import HandView
from blackjack_api.values.money import cents_of, format_money, parse_money
from blackjack_api.values.views import SeatView, TableView, You
from tables.engine.variants import VARIANTS

# A move's key stands in brackets.
_LABELS = {"hit": "[h]it", "stand": "[s]tand", "double": "[d]ouble", "split": "s[p]lit", "surrender": "su[r]render"}
_LABELS_WHERE_A_PLAYER_DEALS = {"buy": "[b]uy", "hit": "[d]raw", "stand": "[s]it"}
_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}


class Question(NamedTuple):
    kind: Literal["bet", "move", "insurance", "top-up", "broke", "cover", "rejoin", "wait"]
    prompt: Text


def player_deals(variant: str) -> bool:
    return variant in VARIANTS and VARIANTS[variant].player_deals


def you_in(view: TableView) -> You:
    assert view.you is not None, "the player is signed in"
    return view.you


def own_seat(view: TableView) -> SeatView | None:
    return next((seat for seat in view.seats if seat.seat == you_in(view).seat), None)


def funds(view: TableView) -> int:
    seat = own_seat(view)
    return cents_of(you_in(view).bankroll or (seat.stake if seat else "0"))


def seat_with_a_bet(view: TableView) -> SeatView | None:
    """Of the seats that the player moves for, the last whose bet can be taken back."""
    own = (seat for seat in reversed(view.seats) if view.hot_seat or seat.seat == you_in(view).seat)
    return next((seat for seat in own if seat.bet != "0.00"), None) if view.phase == "betting" else None


def _awaited_hand(view: TableView) -> HandView | None:
    seat, turn = own_seat(view), view.turn
    return seat.hands[turn.hand or 0] if seat and turn and turn.seat == seat.seat else None


def _is_rescue(view: TableView) -> bool:
    """Only a doubled hand may be given up after its third card."""
    hand = _awaited_hand(view)
    return hand is not None and len(hand.cards) > 2 and "surrender" in you_in(view).actions


def goes_for_less(view: TableView, action: str) -> bool:
    """Whether this move is on offer for any amount up to `you.max_bet`."""
    spec = VARIANTS[view.variant].moves.get(action) if view.variant in VARIANTS else None
    return bool(spec and spec.for_less and view.rules.get("for_less") and action in you_in(view).actions)


def _usual_labels(view: TableView) -> dict[str, str]:
    return _LABELS_WHERE_A_PLAYER_DEALS if player_deals(view.variant) else _LABELS


def _labels(view: TableView) -> dict[str, str]:
    known = _usual_labels(view) | ({"surrender": "[r]escue"} if _is_rescue(view) else {})
    return known | {action: action for action in you_in(view).actions if action not in known}


def _word(label: str) -> str:
    return re.sub(r"[\[\]]", "", label)


def move_word(view: TableView, action: str) -> str:
    """For anyone's move."""
    return _word(_usual_labels(view).get(action, action))


def offered_word(view: TableView, action: str) -> str:
    """As the prompt has it now."""
    return _word(_labels(view).get(action, action))


def _terms(view: TableView, action: str) -> str:
    """What a move costs, where that is not the usual."""
    if not (hand := _awaited_hand(view)):
        return ""
    if action == "surrender" and _is_rescue(view):
        return f" (lose only {format_money(cents_of(hand.bet) // 2)})"
    if goes_for_less(view, action) and cents_of(most := you_in(view).max_bet) < cents_of(hand.bet):
        return f" (for {most})"
    return " (free)" if house_pays(view, action, hand) else ""


def _box(view: TableView) -> str:
    seat, hand = own_seat(view), _awaited_hand(view)
    return f"Box {hand.box + 1}: " if seat and hand and seat.boxes > 1 else ""


def gives_hints(view: TableView) -> bool:
    return bool(view.rules.get("advice"))


def _prompt(view: TableView, words: str) -> Text:
    seat = own_seat(view)
    name = f"{name_of(seat or view.dealer)}: " if view.hot_seat else ""
    keys = text(words)
    keys.highlight_regex(r"\[.+?\]", "bold yellow")
    return Text.assemble(text(name, "bold cyan"), keys)


def usual_bet(view: TableView, last_bet: TypedBet | None) -> TypedBet:
    """What Enter bets: the last bet if it can be placed again, or else one box of as near its amount as may be."""
    you, least = you_in(view), cents_of(view.rules["min_bet"])
    amount = format_money(min(max(cents_of(last_bet.amount) if last_bet else 0, least), cents_of(you.max_bet)))
    if last_bet and last_bet.amount == amount and last_bet.fits(view.rules, funds(view)):
        return last_bet
    return TypedBet(amount)


def amount_placed(view: TableView, bet: TypedBet) -> str:
    """The amount on each box, by the view that answered a bet with these boxes and side bets."""
    seat = next(each for each in view.seats if each.seat == you_in(view).seat)
    if view.phase == "betting" and cents_of(seat.bet):  # not dealt yet
        return format_money(cents_of(seat.bet) // bet.boxes - sum(map(cents_of, bet.side.values())))
    return seat.hands[0].bet


def _bet_question(view: TableView, last_bet: TypedBet | None) -> Question:
    bet = usual_bet(view, last_bet)
    usual = bet.amount if bet == TypedBet(bet.amount) else f"the same again, {format_money(bet.total)} in all"
    return Question("bet", _prompt(view, f"Bet {view.rules['min_bet']} to {you_in(view).max_bet}, [Enter] for {usual}"))


def question_in(view: TableView, last_bet: TypedBet | None) -> Question:
    you, seat, least = you_in(view), own_seat(view), view.rules["min_bet"]
    hint = " [?]hint" if gives_hints(view) else ""
    if "bet" in you.actions:
        return _bet_question(view, last_bet)
    if goes_for_less(view, "insurance"):
        return Question("insurance", _prompt(view, f"Insurance, for {you.max_bet}? [y]es [n]o, or type less{hint}"))
    if "insurance" in you.actions:
        bets = "bets" if seat and seat.boxes > 1 else "bet"
        return Question("insurance", _prompt(view, f"Insurance, for half your {bets}? [y]es [n]o{hint}"))
    if you.actions:
        moves = [label + _terms(view, action) for action, label in _labels(view).items() if action in you.actions]
        return Question("move", _prompt(view, _box(view) + " ".join(moves) + hint))
    if you.seat is None and you.queue_position is None:
        return Question("rejoin", _prompt(view, "You have no seat. Sit down again? [y]es [n]o"))
    if view.solo and view.phase == "betting" and view.status == "open":
        short = f"You have {you.bankroll}, and the least bet is {least}."
        return Question("broke", _prompt(view, f"{short} [Enter] to ask for a refill, or [q]uit"))
    if (
        seat
        and not view.solo
        and view.phase == "betting"
        and seat.bet == "0.00"
        and cents_of(seat.stake) < cents_of(least)
    ):
        return Question("top-up", _prompt(view, f"Your stake is {seat.stake}. Top up by how much? Or [q]uit"))
    if view.hot_seat and view.dealer.player and view.status == "open" and not view.turn and not view.deadline:
        short = f"{name_of(view.dealer)} has {view.dealer.stake} and cannot cover the bets."
        return Question("cover", text(f"{short} Top up by how much? Or [q]uit"))
    return Question("wait", text(_awaited(view), "italic"))


def _awaited(view: TableView) -> str:
    seat = own_seat(view)
    if place := you_in(view).queue_position:
        return f"You are number {place} in the queue"
    if view.turn:
        who = "the others" if view.turn.seat is None else names_by_seat(view).get(view.turn.seat, "the dealer")
        return f"Waiting for {who}" + ("; you play from the next round" if seat and not seat.hands else "")
    if view.status != "open":
        return f"The table is {view.status}"
    if player_deals(view.variant) and view.dealer.player is None:
        return "Waiting for someone to deal"
    if seat and seat.bet == "0.00":
        return "Waiting until the dealer can cover a bet"
    if seat_with_a_bet(view):
        return "Waiting for the deal; u takes your bet back"
    return "Waiting for the deal" if seat else "Waiting for bets"


def read_move(view: TableView, word: str) -> str:
    """A move that is known but not on offer passes, since the server can say why it is not."""
    labels = _labels(view)
    for action, label in labels.items():
        if word in (action, _word(label)) or f"[{word}]" in label:
            return action
    if word == "h" and "hit" in labels:
        return "hit"
    offered = ", ".join(offered_word(view, action) for action in you_in(view).actions)
    raise ValueError(f"Choose one of: {offered}. Or type help.")


def read_move_and_amount(view: TableView, words: list[str]) -> tuple[str, list[str]]:
    """Such as `d`, `d 5`, `d5` or `double for 5`. The amount stays as it was typed."""
    if found := re.fullmatch(r"([a-z]+)(?: for)? ?([^a-z ].*)", " ".join(words)):
        return read_move(view, found[1]), found[2].split()
    return read_move(view, " ".join(words)), []


def read_yes_or_no(word: str) -> bool:
    if word not in _YES_OR_NO:
        raise ValueError("Answer y or n.")
    return _YES_OR_NO[word]


def read_insurance(view: TableView, words: list[str]) -> tuple[bool, str | None]:
    """Whether it is taken, and for how much where the table lets the player say."""
    if not goes_for_less(view, "insurance"):
        return read_yes_or_no(" ".join(words)), None
    most = you_in(view).max_bet
    match words:
        case [word] if word in _YES_OR_NO:
            return (True, most) if _YES_OR_NO[word] else (False, None)
        case ["y" | "yes", amount] | ["y" | "yes", "for", amount] | [amount] if not amount.isalpha():
            return True, read_amount([amount])
    raise ValueError(f"Answer y or n, or type an amount up to {most}.")


def read_amount(words: list[str]) -> str:
    return format_money(parse_money(" ".join(words)))
