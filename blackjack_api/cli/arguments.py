"""What the subcommands share: argument types, flags for house rules, and one-line errors."""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from blackjack_api.values.errors import ServiceError, StartupError
from blackjack_api.values.scalars import flag_for, parse_integer, printable
from tables.engine.rules import RuleField

T = TypeVar("T")
_SPELLINGS = {"money": "AMOUNT", "pay_tables": "NAME[.LINE=PAYS],..."}


def parsed_by(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Turn one of our parsers into an argparse type that keeps the parser's message."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def integer_argument(low: int, high: int) -> Callable[[str], int]:
    return parsed_by(lambda text: parse_integer(text, low, high))


@contextmanager
def server_errors_as_one_line() -> Iterator[None]:
    from blackjack_api.client import ApiError, Unreachable
    from blackjack_api.terminal.errors import explain

    try:
        yield
    except (ApiError, Unreachable) as error:
        raise StartupError(printable(explain(error))) from None


def add_count_flags(parser: argparse.ArgumentParser, count_help: str) -> None:
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # Python 3.14's pattern, so tags may begin with -1
    add = parser.add_argument
    add("--count", metavar="NAME|TAGS", help=count_help)
    add("--start-count", metavar="COUNT", help="where an unbalanced count starts in each shoe (default: 0)")


def add_rule_flags(parser: argparse.ArgumentParser, rules: Iterable[RuleField], note: str = "") -> None:
    """Add a flag for each rule. A rule that is not given stays out of the parsed options."""
    about = f"{note} A rule that is yes or no can also be given as --RULE or --no-RULE."
    group = parser.add_argument_group("rules", about.strip())
    for rule in rules:
        default = {"True": "yes", "False": "no", "None": "none", "{}": "none"}.get(str(rule.default), rule.default)
        add = partial(group.add_argument, default=argparse.SUPPRESS, dest=rule.name)
        text = f"{rule.description} Default: {default}.".replace("%", "%%")
        if rule.kind == "boolean":
            add(flag_for(rule.name), nargs="?", const="yes", metavar="yes|no", help=text)
            add(flag_for(f"no_{rule.name}"), action="store_const", const="no", help=argparse.SUPPRESS)
        else:
            values = _SPELLINGS.get(rule.kind) or "|".join(rule.choices) or f"{rule.low}..{rule.high}"
            add(flag_for(rule.name), metavar=values, help=text)


def given_rules(options: argparse.Namespace, rules: Iterable[RuleField]) -> dict[str, str]:
    return {rule.name: getattr(options, rule.name) for rule in rules if rule.name in options}


@contextmanager
def errors_by_flag(name_flag: Callable[[str], str] = flag_for) -> Iterator[None]:
    """Report an error of the engine under the flags of its fields."""
    try:
        yield
    except ServiceError as error:
        messages = [f"{name_flag(field)}: {message}" for field, message in error.messages_by_field]
        raise StartupError(" ".join(messages) or error.detail) from None
