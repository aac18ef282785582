"""The CPU time that the odds of a set of rules take in a new process, beside plain recursion on a part of the job.

With `--baseline`, it times the whole command `blackjack odds` beside that of another checkout instead.
"""

import argparse
import multiprocessing
import time
from itertools import combinations_with_replacement
from pathlib import Path

from benchmarks.support.commands import CHECKOUT, least_seconds
from tables.engine.rules import change_rules
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variants import VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.lookup import has_odds
from tests.tables.odds.recursion import Recursion
from tests.tables.odds.reference import EDGES, VARIANT_EDGES

COMMAND_RUNS = 9
BASELINE_UP_CARD = 6
HEAVIEST = {
    "dealer_hits_soft_17": True,
    "max_hands": 8,
    "resplit_aces": True,
    "hit_split_aces": True,
    "double_on": "any",
}
CASES = {
    **EDGES,
    **{name: (rules, edge) for name, (rules, edge, _) in VARIANT_EDGES.items()},
    "6 decks, all side bets": (change_rules(BlackjackRules(), {"side_bets": list(SIDE_BETS)}), "none"),
    **{
        f"{name}, eight hands, aces play on": (variant.rules_type(**HEAVIEST), "none")
        for name, variant in VARIANTS.items()
        if has_odds(variant.rules_type())
    },
}


def cold(rules):
    started = time.process_time()
    from tables.odds.analysis import analyse  # loading NumPy is part of the wait

    return analyse(rules).house_edge, time.process_time() - started


def baseline():
    """Hit or stand for every two cards against one up card: no other up card, no double and no split."""
    started, plain = time.process_time(), Recursion(EDGES["6 decks"][0], BASELINE_UP_CARD)
    for hand in combinations_with_replacement(range(1, 11), 2):
        plain.best(hand)
    return time.process_time() - started


def compare_commands(other_checkout):
    for flags in ([], *(["--variant", name] for name in ("spanish21", "freebet", "exposure"))):
        own, other = least_seconds(["odds", *flags], (CHECKOUT, other_checkout), COMMAND_RUNS)
        print(f"{' '.join(['blackjack odds', *flags]):35} {own:.2f} s, against {other:.2f} s: {own / other:.2f}")


def compare_with_recursion():
    plain = baseline()
    print(f"plain recursion, hit or stand against a {BASELINE_UP_CARD} only: {plain:.1f} s")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, (rules, reference) in CASES.items():
            edge, seconds = pool.apply(cold, [rules])
            print(f"{name:37} {edge:7.4f} (reference {reference:>7}) {seconds:5.2f} s, {seconds / plain:.3f} of that")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="FOLDER", help="a checkout to compare the command with")
    folder = parser.parse_args().baseline
    if folder is None:
        compare_with_recursion()
    else:
        compare_commands(folder)


if __name__ == "__main__":
    main()
