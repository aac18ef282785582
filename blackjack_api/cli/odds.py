"""Work out the odds of any rules and any part-dealt shoe, without a server."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from blackjack_api.cli.arguments import (
    add_count_flags,
    add_rule_flags,
    errors_by_flag,
    given_rules,
    parsed_by,
)
from blackjack_api.values.errors import StartupError, on_os_error
from blackjack_api.values.scalars import flag_for, parse_choice, printable
from tables.engine.cards import Written, parse_cards, parse_hand
from tables.engine.rules import change_rules
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS, every_rule
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.decisions import best_move
from tables.odds.figures import Figures
from tables.odds.questions import check_hand
from tables.odds.shoes import with_suits
from tables.odds.spreadsheet import chart_csv
from tables.odds.text import describe_advice, describe_figures, describe_game, describe_removal

_WITH_ODDS = [name for name, variant in VARIANTS.items() if issubclass(variant.rules_type, BlackjackRules)]
_NO_CUT_CARD: dict[str, Any] = {"default": 0, "description": "Only 0: the odds are for a shuffle before every round."}
_RULES = [
    replace(rule, **_NO_CUT_CARD) if name == "penetration" else rule
    for name, rule in every_rule().items()
    if rule.group not in ("Seats and bets", "Clocks", "Help")
    and any(name in VARIANTS[variant].rule_fields for variant in _WITH_ODDS)
]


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
    about = "cards that have left the shoe, such as AS,10H; 3xQH is three of a card, and 12xA twelve of a rank"
    add_cards = partial(add, nargs="+", action="extend", default=[], metavar="CARDS")
    add_cards("--without", help=about)
    add_cards("--hand", help="print what each move is worth with this hand, such as A,2 or 10S,6H")
    add_cards("--against", help="the dealer's cards on show, for --hand")
    add("--removal", action="store_true", help="also print the player's gain when one card of each rank is gone")
    add("--charts", action="store_true", help="also print the further charts that these rules need")
    add("--json", action="store_true", help="print what POST /odds or POST /advice answers, with what it was asked")
    add("--csv", metavar="FILE", help="write the main chart, as `simulate` reads it")
    add("--html", metavar="FILE", help="write a card to print, with the charts, the rules and the edge")
    add("--indices", metavar="NAME|FILE", help="index plays for the card: auto, illustrious-18, or a file")
    add_count_flags(parser, "the count of the card's indices, as for `indices`; alone, it means auto")
    add_rule_flags(parser, _RULES, "The defaults are blackjack's; a variant has its own.")


def _flag_for(field: str) -> str:
    return {"cards": "--hand", "dealer": "--against"}.get(field) or flag_for(field)


def _cards(flag: str, parse: Callable[[Written], list[str]], words: list[str]) -> list[str]:
    try:
        return parse(words)
    except ValueError as error:
        raise StartupError(f"{flag}: {error}") from None


def _read_rules(options: argparse.Namespace) -> BlackjackRules:
    defaults: BlackjackRules = VARIANTS[options.variant].rules_type(penetration=0)
    rules = change_rules(defaults, given_rules(options, _RULES))
    if rules.penetration:
        raise StartupError(
            "--penetration: The odds are for a shuffle before every round. Use `blackjack simulate` to measure"
            " the effect of a cut card, or --without for a part-dealt shoe."
        )
    return rules


def _read_indices(options: argparse.Namespace, rules: BlackjackRules) -> tuple[str, list[str]]:
    """Return the title of the card's index plays, and a sentence for each."""
    if options.indices is None and options.count is None:
        return "", []
    if not options.html:
        raise StartupError(
            f"{'--indices' if options.indices else '--count'}: Indices go on the card, so give --html FILE too."
        )
    from blackjack_api.cli.studies import TerminalReporter, errors_as_one_line
    from tables.simulator.study import titled_indices

    # How often each count comes depends on the cut card, which the odds leave out.
    rules = msgspec.structs.replace(rules, penetration=type(rules)().penetration)
    with errors_as_one_line():
        given = {name: getattr(options, name) for name in ("indices", "count", "start_count")}
        title, plays = titled_indices(rules, TerminalReporter(), **given)
    return title, [play.sentence for play in plays]


def _write(flag: str, path: str, text: str) -> None:
    with on_os_error(f"{flag}: Cannot write {printable(path)}"):
        Path(os.path.expanduser(path)).write_text(text, encoding="utf-8")


def _write_csv(path: str, figures: Figures) -> None:
    _write("--csv", path, chart_csv(figures.chart))
    if figures.charts:
        more = f"the best play needs {len(figures.charts)} more. `simulate` reads them all from what --json prints"
        print(f"blackjack: warning: --csv holds only the main chart, and {more}.", file=sys.stderr)


def run(options: argparse.Namespace) -> None:
    from tables.odds.analysis import analyse  # loads NumPy, which --help does not need
    from tables.odds.studies import removal

    if bool(options.hand) != bool(options.against):
        raise StartupError("--hand and --against go together, as in --hand A,2 --against A.")
    hand, dealer = _cards("--hand", parse_hand, options.hand), _cards("--against", parse_hand, options.against)
    variant, gone = VARIANTS[options.variant], _cards("--without", parse_cards, options.without)
    with errors_by_flag(_flag_for):
        rules = _read_rules(options)
        if options.hand:
            check_hand(rules, hand, dealer, gone)
        indices_title, indices = _read_indices(options, rules)
        analysis = analyse(rules, gone)
        gains = removal(rules, gone) if options.removal else {}
    figures, without = analysis.figures, with_suits(rules, gone)
    if options.csv is not None:
        _write_csv(options.csv, figures)
    if options.html is not None:
        from tables.odds.card import card_page  # late, for a quicker start

        page = card_page(variant, rules, figures, without=gone, indices=indices, indices_title=indices_title)
        _write("--html", options.html, page)

    values = {rule.name: getattr(rules, rule.name) for rule in _RULES if rule.name in variant.rule_fields}
    answer: dict[str, object] = {"variant": variant.name, "rules": values, "without": without}
    lines = list(describe_game(variant.name, values, without))
    if hand:
        action, ev = best_move(rules, analysis, hand, dealer)
        answer |= {"cards": hand, "dealer": dealer, "action": action, "ev": ev}
        lines += describe_advice(hand, dealer, action, ev)
    else:
        answer |= figures._asdict()
        lines += describe_figures(figures, all_charts=options.charts)
    if gains:
        answer["removal"] = {rank: gain and round(gain, 4) for rank, gain in gains.items()}
        lines += describe_removal(gains)
    print(json.dumps(answer) if options.json else "\n".join(lines), flush=True)
