"""Learns blackjack by trial and error, and says how far from the best it got: python examples/learn.py [ROUNDS]"""

import random
import sys
from collections import defaultdict

import gymnasium

from tables.odds.analysis import analyse
from tables.odds.strategy import MOVES, Strategy
from tables.simulator.environment import ACTIONS
from tables.simulator.exact import house_edges

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
LABELS = dict(enumerate("A23456789T", 1))
LETTERS = {ACTIONS.index(move): letter for letter, move in MOVES.items()}
STAND, HIT = ACTIONS.index("stand"), ACTIONS.index("hit")

# By cell of the chart and by action: how often it was tried, and what the round then won on average.
tries, worth = defaultdict(lambda: [0] * len(ACTIONS)), defaultdict(lambda: [0.0] * len(ACTIONS))


def cell_of(seen):
    row = ("pairs", LABELS[seen["pair"]]) if seen["pair"] else ("soft" if seen["soft"] else "hard", str(seen["total"]))
    return *row, LABELS[seen["up_card"]]


def legal(info):
    return info["action_mask"].nonzero()[0].tolist()


def learn(environment, rng):
    """Play a round with a random first move and then the best known ones, and credit the result to the first."""
    seen, info = environment.reset()
    cell, first = cell_of(seen), rng.choice(choices := legal(info))
    seen, reward, is_over, _, info = environment.step(first)
    while not is_over:
        seen, reward, is_over, _, info = environment.step(max(legal(info), key=worth[cell_of(seen)].__getitem__))
    if len(choices) > 1:
        tries[cell][first] += 1
        worth[cell][first] += (reward - worth[cell][first]) / tries[cell][first]


def ranked(cell):
    """Return a cell's letters for the chart: the moves from the best down, as far as one that is always legal."""
    if cell not in tries and cell[0] != "pairs":  # only a pair makes this total at the deal
        return "H" if int(cell[1]) < 17 else "S"
    order = sorted(
        (each for each in LETTERS if tries[cell][each] or each == STAND), key=lambda each: -worth[cell][each]
    )
    last = min(order.index(each) for each in (STAND, HIT) if each in order)
    return "".join(LETTERS[each] for each in order[: last + 1])


environment, rng = gymnasium.make("CasinoBlackjack-v0", penetration=0), random.Random(1)
environment.reset(seed=1)
for _ in range(ROUNDS):
    learn(environment, rng)

rules = environment.unwrapped.rules
best = analyse(rules)
chart = {
    kind: {row: {column: ranked((kind, row, column)) for column in columns} for row, columns in rows.items()}
    for kind, rows in best.chart.items()
}
(edge,) = house_edges(rules, [Strategy(chart)])
print(f"After {ROUNDS:,} rounds, the house edge against this player is {edge:.3f}%.")
print(f"That is {edge - best.house_edge:.3f} points from the best play, which has {best.house_edge:.3f}%.")
