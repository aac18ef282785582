"""Find the counts at which to depart from the chart."""

import argparse
import json

from blackjack_api.cli.studies import TerminalReporter, add_game_and_count, errors_as_one_line, keywords
from tables.simulator import study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --count NAME [--top N] [--decks D] [options]"  # the full usage would hide an error
    parser.add_argument("--top", metavar="N", help="keep only so many of the most valuable plays")
    parser.add_argument("--json", action="store_true", help="print the plays as JSON, each with what it gains")
    add_game_and_count(parser)


def run(options: argparse.Namespace) -> None:
    with errors_as_one_line():
        reporter = TerminalReporter()
        plays = study.find_indices(reporter=reporter, **keywords(options, study.INDICES_OPTIONS))
        if options.json:
            print(json.dumps(plays, indent=2), flush=True)
        elif plays:
            print(*(each["play"] for each in plays), sep="\n", flush=True)
        else:
            reporter.note("No departure from the chart gains enough with this count and these rules.")
