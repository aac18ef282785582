"""House rules as flags of a command."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from blackjack_api.core.refusal import Refusal, StartupError
from tables.engine.rule_input import RuleField


def flag_for(rule: str) -> str:
    return "--" + rule.replace("_", "-")


def add_rule_flags(parser: argparse.ArgumentParser, rules: Iterable[RuleField], note: str = "") -> None:
    """A rule that is not given stays out of the options."""
    about = f"{note} A rule that is yes or no can also be given as --RULE or --no-RULE."
    group = parser.add_argument_group("rules", about.strip())
    for rule in rules:
        default = {"True": "yes", "False": "no", "None": "none"}.get(str(rule.default), rule.default)
        add = partial(group.add_argument, default=argparse.SUPPRESS, dest=rule.name)
        text = f"{rule.description} Default: {default}.".replace("%", "%%")
        if rule.kind == "flag":
            add(flag_for(rule.name), nargs="?", const="yes", metavar="yes|no", help=text)
            add(flag_for(f"no_{rule.name}"), action="store_const", const="no", help=argparse.SUPPRESS)
        else:
            values = "AMOUNT" if rule.kind == "money" else "|".join(rule.choices) or f"{rule.low}..{rule.high}"
            add(flag_for(rule.name), metavar=values, help=text)


def given_rules(options: argparse.Namespace, rules: Iterable[RuleField]) -> dict[str, str]:
    return {rule.name: getattr(options, rule.name) for rule in rules if rule.name in options}


@contextmanager
def faults_by_flag(name_flag: Callable[[str], str] = flag_for) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not isinstance(faults := (refusal.errors or {}).get("rules"), dict):
            raise StartupError(f"--{refusal.detail}") from None
        raise StartupError(" ".join(f"{name_flag(rule)}: {reasons[0]}" for rule, reasons in faults.items())) from None
