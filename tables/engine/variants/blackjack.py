"""The course of a round against the house. Every decision in it is a method of the table's rules."""

from tables.engine import hands, rounds
from tables.engine.cards import VALUE, count, is_two_card_21
from tables.engine.events import Outcome
from tables.engine.records import outcome_by_sign
from tables.engine.side_bets import insurance
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.state import Hand, Seat, State
from tables.engine.variant import GameStep, Move, MoveSpec, Variant
from tables.engine.variants.blackjack_rules import BlackjackRules

BlackjackStep = GameStep[BlackjackRules]
BlackjackState = State[BlackjackRules]
Verdict = tuple[Outcome, int]

PLAYING = "playing"
_OPEN = ("waiting", "playing")


class Blackjack(Variant[BlackjackRules]):
    name = "blackjack"
    rules_type = BlackjackRules
    phases = (INSURANCE, PLAYING)
    moves = {
        INSURANCE: MoveSpec("Take or decline insurance", needs="take"),
        "hit": MoveSpec("Draw a card"),
        "stand": MoveSpec("Take no more cards"),
        "double": MoveSpec("Double the bet for one last card"),
        "split": MoveSpec("Split a pair into two hands"),
        "surrender": MoveSpec("Give the hand up for half its bet"),
    }

    def deal(self, game: BlackjackStep) -> None:
        rules, seats = game.state.rules, [seat for seat in game.state.seats if seat.hands]
        for seat in seats:
            hands.deal_card(game, seat, 0, rules.face_down)
        hands.deal_card(game, None)
        naturals = [seat for seat in seats if is_two_card_21(hands.deal_card(game, seat, 0, rules.face_down))]
        if rules.hole_card:
            hands.deal_card(game, None, 0, rules.hides_hole_card())
        for seat in naturals:
            hands.turn_up(game, seat)
            hands.update_hand(game, seat, 0, "blackjack")
        if not (rules.insurance and insurance.offer(game, seats)):
            self._peek(game)

    def forbids(self, state: BlackjackState, seat: Seat, action: str) -> str | None:
        if state.phase == INSURANCE:
            return None if action == INSURANCE else "Answer the offer of insurance first."
        if action == "stand":
            return None
        rules, hand = state.rules, seat.hands[state.hand_index]
        cards, after_split = hand.cards, hand.from_split
        no_draw = rules.forbids_draw(after_split and VALUE[cards[0]] == 1)
        match action:
            case "hit":
                return no_draw
            case "double":
                return no_draw or rules.forbids_double(count(cards)[0], len(cards), after_split)
            case "split":
                return rules.forbids_split(cards, len(seat.hands))
            case "surrender":
                return rules.forbids_surrender(len(cards), after_split)
        return "Insurance is not on offer now."

    def cost(self, state: BlackjackState, seat: Seat, move: Move) -> int:
        if move.action == INSURANCE:
            return insurance.price(seat) if move.take else 0
        return state.rules.cost(move.action, seat.opening_bet)

    def play(self, game: BlackjackStep, seat: Seat, move: Move, cost: int) -> None:
        index = game.state.hand_index
        match move.action:
            case "insurance":
                insurance.answer(game, seat, cost)
                if not game.state.awaited:
                    self._peek(game)
                return
            case "hit":
                self._draw(game, seat, index)
            case "double":
                hands.turn_up(game, seat, index)
                hands.update_hand(game, seat, index, "playing", more_bet=cost)
                self._draw(game, seat, index, last=True)
            case "split":
                hands.split(game, seat, index, cost)
            case "surrender":
                hands.turn_up(game, seat, index)
                hands.update_hand(game, seat, index, "surrendered")
                hands.pay_hand(game, seat, index, "surrender", seat.opening_bet // 2 - seat.opening_bet)
            case _:
                hands.update_hand(game, seat, index, "stood")
        self._next_turn(game)

    def play_for(self, game: BlackjackStep, seat: Seat) -> None:
        self.play(game, seat, Move(INSURANCE if game.state.phase == INSURANCE else "stand"), cost=0)

    def _peek(self, game: BlackjackStep) -> None:
        if is_two_card_21(game.state.dealer_hand.cards):
            rounds.stand_open_hands(game)
        elif game.state.rules.insurance and game.state.rules.hole_card:
            insurance.settle(game)
        self._next_turn(game)

    def _draw(self, game: BlackjackStep, seat: Seat, index: int, last: bool = False) -> None:
        cards = hands.deal_card(game, seat, index)
        if (total := count(cards)[0]) > 21:
            hands.bust(game, seat, index)
        elif last or total == 21 or game.state.rules.wins_outright(total, len(cards)):
            hands.update_hand(game, seat, index, "stood")

    def _next_turn(self, game: BlackjackStep) -> None:
        for seat in game.state.seats:
            if not seat.hands or seat.hands[-1].status not in _OPEN:
                continue  # a seat's hands are played in order
            for index, hand in enumerate(seat.hands):
                if len(hand.cards) == 1:
                    self._complete_split_hand(game, seat, index)
                if hand.status in _OPEN:
                    game.give_turn(PLAYING, seat, index)
                    return
        self._settle(game)

    def _complete_split_hand(self, game: BlackjackStep, seat: Seat, index: int) -> None:
        rules, hand = game.state.rules, seat.hands[index]
        self._draw(game, seat, index)
        if hand.status == "waiting" and rules.forbids_draw(is_split_ace=VALUE[hand.cards[0]] == 1):
            can_pay = seat.stake >= rules.cost("split", seat.opening_bet)
            if not can_pay or rules.forbids_split(hand.cards, len(seat.hands)):
                hands.update_hand(game, seat, index, "stood")

    def _settle(self, game: BlackjackStep) -> None:
        state = game.state
        rounds.turn_up_all(game)
        unpaid = []
        contested: set[str] = set()
        for seat in state.seats:
            for index, hand in enumerate(seat.hands):
                if hand.outcome is None:
                    unpaid.append((seat, index, hand, total := count(hand.cards)[0]))
                    if not state.rules.wins_outright(total, len(hand.cards)):
                        contested.add(hand.status)
        dealer_total = self._play_dealer(game, contested)
        dealer_natural = dealer_total == 21 and len(state.dealer_hand.cards) == 2
        if state.rules.insurance:
            insurance.settle(game)
        for seat, index, hand, total in unpaid:
            outcome, net = self._result(state.rules, hand, total, dealer_total, dealer_natural)
            hands.pay(game, seat, index, hand, outcome, net)
        rounds.finish_round(game)

    def _play_dealer(self, game: BlackjackStep, contested: set[str]) -> int:
        """Deal the dealer's cards as far as any wager depends on them, and return their total."""
        state, rules = game.state, game.state.rules
        if not rules.hole_card and (contested or any(each.is_open for seat in state.seats for each in seat.side_bets)):
            hands.deal_card(game, None)
        total, soft = count(state.dealer_hand.cards)
        while "stood" in contested and rules.dealer_draws(total, soft):
            total, soft = count(hands.deal_card(game, None))
        return total

    def _result(
        self, rules: BlackjackRules, hand: Hand, total: int, dealer_total: int, dealer_natural: bool
    ) -> Verdict:
        if hand.status == "blackjack":
            wins, per = rules.natural_wins(against_natural=dealer_natural)
            return "blackjack" if wins else "push", hand.bet * wins // per
        if rules.wins_outright(total, len(hand.cards)):
            return "win", hand.bet
        bets = -1 if dealer_natural else rules.total_wins(total, dealer_total)
        return outcome_by_sign(bets), bets * hand.bet
