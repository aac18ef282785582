"""A table at which the service's engine plays the rounds, and the players follow a plan."""

from typing import Any

import numpy as np

from tables.engine import betting, commands, rounds
from tables.engine.cards import count as hand_total
from tables.engine.shoe import new_shoe, replace_shoe_if_due
from tables.engine.side_bets.insurance import INSURANCE
from tables.engine.state import Seat, SeatBet, State
from tables.engine.variant import GameStep, Move, Shoes
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Chart
from tables.simulator.counter import CardCounter
from tables.simulator.plan import BET, Plan, move_at
from tables.simulator.results import Results
from tables.simulator.shoes import SeededShoes

STAKE = 10**9 * BET  # nobody is ever too poor to double or split

_BLACKJACK = Blackjack()  # serves all blackjack variants, which differ only in their rules
_MOVES = {action: Move(action) for action in _BLACKJACK.moves}


class UnrecordedStep(GameStep[BlackjackRules]):
    """Moves the same cards and money, but builds no events, payments or history: most of a round's cost."""

    # A no-op with fixed parameters, since Python calls that faster than one with `*args`.
    _ignore: Any = lambda self, a=0, b=0, c=0, d=0, is_reversal=0, void=0: None

    emit = note_staking = note_bet = note_move = note_turn = note_deal = note_card = note_reveal = _ignore
    note_hand = note_split = note_payment = note_results = _ignore


class _LegalMoves:
    """The legal moves of an awaited seat. It is lazy: the engine is asked only about moves that the chart wants."""

    def __init__(self, state: State[BlackjackRules], seat: Seat) -> None:
        self._state, self._seat = state, seat

    def __contains__(self, action: Any) -> bool:
        return _BLACKJACK.forbids(self._state, self._seat, action) is None


class ChartTable:
    """Drives the engine directly, without what `commands` adds for people: the queue, limits and clocks."""

    def __init__(
        self,
        rules: BlackjackRules,
        chart: Chart,
        seed: str,
        *,
        recording: bool = False,
        plan: Plan | None = None,
        shoes: Shoes | None = None,
    ) -> None:
        seats = [Seat(number, number, f"Player {number}", STAKE) for number in range(1, rules.seats + 1)]
        state = State(id="", name="", rules=rules, shoe=new_shoe(rules, 1, "", ""), practice=True, seats=seats)
        step = GameStep if recording else UnrecordedStep
        self.game = step(_BLACKJACK, state, 0, shoes or SeededShoes(rules, seed), lambda player: 0)
        self._plan = plan = plan or Plan()
        self._players = {
            seat.number: (seat, _LegalMoves(state, seat), strategy)
            for seat, strategy in zip(seats, plan.for_seats(rules.seats, chart), strict=True)
        }
        self._cards_on_show = 1 if rules.hides_hole_card() else 2
        self.counter = self._start_counting() if plan.tags else None
        self._bets: dict[int, SeatBet] = {}  # by count
        self.counts: list[int] = []
        self._box_nets: list[int] = []
        self._side_nets: list[int] = []

    def _start_counting(self) -> CardCounter:
        counter, record_card = CardCounter(self.game.state, self._plan), self.game.note_card

        def note_card(seat: Seat | None, index: int, shoe_number: int | None, position: int | None) -> None:
            counter.note_card(seat, index)
            record_card(seat, index, shoe_number, position)

        self.game.note_card = note_card  # type: ignore[method-assign]
        return counter

    def _bet_at(self, count: int) -> SeatBet:
        """Return the bet for a count. A round that the players sit out is still dealt, with a bet of one unit."""
        rules, plan = self.game.state.rules, self._plan
        side = dict.fromkeys(rules.side_bets, plan.side_stake) if count >= plan.bets_sides_from else {}
        return self._bets.setdefault(count, SeatBet(BET * (plan.units_at(count) or 1), rules.boxes, side))

    def play_round(self) -> list[int]:
        """Play one round, and return what each seat won, in cents."""
        game, state = self.game, self.game.state
        count = self.counter.before_the_bet() if self.counter else 0
        bet = self._bets.get(count) or self._bet_at(count)
        for seat in state.seats:
            seat.stake = STAKE
            betting.place_checked_bet(game, seat, bet)
        rounds.begin_round(game)
        on_show = state.dealer_hand.cards[: self._cards_on_show]
        index_counter = self.counter if self._plan.indices else None
        while state.awaited:
            seat, legal, strategy = self._players[state.awaited[0]]
            if state.phase == INSURANCE:
                takes = bool(index_counter and self._plan.insures_at(index_counter.seen_from(seat)))
                commands.play_checked_move(game, seat, Move(INSURANCE, take=takes))
                continue
            hand = seat.hands[state.hand_index]
            if hand.hidden and hand_total(hand.cards)[0] == 21:  # a hidden 21 gets a turn, to keep it secret
                commands.play_checked_move(game, seat, _MOVES["stand"])
                continue
            action = strategy.choose(hand.cards, on_show, legal, doubled=hand.doubled, free=not hand.bet)
            if index_counter and not hand.doubled:
                plays = self._plan.departures(action, hand.cards, on_show, legal, strategy)
                action = move_at(index_counter.seen_from(seat), plays, action) if plays else action
            commands.play_checked_move(game, seat, _MOVES[action])
        replace_shoe_if_due(game)
        nets = [seat.stake - STAKE for seat in state.seats]
        self.counts.append(count)
        if bet.total == BET and not state.rules.side_bets:
            self._box_nets += nets
        else:
            self._note_each_wager(bet)
        return nets

    def _note_each_wager(self, bet: SeatBet) -> None:
        state = self.game.state
        for seat in state.seats:
            insured = sum(wager.net or 0 for wager in seat.side_bets if wager.kind == INSURANCE) // bet.boxes
            for box in range(bet.boxes):
                net = insured + sum(hand.net or 0 for hand in seat.hands if hand.box == box)
                self._box_nets.append(net * BET // bet.opening)
            for name in state.rules.side_bets:
                self._side_nets.append(
                    sum((each.net or 0) // each.bet for each in seat.named_side_bets() if each.name == name)
                )

    def results(self) -> Results:
        """Return the results of all rounds so far."""
        rules, played = self.game.state.rules, len(self.counts)
        box_nets = np.array(self._box_nets, np.int32).reshape(played, rules.seats, rules.boxes)
        side_nets = np.array(self._side_nets, np.int32).reshape(played, rules.seats, len(rules.side_bets))
        return Results(np.array(self.counts, np.int32), box_nets.transpose(1, 2, 0), side_nets.T)
