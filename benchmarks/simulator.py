"""The compiled loop's speed beside the engine's, and the engine's beside blackjack21; or checks of their results.

With `--baseline`, it times a short and a long `blackjack simulate` beside those of another checkout instead.
"""

import argparse
import random
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import blackjack21

from benchmarks.support.commands import CHECKOUT, least_seconds
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse
from tables.odds.strategy import MOVES, choose
from tables.simulator.counts import COUNTS
from tables.simulator.exact import house_edges
from tables.simulator.plan import BET, Plan
from tables.simulator.reading.indices import read_indices
from tables.simulator.runner import Simulation, simulate, usable_cores
from tables.simulator.strategies import basic
from tables.simulator.tally import Tally

HANDS, REPEATS, TARGET = 10_000, 5, 2
FAST_HANDS, FAST_TARGET, START_TARGET = 4_000_000, 200, 1.5
SHORT_RUN, LONG_RUN, SHORT_RUN_TARGET, LOOP_TARGET = 10**6, 5 * 10**7, 0.4, 0.9
AGREEMENT_ROUNDS, REFERENCE_ROUNDS = 10**9, 600_000_000
RAMP = Plan(tags=COUNTS["hi-lo"], ramp=((1, 2), (2, 4), (3, 8), (4, 12)))
# From 600 million rounds of a separate simulator.
REFERENCE_EDGES, REFERENCE_WIN = {-2: -1.08, 0: -0.18, 2: 0.86, 4: 1.71}, 1.24

CARDS = {rank: rank.replace("10", "T") + "S" for rank in blackjack21.deck.DEFAULT_RANKS}
Result = blackjack21.GameResult
PAYS = {Result.BLACKJACK: 1.5, Result.PLAYER_WIN: 1, Result.DEALER_BUST: 1, Result.PUSH: 0}


def play_ours(rules, chart, rounds):
    return simulate(Simulation(rules, chart, rounds, seed=1), cores=1)


def play_blackjack21(rules, chart, rounds):
    """The same work: the library says what is legal, the chart chooses, and each seat's result is tallied."""
    random.seed(1)
    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=rules.decks)
    table = blackjack21.Table(
        [(f"Player {number}", BET) for number in range(rules.seats)],
        deck,
        on_round_reset=blackjack21.shoe_reset_hook(deck, rules.penetration),
    )
    moves = dict(zip(MOVES.values(), (table.hit, table.stand, table.double_down, table.split), strict=False))
    results = []
    for _ in range(rounds):
        table.start_game()
        up_card = CARDS[table.dealer.hand[0].rank]
        while (hand := table.current_hand) is not None:
            moves[choose(chart, [CARDS[card.rank] for card in hand], up_card, table.available_actions())]()
        results.append([sum(int(hand.bet * PAYS.get(hand.result, -1)) for hand in each.hands) for each in table])
    return Tally.of(results)


def hands_per_second(play, rules, chart):
    started = time.process_time()
    tally = play(rules, chart, HANDS // rules.seats)
    return tally.hands / (time.process_time() - started)


def engine():
    chart, ratios = analyse(BlackjackRules()).chart, []
    for penetration in (BlackjackRules().penetration, 0):
        for seats in (1, 3, 7):
            rules = BlackjackRules(seats=seats, penetration=penetration)
            # In turns, so that a busy moment slows both.
            pairs = [
                [hands_per_second(play, rules, chart) for play in (play_ours, play_blackjack21)] for _ in range(REPEATS)
            ]
            ours, theirs = map(statistics.median, zip(*pairs, strict=True))
            ratios.append(ours / theirs)
            print(
                f"penetration {penetration:<4} seats {seats}: {ours:7,.0f} hands/s,"
                f" blackjack21 {theirs:7,.0f}, {ratios[-1]:.2f} times"
            )
    return min(ratios) >= TARGET


def rate(simulation, cores=1, clock=time.process_time):
    started = clock()
    simulate(simulation, cores)
    return simulation.rounds / (clock() - started)


def speed():
    one_seat, indices = BlackjackRules(seats=1), read_indices("illustrious-18")
    cases = {
        "one seat": (one_seat, Plan()),
        "a shuffle every round": (BlackjackRules(seats=1, penetration=0), Plan()),
        "count, ramp and indices": (BlackjackRules(seats=1, insurance=True), replace(RAMP, indices=indices)),
        "seven seats": (BlackjackRules(seats=7), Plan()),
    }
    chart, ratios = analyse(one_seat).chart, []
    for name, (rules, plan) in cases.items():
        slow = Simulation(rules, chart, HANDS // rules.seats, 1, plan)
        fast = replace(slow, rounds=FAST_HANDS // rules.seats).compiled()
        ours, engines = map(statistics.median, zip(*[(rate(fast), rate(slow)) for _ in range(REPEATS)], strict=True))
        ratios.append(ours / engines)
        print(f"{name:24} {ours:11,.0f} rounds/s, the engine {engines:7,.0f}, {ratios[-1]:.0f} times")
    long_run, cores = Simulation(one_seat, chart, 5 * FAST_HANDS, 1).compiled(), usable_cores()
    for name, clock in {
        "by the clock": time.perf_counter,
        "for each second of processor time": time.process_time,
    }.items():
        gain = statistics.median(rate(long_run, cores, clock) / rate(long_run, 1, clock) for _ in range(3))
        print(f"{cores} cores play {gain:.2f} times the rounds of one, {name}")
    (start,) = least_seconds(["simulate", "--rounds=1"], [CHECKOUT], REPEATS)
    print(f"a warm start takes {start:.2f} s of processor time")
    return min(ratios) >= FAST_TARGET and start < START_TARGET


def against_baseline(other_checkout):
    short, long = (
        least_seconds(["simulate", f"--rounds={rounds}"], [CHECKOUT, other_checkout], REPEATS)
        for rounds in (SHORT_RUN, LONG_RUN)
    )
    ours, theirs = ((LONG_RUN - SHORT_RUN) / (more - less) for less, more in zip(short, long, strict=True))
    print(f"{SHORT_RUN:,} rounds take {short[0]:.2f} s, against {short[1]:.2f} s: {short[0] / short[1]:.2f}")
    print(f"further rounds: {ours:,.0f} a second, against {theirs:,.0f}: {ours / theirs:.2f}")
    return short[0] / short[1] <= SHORT_RUN_TARGET and ours / theirs >= LOOP_TARGET


def agreement(variant):
    rules = VARIANTS[variant].rules_type(seats=1, penetration=0)
    best, plan = analyse(rules), Plan(strategies=(basic(rules),))
    (exact,) = house_edges(rules, plan.strategies)
    tally = simulate(Simulation(rules, best.chart, AGREEMENT_ROUNDS, 1, plan).compiled())
    apart = abs(tally.house_edge - exact) / tally.standard_error
    print(
        f"{variant}, {tally.rounds:,} rounds: edge {tally.house_edge:.4f}%, standard error {tally.standard_error:.4f};"
        f" exactly {exact:.4f}%, {apart:.2f} standard errors apart; the best play {best.house_edge:.4f}%"
    )
    return apart <= 3


def reference():
    rules = BlackjackRules(seats=1)
    tally = simulate(Simulation(rules, analyse(rules).chart, REFERENCE_ROUNDS, 1, RAMP).compiled())
    compared = {f"edge at {count}": (tally.by_count[count], edge) for count, edge in REFERENCE_EDGES.items()}
    gaps = []
    for name, (sample, theirs) in (compared | {"win per 100": (tally.table_wins, REFERENCE_WIN)}).items():
        ours, error = 100 * sample.mean / BET, 100 * sample.standard_error / BET
        gaps.append(abs(ours - theirs) / (error * 2**0.5))  # theirs has the same error
        print(f"{name}: {ours:.3f}, standard error {error:.3f}; the reference has {theirs}")
    flat = 100 * sum(each.total for each in tally.by_count.values()) / (tally.rounds * BET)
    print(f"{tally.by_count[0].size / tally.rounds:.2%} of rounds at 0; flat bets win {flat:.3f} per 100")
    print(f"standard deviation of a round: {tally.standard_deviation:.3f}")
    return max(gaps) <= 3


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_mutually_exclusive_group().add_argument
    variants = [name for name, variant in VARIANTS.items() if isinstance(variant, Blackjack)]
    add("--engine", action="store_true", help="compare the engine's speed with blackjack21's")
    add("--agreement", nargs="?", const="blackjack", choices=variants, help="compare 1e9 rounds with the exact edge")
    add("--reference", action="store_true", help="compare a Hi-Lo ramp with a separate simulator's figures")
    add("--baseline", type=Path, metavar="FOLDER", help="a checkout to compare the command with")
    options = parser.parse_args()
    check = engine if options.engine else reference if options.reference else speed
    if options.baseline:
        passed = against_baseline(options.baseline)
    else:
        passed = agreement(options.agreement) if options.agreement else check()
    sys.exit(0 if passed else "The target was missed.")
