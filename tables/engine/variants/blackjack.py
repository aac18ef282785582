"""A round of blackjack. Every decision that a variant may change is a method of `BlackjackRules`.

Each player gets two cards. The dealer gets an up card and, under most rules, a face-down hole card. Players draw (hit)
until they stop (stand) or pass 21 and lose (bust). The dealer then draws to 17, and the higher total wins; a tie is
a push. A natural, or blackjack, is 21 in the first two cards: it beats any other 21, and usually pays 3:2.
"""

from blackjack_api.values.events import Outcome
from tables.engine import hands, rounds
from tables.engine.cards import VALUE, count, is_two_card_21
from tables.engine.records import outcome_by_sign
from tables.engine.side_bets import insurance, spots
from tables.engine.side_bets.catalog import TWO_CARDS, WHOLE_HAND
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.state import Hand, Seat, State
from tables.engine.variant import GameStep, Move, MoveSpec, Variant
from tables.engine.variants.blackjack_rules import BlackjackRules

BlackjackStep = GameStep[BlackjackRules]
BlackjackState = State[BlackjackRules]
Verdict = tuple[Outcome, int, str | None]  # the outcome, the net win, and the name of any bonus

PLAYING = "playing"
_OPEN = ("waiting", "playing")


class Blackjack(Variant[BlackjackRules]):
    name = "blackjack"
    description = "Against the house."
    rules_type = BlackjackRules
    phases = (INSURANCE, PLAYING)
    moves = {
        INSURANCE: MoveSpec("Take or decline insurance", needs="take", for_less=True),
        "hit": MoveSpec("Draw a card"),
        "stand": MoveSpec("Take no more cards"),
        "double": MoveSpec("Double the bet for one last card", for_less=True),
        "split": MoveSpec("Split a pair into two hands"),
        "surrender": MoveSpec("Give the hand up for half its bet"),
    }

    def deal(self, game: BlackjackStep) -> None:
        rules, seats = game.state.rules, [seat for seat in game.state.in_turn_order if seat.hands]
        boxes = [(seat, box) for seat in seats for box in range(seat.boxes)]
        for seat, box in boxes:
            hands.deal_card(game, seat, box, rules.face_down)
        hands.deal_card(game, None)
        naturals = [each for each in boxes if is_two_card_21(hands.deal_card(game, *each, rules.face_down))]
        if rules.hole_card:
            hands.deal_card(game, None, 0, rules.hides_hole_card())
        for seat, box in naturals:
            hands.turn_up(game, seat, box)
            hands.update_hand(game, seat, box, "blackjack")
        if rules.side_bets:
            spots.settle(game, at_the_deal=True)
        if not (rules.insurance and insurance.offer(game, seats)):
            self._peek(game)

    def hides_cards(self, rules: BlackjackRules) -> bool:
        return rules.face_down or (rules.hole_card and rules.hides_hole_card())

    def forbids(self, state: BlackjackState, seat: Seat, action: str) -> str | None:
        if state.phase == INSURANCE:
            return None if action == INSURANCE else "insurance_first"
        if action == "stand":
            return None
        rules, hand = state.rules, seat.hands[state.hand_index]
        if hand.doubled:
            return None if action == "surrender" else "hand_doubled"
        cards, after_split = hand.cards, hand.from_split
        no_draw = rules.forbids_draw(after_split and VALUE[cards[0]] == 1)
        match action:
            case "hit":
                return no_draw
            case "double":
                return no_draw or rules.forbids_double(count(cards)[0], len(cards), after_split)
            case "split":
                return rules.forbids_split(cards, seat.hands_in(hand.box))
            case "surrender":
                return rules.forbids_surrender(len(cards), after_split, VALUE[state.dealer_hand.cards[0]] == 1)
        return "insurance_not_offered"

    def cost(self, state: BlackjackState, seat: Seat, move: Move) -> int:
        if move.action == INSURANCE:
            return (move.amount or insurance.price(state, seat)) if move.take else 0
        return move.amount or _price(state.rules, seat, seat.hands[state.hand_index], move.action)

    def is_free(self, state: BlackjackState, seat: Seat, action: str) -> bool:
        return state.rules.house_pays(action, seat.hands[state.hand_index].cards)

    def max_amount(self, state: BlackjackState, seat: Seat, action: str) -> int:
        takes_amount = state.rules.for_less and self.moves[action].for_less
        return self.cost(state, seat, Move(action, take=True)) if takes_amount else 0

    def play(self, game: BlackjackStep, seat: Seat, move: Move, cost: int) -> None:
        index = game.state.hand_index
        hand = seat.hands[index]
        free = seat.opening_bet if self.is_free(game.state, seat, move.action) else 0
        match move.action:
            case "insurance":
                insurance.record_choice(game, seat, cost)
                if not game.state.awaited:
                    self._peek(game)
                return
            case "hit":
                self._draw(game, seat, index)
            case "double":
                hands.turn_up(game, seat, index)
                hand.doubled, hand.free = True, hand.free + free
                hands.update_hand(game, seat, index, "playing", more_bet=cost)
                self._draw(game, seat, index, last=not game.state.rules.rescues())
            case "split":
                hands.split(game, seat, index, cost, free)
            case "surrender":
                hands.turn_up(game, seat, index)
                hands.update_hand(game, seat, index, "surrendered")
                hands.pay_hand(game, seat, index, "surrender", hand.bet // 2 - hand.bet)
            case _:
                hands.update_hand(game, seat, index, "stood")
        self._next_turn(game)

    def play_for(self, game: BlackjackStep, seat: Seat) -> None:
        self.play(game, seat, Move(INSURANCE if game.state.phase == INSURANCE else "stand"), cost=0)

    def _peek(self, game: BlackjackStep) -> None:
        """Check the hole card for a natural, which ends the round before anyone plays."""
        if is_two_card_21(game.state.dealer_hand.cards):
            rounds.stand_open_hands(game)
        elif game.state.rules.insurance and game.state.rules.hole_card:
            insurance.settle(game)
        self._next_turn(game)

    def _draw(self, game: BlackjackStep, seat: Seat, index: int, last: bool = False) -> None:
        cards = hands.deal_card(game, seat, index)
        if (total := count(cards)[0]) > 21:
            hands.bust(game, seat, index)
            return
        stands_on_21 = total == 21 and not seat.hands[index].hidden  # or the others could tell a hidden total
        if last or stands_on_21 or game.state.rules.wins_outright(total, len(cards)):
            hands.update_hand(game, seat, index, "stood")

    def _next_turn(self, game: BlackjackStep) -> None:
        for seat in game.state.in_turn_order:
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
            can_pay = game.state.funds(seat) >= _price(rules, seat, hand, "split")
            if not can_pay or rules.forbids_split(hand.cards, seat.hands_in(hand.box)):
                hands.update_hand(game, seat, index, "stood")

    def _settle(self, game: BlackjackStep) -> None:
        state = game.state
        rounds.turn_up_all(game)
        unpaid = []
        contested: set[str] = set()
        for seat in state.seats:
            for index, hand in enumerate(seat.hands):
                if hand.outcome is None:
                    has_won = state.rules.wins_outright(total := count(hand.cards)[0], len(hand.cards))
                    unpaid.append((seat, index, hand, None if has_won else total))
                    if not has_won:
                        contested.add(hand.status)
        dealer_total = self._play_dealer(game, contested)
        dealer_natural = dealer_total == 21 and len(state.dealer_hand.cards) == 2
        if state.rules.insurance:
            insurance.settle(game)
        for seat, index, hand, to_compare in unpaid:
            result = self._result(state.rules, hand, to_compare, dealer_total, dealer_natural)
            hands.pay(game, seat, index, hand, *result)
        if state.rules.side_bets:
            spots.settle(game, at_the_deal=False)
        rounds.finish_round(game)

    def _play_dealer(self, game: BlackjackStep, contested: set[str]) -> int:
        """Deal the dealer's cards as far as any wager depends on them, and return their total."""
        state, rules = game.state, game.state.rules
        needed = WHOLE_HAND if "stood" in contested else spots.needs_of_the_dealer(state)
        if not rules.hole_card and (contested or needed >= TWO_CARDS):
            hands.deal_card(game, None)
        total, soft = count(state.dealer_hand.cards)
        while needed == WHOLE_HAND and rules.dealer_draws(total, soft):
            total, soft = count(hands.deal_card(game, None))
        return total

    def _result(
        self, rules: BlackjackRules, hand: Hand, total: int | None, dealer_total: int, dealer_natural: bool
    ) -> Verdict:
        """Compare a hand with the dealer's. `total` is None for a hand that won outright."""
        if hand.status == "blackjack":
            wins, per = rules.natural_wins(against_natural=dealer_natural)
            return "blackjack" if wins else "push", hand.bet * wins // per, None
        if total is None:
            line, (wins, per) = (None if hand.doubled else rules.bonus(hand.cards)) or (None, (1, 1))
            return "win", (hand.bet + hand.free) * wins // per, line
        bets = -1 if dealer_natural else rules.total_wins(total, dealer_total)
        return outcome_by_sign(bets), bets * (hand.bet + hand.free if bets > 0 else hand.bet), None


def _price(rules: BlackjackRules, seat: Seat, hand: Hand, action: str) -> int:
    return 0 if rules.house_pays(action, hand.cards) else rules.cost(action, seat.opening_bet)
