"""Blackjack against the house: the deal and the players' turns."""

from blackjack_api.core.money import format_money
from tables.engine import events, hands, rounds
from tables.engine.cards import VALUE, count, is_two_card_21
from tables.engine.game import Game
from tables.engine.state import Hand, Seat, State
from tables.engine.variant import Move, MoveSpec, Variant
from tables.engine.variants.blackjack_rules import DOUBLING_TOTALS, BlackjackRules
from tables.engine.variants.blackjack_settlement import is_charlie, settle, settle_insurance

BlackjackGame = Game[BlackjackRules]
BlackjackState = State[BlackjackRules]

INSURANCE = "insurance"
PLAYING = "playing"
_OPEN = ("waiting", "playing")


class Blackjack(Variant[BlackjackRules]):
    name = "blackjack"
    rules_type = BlackjackRules
    phases = (INSURANCE, PLAYING)
    moves = {
        "insurance": MoveSpec("Take or decline insurance", needs="take"),
        "hit": MoveSpec("Draw a card"),
        "stand": MoveSpec("Take no more cards"),
        "double": MoveSpec("Double the bet for one last card"),
        "split": MoveSpec("Split a pair into two hands"),
        "surrender": MoveSpec("Give the hand up for half its bet"),
    }

    def deal(self, game: BlackjackGame) -> None:
        state, rules = game.state, game.state.rules
        seats = [seat for seat in state.seats if seat.hands]
        for seat in seats:
            hands.deal_card(game, seat, 0, rules.face_down)
        hands.deal_card(game, None)
        naturals = []
        for seat in seats:
            if is_two_card_21(hands.deal_card(game, seat, 0, rules.face_down)):
                naturals.append(seat)
        if rules.hole_card:
            hands.deal_card(game, None, 0, True)  # face down
        for seat in naturals:
            hands.turn_up(game, seat)
            hands.update_hand(game, seat, 0, "blackjack")
        offered = rules.insurance and VALUE[state.dealer_hand.cards[0]] == 1
        if offered and (asked := [seat for seat in seats if 0 < seat.bet // 2 <= seat.stake]):
            game.ask_side_by_side(INSURANCE, asked)
        else:
            _peek(game)

    def forbids(self, state: BlackjackState, seat: Seat, action: str) -> str | None:
        if state.phase == INSURANCE:
            return None if action == "insurance" else "Answer the offer of insurance first."
        if action == "stand" or (action == "hit" and len(seat.hands) == 1):
            return None
        rules, hand = state.rules, seat.hands[state.hand_index]
        match action:
            case "split":
                return _forbids_split(rules, seat, hand)
            case "insurance":
                return "Insurance is not on offer now."
            case "hit" | "double" if _is_frozen_ace(rules, hand):
                return "A split ace gets one card only."
            case "double":
                return _forbids_double(rules, hand)
            case "surrender" if rules.surrender == "none":
                return "This table has no surrender."
            case "surrender" if len(hand.cards) > 2 or hand.from_split:
                return "Surrender is only a hand's first decision, and never after a split."
        return None

    def cost(self, state: BlackjackState, seat: Seat, move: Move) -> int:
        if move.action == "insurance":
            return seat.opening_bet // 2 if move.take else 0
        return seat.opening_bet if move.action in ("double", "split") else 0

    def play(self, game: BlackjackGame, seat: Seat, move: Move, cost: int) -> None:
        index = game.state.hand_index
        match move.action:
            case "insurance":
                _answer_insurance(game, seat, cost)
                return
            case "hit":
                _draw(game, seat, index)
            case "double":
                hands.turn_up(game, seat, index)
                hands.update_hand(game, seat, index, "playing", more_bet=cost)
                _draw(game, seat, index, last=True)
            case "split":
                _split(game, seat, index)
            case "surrender":
                hands.turn_up(game, seat, index)
                hands.update_hand(game, seat, index, "surrendered")
                hands.pay_hand(game, seat, index, "surrender", seat.opening_bet // 2 - seat.opening_bet)
            case _:
                hands.update_hand(game, seat, index, "stood")
        _next_turn(game)

    def play_for(self, game: BlackjackGame, seat: Seat) -> None:
        self.play(game, seat, Move("insurance" if game.state.phase == INSURANCE else "stand"), cost=0)


def _is_split_ace(hand: Hand) -> bool:
    return hand.from_split and VALUE[hand.cards[0]] == 1


def _is_frozen_ace(rules: BlackjackRules, hand: Hand) -> bool:
    return _is_split_ace(hand) and not rules.hit_split_aces


def _forbids_double(rules: BlackjackRules, hand: Hand) -> str | None:
    if rules.double_on == "none":
        return "This table has no doubling."
    if len(hand.cards) > 2:
        return "Only a hand of two cards can double."
    if hand.from_split and not rules.double_after_split:
        return "This table has no doubling after a split."
    # A soft hand of two cards counts at least 12, so these totals are all hard.
    if rules.double_on != "any" and count(hand.cards)[0] not in DOUBLING_TOTALS[rules.double_on]:
        return f"This table doubles only on hard {rules.double_on}."
    return None


def _forbids_split(rules: BlackjackRules, seat: Seat, hand: Hand) -> str | None:
    first, second = hand.cards[0], hand.cards[1]
    if len(hand.cards) > 2 or VALUE[first] != VALUE[second]:
        return "Only a pair can be split."
    if rules.split_by == "rank" and first[0] != second[0]:
        return "This table splits only cards of the same rank."
    if len(seat.hands) >= rules.max_hands:
        return f"This table's limit of hands for a seat is {rules.max_hands}."
    if _is_split_ace(hand) and not rules.resplit_aces:
        return "This table does not split aces a second time."
    return None


def _answer_insurance(game: BlackjackGame, seat: Seat, amount: int) -> None:
    seat.insurance = amount
    game.emit(events.Insured(seat.number, format_money(amount)))
    game.state.awaited.remove(seat.number)
    if not game.state.awaited:
        _peek(game)


def _peek(game: BlackjackGame) -> None:
    if is_two_card_21(game.state.dealer_hand.cards):
        rounds.stand_open_hands(game)
    elif game.state.rules.insurance and game.state.rules.hole_card:
        settle_insurance(game)
    _next_turn(game)


def _draw(game: BlackjackGame, seat: Seat, index: int, last: bool = False) -> None:
    total, _ = count(hands.deal_card(game, seat, index))
    if total > 21:
        hands.bust(game, seat, index)
    elif last or total == 21 or is_charlie(game.state.rules, seat.hands[index]):
        hands.update_hand(game, seat, index, "stood")


def _split(game: BlackjackGame, seat: Seat, index: int) -> None:
    hands.turn_up(game, seat, index)
    halves = [Hand(seat.opening_bet, [card], from_split=True) for card in seat.hands[index].cards]
    seat.hands[index : index + 1] = halves
    game.emit(events.Split(seat.number, index, [hand.view() for hand in halves]))


def _next_turn(game: BlackjackGame) -> None:
    for seat in game.state.seats:
        if not seat.hands or seat.hands[-1].status not in _OPEN:
            continue  # a seat's hands are played in order
        for index, hand in enumerate(seat.hands):
            if len(hand.cards) == 1:
                _complete_split_hand(game, seat, index)
            if hand.status in _OPEN:
                game.give_turn(PLAYING, seat, index)
                return
    settle(game)


def _complete_split_hand(game: BlackjackGame, seat: Seat, index: int) -> None:
    rules, hand = game.state.rules, seat.hands[index]
    _draw(game, seat, index)
    if hand.status == "waiting" and _is_frozen_ace(rules, hand):
        could_split = not _forbids_split(rules, seat, hand) and seat.stake >= hand.bet
        if not could_split:
            hands.update_hand(game, seat, index, "stood")
