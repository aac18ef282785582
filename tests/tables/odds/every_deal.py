"""The real engine, playing every round that a small shoe can deal."""

from collections import Counter
from unittest.mock import patch

from tables.engine import betting, commands, hands, rounds
from tables.engine.shoe import new_shoe
from tables.engine.state import Seat, SeatBet, State
from tables.engine.variant import GameStep, Move
from tables.odds.decisions import Position, move_options

BET, STAKE = 10_00, 1000_00


class Deals:
    """Every order of drawing, one after the other, as an odometer turns."""

    def __init__(self, shoe):
        self._shoe, self._choices = shoe, []  # for each draw, the cards still to be tried; the last is the present one

    def __iter__(self):
        while True:
            self._left, self._drawn, self.chance = Counter(self._shoe), 0, 1.0
            yield self
            while self._choices and len(self._choices[-1]) == 1:
                self._choices.pop()
            if not self._choices:
                return
            self._choices[-1].pop()

    def draw(self, game, face_down):
        if self._drawn == len(self._choices):
            self._choices.append(list(+self._left))
        card = self._choices[self._drawn][-1]
        self.chance *= self._left[card] / self._left.total()
        self._left[card] -= 1
        self._drawn += 1
        return card, None, None


def advised(rules, analysis, state, seat):
    hand = seat.hands[state.hand_index]
    held = seat.hands_in(hand.box), hand.doubled, not hand.bet
    options = move_options(
        rules, analysis, Position(hand.cards, state.dealer.cards, seat.opening_bet, seat.stake, *held)
    )
    return max(options, key=lambda move: options[move].value)


def edge_and_hold(variant, rules, shoe, analysis):
    """In percent, for a player who follows the advice."""
    lost = wagered = 0
    with patch.object(hands, "draw", (deals := Deals(shoe)).draw):
        for deal in deals:
            seat = Seat(1, 1, "", STAKE)
            state = State(id="", name="", rules=rules, shoe=new_shoe(rules, 1, "", ""), practice=True, seats=[seat])
            game, staked = GameStep(variant, state, 0, None, lambda player: 0), BET
            betting.place_checked_bet(game, seat, SeatBet(BET))
            rounds.begin_round(game)
            while state.awaited:
                staked += variant.cost(state, seat, move := Move(advised(rules, analysis, state, seat)))
                commands.play_checked_move(game, seat, move)
            lost, wagered = lost + deal.chance * (STAKE - seat.stake), wagered + deal.chance * staked
    return 100 * lost / BET, 100 * lost / wagered
