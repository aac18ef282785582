"""The calculator against the real engine, which plays by the charts with a shuffle each round."""

import statistics
import sys

from tables.engine import betting, commands, rounds
from tables.engine.shoe import new_shoe, replace_shoe_if_due
from tables.engine.state import Seat, SeatBet, State
from tables.engine.variant import Move
from tables.engine.variants import VARIANTS
from tables.odds.analysis import analyse
from tables.odds.decisions import Position, move_options
from tables.odds.strategy import Strategy
from tables.simulator.plan import BET
from tables.simulator.shoes import SeededShoes
from tables.simulator.table import STAKE, UnrecordedStep

GAMES = [
    ("spanish21", {}),
    ("freebet", {}),
    ("exposure", {}),
    ("blackjack", {"hole_card": False, "early_surrender": "any"}),
    ("blackjack", {"charlie": 5}),
]


def play(variant, rules, analysis, number):
    """For each round, in percent of the bet: what it lost, and what the charts gave away against the advice."""
    seat, strategy = Seat(1, 1, "", STAKE), Strategy(analysis.chart, analysis.charts)
    state = State(id="", name="", rules=rules, shoe=new_shoe(rules, 1, "", ""), practice=True, seats=[seat])
    game = UnrecordedStep(variant, state, 0, SeededShoes(rules, "odds"), lambda player: 0)
    for _ in range(number):
        seat.stake, given_away = STAKE, 0
        betting.place_checked_bet(game, seat, SeatBet(BET))
        rounds.begin_round(game)
        while state.awaited:
            hand, shown = seat.hands[state.hand_index], list(filter(None, state.dealer.visible_cards()))
            about = {"doubled": hand.doubled, "free": not hand.bet}
            options = move_options(rules, analysis, Position(hand.cards, shown, BET, STAKE, len(seat.hands), **about))
            move = strategy.choose(hand.cards, shown, options, **about)
            given_away += max(each.value for each in options.values()) - options[move].value
            commands.play_checked_move(game, seat, Move(move))
        replace_shoe_if_due(game)
        yield 100 * (STAKE - seat.stake) / BET, 100 * given_away


def main(number=100_000):
    for name, changes in GAMES:
        analysis = analyse(rules := VARIANTS[name].rules_type(penetration=0, seats=1, **changes))
        lost, given_away = (
            f"{statistics.fmean(each):.4f} ± {statistics.stdev(each) / number**0.5:.4f}"
            for each in zip(*play(VARIANTS[name], rules, analysis, number), strict=True)
        )
        print(f"{name} {changes}: exact {analysis.house_edge:.4f}, played {lost}, charts cost {given_away}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
