"""Work out the odds of any rules and any part-dealt shoe, without a server."""

import argparse
import atexit
import gc
import json
import os
import re
import sys
from collections import Counter
from dataclasses import replace
from typing import Any

from blackjack_api.cli.arguments import add_rule_flags, errors_by_flag, given_rules, parsed_by
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import parse_choice, quote
from tables.engine.cards import SUITS
from tables.engine.rules import change_rules
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS, every_rule
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.text import describe_figures, describe_game

_WITH_ODDS = [name for name, variant in VARIANTS.items() if issubclass(variant.rules_type, BlackjackRules)]
_NO_CUT_CARD: dict[str, Any] = {"default": 0, "description": "Only 0: the odds are for a shuffle before every round."}
_RULES = [
    replace(rule, **_NO_CUT_CARD) if name == "penetration" else rule
    for name, rule in every_rule().items()
    if rule.group not in ("Seats and bets", "Clocks", "Help")
    and any(name in VARIANTS[variant].rule_fields for variant in _WITH_ODDS)
]
_CARDS = re.compile(r"(?:([0-9]{1,4})[X*])?([A2-9TJQK]|10)([SHDC]?)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--variant NAME] [--without CARDS] [--decks D] [options]"  # the full usage is too long
    add = parser.add_argument
    add(
        "--variant",
        type=parsed_by(lambda text: parse_choice(text, _WITH_ODDS)),
        default=DEFAULT_VARIANT,
        metavar="NAME",
        help=f"{', '.join(_WITH_ODDS)} (default: {DEFAULT_VARIANT})",
    )
    add(
        "--without",
        type=parsed_by(_parse_cards),
        nargs="+",
        action="extend",
        default=[],
        metavar="CARDS",
        help="cards that have left the shoe, such as AS,10H; 3xQH is three of a card, and 12xA twelve of a rank",
    )
    add("--charts", action="store_true", help="also print the further charts that these rules need")
    add("--json", action="store_true", help="print what POST /odds answers, with what it was asked")
    add_rule_flags(parser, _RULES, "The defaults are blackjack's; a variant has its own.")


def _parse_cards(text: str) -> list[str]:
    """Parse a list of cards. One whose suit is not given stays a bare rank."""
    cards = []
    for item in re.findall(r"[^\s,;]+", text):
        if not (match := item.isascii() and _CARDS.fullmatch(item.upper())):
            raise ValueError(f"{quote(item)} is no card. Give cards such as AS, 10H, 3xQH or 12xA.")
        cards += [match[2].replace("10", "T") + match[3]] * int(match[1] or 1)
    return cards


def _with_suits(cards: list[str]) -> list[str]:
    """Give each bare rank the suit that has lost the fewest cards of that rank."""
    gone = Counter(card for card in cards if len(card) == 2)
    for rank in (card for card in cards if len(card) == 1):
        gone[min((rank + suit for suit in SUITS), key=gone.__getitem__)] += 1
    return list(gone.elements())


def run(options: argparse.Namespace) -> None:
    gc.set_threshold(100_000)  # the command is short and leaves little garbage, so looking for it is wasted time
    atexit.register(gc.freeze)  # as is looking for it once more at the exit
    from tables.odds.analysis import analyse  # loads NumPy, which --help does not need

    variant, without = VARIANTS[options.variant], _with_suits([card for cards in options.without for card in cards])
    with errors_by_flag():
        rules = change_rules(variant.rules_type(penetration=0), given_rules(options, _RULES))
        if rules.penetration:
            raise StartupError(
                "--penetration: The odds are for a shuffle before every round. Use `blackjack simulate` to measure"
                " the effect of a cut card, or --without for a part-dealt shoe."
            )
        figures = analyse(rules, without).figures
    values = {rule.name: getattr(rules, rule.name) for rule in _RULES if rule.name in variant.rule_fields}
    if options.json:
        lines = [json.dumps({"variant": variant.name, "rules": values, "without": without, **figures._asdict()})]
    else:
        lines = [*describe_game(variant.name, values, without), *describe_figures(figures, all_charts=options.charts)]
    try:
        print(*lines, sep="\n", flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
