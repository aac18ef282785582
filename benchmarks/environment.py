"""Steps in a second of processor time: the Gymnasium environment beside Gymnasium's own Blackjack-v1.

All play by the same policy. Its cost and that of resets is counted, but a step that only resets is not a step.
"""

import sys
import time
from functools import partial

import gymnasium

OURS = "tables.simulator.environment:CasinoBlackjack-v0"
STEPS, VECTOR_STEPS, REPEATS, VECTOR_TARGET = 20_000, 1_000, 7, 10
HITS_BELOW = 17  # in both environments, action 0 stands and action 1 hits


def one_at_a_time(environment, total):
    seen, _ = environment.reset()
    for _ in range(STEPS):
        seen, _, is_over, _, _ = environment.step(int(seen[total] < HITS_BELOW))
        if is_over:
            seen, _ = environment.reset()
    return STEPS


def all_at_once(environments):
    (seen, _), ended = environments.reset(), 0
    for _ in range(VECTOR_STEPS):
        seen, _, is_over, _, _ = environments.step((seen["total"] < HITS_BELOW).astype(int))
        ended += is_over
    return VECTOR_STEPS * environments.num_envs - ended.sum()


def rate(play):
    started = time.process_time()
    return play() / (time.process_time() - started)


def main():
    cases = {
        "Blackjack-v1": partial(one_at_a_time, gymnasium.make("Blackjack-v1"), 0),
        "make": partial(one_at_a_time, gymnasium.make(OURS), "total"),
        "make, with a count": partial(one_at_a_time, gymnasium.make(OURS, count="hi-lo"), "total"),
        **{f"make_vec of {size}": partial(all_at_once, gymnasium.make_vec(OURS, size)) for size in (8, 16, 64, 1024)},
    }
    for play in cases.values():
        play.args[0].reset(seed=1)
    # In turns, so that a busy moment slows all.
    turns = [[rate(play) for play in cases.values()] for _ in range(REPEATS)]
    best = dict(zip(cases, map(max, zip(*turns, strict=True)), strict=True))
    ratios = {name: steps / best["Blackjack-v1"] for name, steps in best.items()}
    for name, steps in best.items():
        print(f"{name:20} {steps:11,.0f} steps/s, {ratios[name]:6.2f} times Blackjack-v1")
    return ratios["make"] > 1 and ratios["make_vec of 64"] >= VECTOR_TARGET


if __name__ == "__main__":
    sys.exit(0 if main() else "The target was missed.")
