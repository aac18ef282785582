"""What the subcommands share: reading their arguments, house rules among them, and telling of faults."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from blackjack_api.values.errors import ServiceError, StartupError
from blackjack_api.values.scalars import parse_integer, printable
from tables.engine.rules import RuleField

T = TypeVar("T")
_SPELLINGS = {"money": "AMOUNT", "pay_tables": "NAME[.LINE=PAYS],..."}


def parsed_by(parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argument's type from one of our parsers, with its message."""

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

    try:
        yield
    except (ApiError, Unreachable) as error:
        raise StartupError(printable(str(error))) from None


def flag_for(rule: str) -> str:
    return "--" + rule.replace("_", "-")


def add_rule_flags(parser: argparse.ArgumentParser, rules: Iterable[RuleField], note: str = "") -> None:
    """A rule that is not given stays out of the options."""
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
def faults_by_flag(name_flag: Callable[[str], str] = flag_for) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if not isinstance(faults := (error.errors or {}).get("rules"), dict):
            raise StartupError(f"--{error.detail}") from None
        raise StartupError(" ".join(f"{name_flag(rule)}: {reasons[0]}" for rule, reasons in faults.items())) from None
