"""Play many rounds by a strategy and a count, and measure what they win."""

import argparse
import json

from blackjack_api.cli.studies import TerminalReporter, add_game_and_count, errors_as_one_line, keywords
from tables.simulator import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--rounds N] [--players P] [--decks D] [options]"  # the full usage would hide an error
    add = parser.add_argument
    rounds = f"{study.DEFAULT_ROUNDS:,}, or {study.NARRATED_ROUNDS} with --verbose"
    add("--rounds", metavar="N", help=f"such as 5e6, up to 1e11 (default: {rounds})")
    add("--players", metavar="P", help="players at the table, up to 50 (default: one for each strategy)")
    add("--seed", metavar="S", help="a whole number; the same seed gives the same result (default: a random one)")
    add("--cores", metavar="C", help="the most cores to play on (default: all)")
    add("--engine", action="store_true", help="play the service's own engine, in place of the far faster compiled loop")
    add("--json", action="store_true", help="print the result as JSON")
    add("--plot", metavar="FILE.svg", help="draw the first 200,000 rounds as 20 bankroll paths, and the edge by count")
    add("--verbose", action="store_true", help="narrate each round, on one core; with --json, to standard error")
    add = parser.add_argument_group("players").add_argument
    add(
        "--strategy",
        metavar="S,...",
        help="basic (the default), dealer, never-bust, or a chart as JSON or CSV; several go to the seats in order",
    )
    add("--ramp", metavar="COUNT:UNITS,...", help="bet so many units, up to 1,000, from that count up, and one below")
    add(
        "--best-ramp", metavar="UNITS", help="find the ramp from 1 to so many units with the highest score, and play it"
    )
    add("--indices", metavar="NAME|FILE", help="auto, illustrious-18, or a file of lines such as 16,T,stand,>=0")
    add("--wong", metavar="COUNT", help="sit out below this count; such a round is still one of --rounds")
    add("--side-stake", metavar="UNITS", help="what goes on each side bet, from 0.01 to 1 (the default)")
    add("--side-from", metavar="COUNT", help="place the side bets only from this count up")
    add = parser.add_argument_group("money and risk").add_argument
    add("--bankroll", metavar="UNITS", help=f"for the risks of ruin and the plot (default: {study.DEFAULT_BANKROLL:,})")
    add("--trip", metavar="ROUNDS", help="also give the chances of ruin, and of being ahead, after so many rounds")
    add("--unit", metavar="AMOUNT", help="also give the figures in money, with this much as one unit")
    add("--rounds-per-hour", metavar="N", help=f"for the figures in hours (default: {study.DEFAULT_ROUNDS_PER_HOUR})")
    add_game_and_count(parser, "Each player bets on all boxes and side bets.")


def run(options: argparse.Namespace) -> None:
    reporter = TerminalReporter(narrates=options.verbose, prints_json=options.json)
    with errors_as_one_line():
        summary = study.simulate(reporter=reporter, **keywords(options, study.SIMULATE_OPTIONS))
        if options.json:
            print(json.dumps(summary, indent=2), flush=True)
        else:
            from tables.simulator.display import print_summary  # loads Rich

            print_summary(summary)
