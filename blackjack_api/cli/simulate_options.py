"""The options of `blackjack simulate`, and reading the game and the plan from them."""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import TypeVar

from blackjack_api.cli.arguments import add_rule_flags, errors_by_flag, flag_for, given_rules
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import parse_integer, parse_number, printable
from tables.engine.rules import RuleField, change_rules
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS, every_rule
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Strategy
from tables.simulator.counts import COUNTS, is_balanced
from tables.simulator.plan import ANY_COUNT, BET, Plan
from tables.simulator.reading.betting import parse_count, parse_ramp, parse_tags
from tables.simulator.reading.charts import read_strategy
from tables.simulator.reading.indices import is_for_hi_lo, read_indices
from tables.simulator.reading.notation import errors_at, is_file

T = TypeVar("T")

DEFAULT_ROUNDS, NARRATED_ROUNDS = 1_000_000, 10
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,_ ])[0-9]{3}(\1[0-9]{3})*")
_SCIENTIFIC = re.compile(r"[0-9]+(\.[0-9]+)?[eE]\+?[0-9]{1,2}")
_POINT_GROUPED = re.compile(r"[0-9]+(\.[0-9]{3})+")

_VARIANTS = {name: variant for name, variant in VARIANTS.items() if isinstance(variant, Blackjack)}
_NEED_A_COUNT = ("ramp", "indices", "wong", "side_from", "start_count")


def rules_of_play(variant: str) -> list[RuleField]:
    """Return the rules that get a flag: those that affect a simulation's result. Seats come from --players."""
    fields = _VARIANTS[variant].rule_fields.values()
    in_play = (each for each in fields if each.group not in ("Clocks", "Help"))
    return [each for each in in_play if each.kind != "money" and each.name not in ("seats", "drop_in")]


_RULES = list({rule.name: every_rule()[rule.name] for variant in _VARIANTS for rule in rules_of_play(variant)}.values())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [--rounds N] [--players P] [--decks D] [options]"  # the full usage would hide an error
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # Python 3.14's pattern, so tags may begin with -1
    add = parser.add_argument
    add("--rounds", metavar="N", help=f"such as 5e6 (default: {DEFAULT_ROUNDS:,}, or {NARRATED_ROUNDS} with --verbose)")
    add("--players", metavar="P", help="players at the table (default: one for each strategy)")
    add("--variant", type=str.lower, choices=list(_VARIANTS), default=DEFAULT_VARIANT, help="the game")
    add("--seed", metavar="S", help="a whole number; the same seed gives the same result (default: a random one)")
    add("--cores", metavar="C", help="the most cores to play on (default: all)")
    add("--engine", action="store_true", help="play the service's own engine, in place of the far faster compiled loop")
    add("--json", action="store_true", help="print the result as JSON")
    add("--plot", metavar="FILE.svg", help="draw bankroll paths, and the edge by count")
    add("--verbose", action="store_true", help="narrate each round, on one core; with --json, to standard error")
    add = parser.add_argument_group("players").add_argument
    add(
        "--strategy",
        metavar="S,...",
        default="basic",
        help="basic (the default), dealer, never-bust, or a chart as JSON or CSV; several go to the seats in order",
    )
    add("--count", metavar="NAME|TAGS", help=f"{', '.join(COUNTS)}, or ten tags for the ace and then 2 to 10")
    add("--start-count", metavar="COUNT", help="where an unbalanced count starts in each shoe (default: 0)")
    add("--ramp", metavar="COUNT:UNITS,...", help="bet so many units from that count up, and one below")
    add("--indices", metavar="NAME|FILE", help="illustrious-18, or a file of lines such as 16,T,stand,>=0")
    add("--wong", metavar="COUNT", help="sit out below this count")
    add("--side-stake", metavar="UNITS", help="what goes on each side bet, from 0.01 to 1 (the default)")
    add("--side-from", metavar="COUNT", help="place the side bets only from this count up")
    add("--bankroll", metavar="UNITS", help="for the risk of ruin and the plot (default: 1,000)")
    add_rule_flags(parser, _RULES, "The defaults are blackjack's. Each player bets on all boxes and side bets.")


def option(options: argparse.Namespace, name: str, parse: Callable[[str], T], default: T) -> T:
    if (text := getattr(options, name)) is None:
        return default
    try:
        return parse(text)
    except ValueError as error:
        raise StartupError(printable(f"{flag_for(name)}: {error}")) from None


def large_integer(low: int, high: int) -> Callable[[str], int]:
    """Return a parser of integers that also takes 1e6, 1_000_000 and 1,000,000."""

    def parse(text: str) -> int:
        text = text.strip()
        if _POINT_GROUPED.fullmatch(text):
            raise ValueError(f"The point in {text} is ambiguous. Leave it out, or group the digits with commas.")
        if _GROUPED.fullmatch(text):
            text = re.sub("[^0-9]", "", text)
        try:
            return parse_integer(Decimal(text) if _SCIENTIFIC.fullmatch(text) else text, low, high)
        except ValueError:
            raise ValueError(f"Give a whole number from {low} to {high:,}.") from None

    return parse


def strategy_names(options: argparse.Namespace) -> list[str]:
    return [options.strategy] if is_file(options.strategy) else [*map(str.strip, options.strategy.split(","))]


def read_rules(options: argparse.Namespace) -> BlackjackRules:
    variant, given, strategies = _VARIANTS[options.variant], given_rules(options, _RULES), len(strategy_names(options))
    if unknown := given.keys() - variant.rule_fields:
        raise StartupError(f"{flag_for(min(unknown))} is no rule of {variant.name}.")
    seats = strategies if options.players is None else options.players
    with errors_by_flag(lambda field: "--players" if field == "rules.seats" else flag_for(field)):
        rules = change_rules(variant.rules_type(), {**given, "seats": seats})
    if strategies > rules.seats:
        raise StartupError(f"--strategy: {strategies} strategies need as many players, and --players is {rules.seats}.")
    return rules


def read_plan(options: argparse.Namespace, rules: BlackjackRules) -> Plan:
    """Read the players' plan. Every option is checked before any chart is worked out, which is slow."""
    for name in _NEED_A_COUNT:
        if getattr(options, name) is not None and options.count is None:
            raise StartupError(f"{flag_for(name)} goes by a count. Add one, such as --count hi-lo.")
    for name in ("side_stake", "side_from"):
        if getattr(options, name) is not None and not rules.side_bets:
            raise StartupError(f"{flag_for(name)} needs a side bet. Add one, such as --side-bets lucky_ladies.")
    plan = Plan(
        tags=option(options, "count", parse_tags, ()),
        start_count=option(options, "start_count", parse_count, 0),
        indices=option(options, "indices", read_indices, ()),
        ramp=option(options, "ramp", parse_ramp, ()),
        plays_from=option(options, "wong", parse_count, ANY_COUNT),
        side_stake=round(BET * option(options, "side_stake", partial(parse_number, low=0.01, high=1), 1.0)),
        side_from=option(options, "side_from", parse_count, ANY_COUNT),
    )
    if plan.start_count and is_balanced(plan.tags, rules.deck()):
        raise StartupError("--start-count is for an unbalanced count, and this one is balanced.")
    if plan.indices and is_for_hi_lo(options.indices):
        _require_hi_lo(plan, rules)
    plan = replace(plan, strategies=option(options, "strategy", lambda _: _strategies(options, rules), ()))

    from tables.simulator.next_best import with_next_best  # late, since it loads NumPy

    return replace(plan, indices=with_next_best(plan.indices, rules))


def _require_hi_lo(plan: Plan, rules: BlackjackRules) -> None:
    if plan.tags != COUNTS["hi-lo"]:
        raise StartupError("--indices: These are for --count hi-lo. For another count, give a file of its own indices.")
    if not is_balanced(plan.tags, rules.deck()):
        raise StartupError(
            "--indices: These are for Hi-Lo's true count, and with this game's deck Hi-Lo has only a running count."
            " Give a file of indices for this game."
        )


def _strategies(options: argparse.Namespace, rules: BlackjackRules) -> tuple[Strategy, ...]:
    from tables.simulator.strategies import NAMED  # late, since it loads NumPy

    names, from_files = strategy_names(options), {}
    for name in names:
        if name.lower() not in NAMED:
            with errors_at(name or '""'):
                if not is_file(name):
                    raise ValueError(f"There is no such file. Give a chart's file, or one of: {', '.join(NAMED)}.")
                from_files[name] = read_strategy(name, double_after_split=rules.double_after_split)
    return tuple(from_files.get(name) or NAMED[name.lower()](rules) for name in names)
