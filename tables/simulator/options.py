"""Reads the options of `simulate` and `indices`, which the command line gives as text and Python as any values."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import TypeVar

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import flag_for, parse_choice, parse_integer, parse_number, printable, unknown_field
from tables.engine.rules import RuleField, change_rules
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS, every_rule
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Strategy
from tables.simulator.counts import COUNTS, is_balanced
from tables.simulator.plan import ANY_COUNT, BET, IndexPlay, Plan
from tables.simulator.reading.betting import parse_count, parse_ramp, parse_tags
from tables.simulator.reading.charts import read_strategy
from tables.simulator.reading.indices import AUTO, is_for_hi_lo, parse_indices, read_indices
from tables.simulator.reading.notation import errors_at, is_file, plain

T = TypeVar("T")

_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,_ ])[0-9]{3}(\1[0-9]{3})*")
_SCIENTIFIC = re.compile(r"[0-9]+(\.[0-9]+)?[eE]\+?[0-9]{1,2}")
_POINT_GROUPED = re.compile(r"[0-9]+(\.[0-9]{3})+")
_NEED_A_COUNT = ("ramp", "best_ramp", "indices", "wong", "side_from", "start_count")

SIMULATED = {name: variant for name, variant in VARIANTS.items() if isinstance(variant, Blackjack)}


def rules_of_play(variant: str) -> list[RuleField]:
    """Return the rules that are options: those that affect a simulation's result. Seats come from `players`."""
    fields = SIMULATED[variant].rule_fields.values()
    in_play = (each for each in fields if each.group not in ("Clocks", "Help"))
    return [each for each in in_play if each.kind != "money" and each.name not in ("seats", "drop_in")]


RULES = {rule.name: every_rule()[rule.name] for variant in SIMULATED for rule in rules_of_play(variant)}


class OptionError(ValueError):
    """A bad option. It is worded with flags, which become keywords in the message that Python shows."""

    def __init__(self, with_flags: str) -> None:
        self.with_flags = printable(with_flags)
        super().__init__(re.sub(r"\B--([a-z][a-z0-9-]*)", lambda flag: flag[1].replace("-", "_"), self.with_flags))


def _as_text(value: object) -> str:
    """Write a Python value as it would be typed after its flag, so that one parser reads both."""
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{each}" for key, each in value.items())
    return ",".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)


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


class Options:
    """Options by keyword. One that is None counts as not given."""

    def __init__(self, given: Mapping[str, object], known: Iterable[str]) -> None:
        names = [*known, "variant", *RULES]
        for name in given.keys() - names:
            raise OptionError(f"{name}: {unknown_field(name, names)}")
        self._given: dict[str, object] = {"strategy": "basic"}
        self._given |= {name: value for name, value in given.items() if value is not None or name in RULES}

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def read(self, name: str, parse: Callable[[str], T], default: T) -> T:
        try:
            return parse(_as_text(self._given[name])) if name in self else default
        except ValueError as error:
            raise OptionError(f"{flag_for(name)}: {error}") from None

    @property
    def strategy_names(self) -> list[str]:
        names = _as_text(self._given["strategy"])
        return [names] if is_file(names) else [*map(str.strip, names.split(","))]

    @property
    def finds_indices(self) -> bool:
        return self.read("indices", plain, "") == AUTO

    def game(self, base: BlackjackRules | Mapping[str, object] | None) -> tuple[str, BlackjackRules]:
        """Return the variant's name and the rules: those of `base`, changed by the options."""
        name = self.read("variant", partial(parse_choice, choices=list(SIMULATED)), "")
        changes = {rule: value for rule, value in self._given.items() if rule in RULES}
        if base is None or isinstance(base, Mapping):
            name = name or DEFAULT_VARIANT
            changes = {**(base or {}), **changes}
            base = SIMULATED[name].rules_type()
        if not (
            fitting := [each for each in SIMULATED if type(base) is SIMULATED[each].rules_type and name in ("", each)]
        ):
            raise OptionError(f"rules: Give a dict, or the rules of {name or ', '.join(SIMULATED)}.")
        if unknown := (changes.keys() & RULES) - SIMULATED[fitting[0]].rule_fields.keys():
            raise OptionError(f"{flag_for(min(unknown))} is no rule of {fitting[0]}.")
        strategies = len(self.strategy_names)
        try:
            rules = change_rules(base, {**changes, "seats": self._given.get("players", strategies)})
        except ServiceError as error:
            flags = {flag_for(field): message for field, message in error.messages_by_field}
            messages = (f"{flag.replace('--seats', '--players')}: {message}" for flag, message in flags.items())
            raise OptionError(" ".join(messages)) from None
        if strategies > rules.seats:
            raise OptionError(
                f"--strategy: {strategies} strategies need as many players, and --players is {rules.seats}."
            )
        return fitting[0], rules

    def plan(self, rules: BlackjackRules) -> Plan:
        """Read the players' plan. Every option is checked before any chart is worked out, which is slow."""
        for name in _NEED_A_COUNT:
            if name in self and "count" not in self:
                raise OptionError(f"{flag_for(name)} goes by a count. Add one, such as --count hi-lo.")
        for name in ("side_stake", "side_from"):
            if name in self and not rules.side_bets:
                raise OptionError(f"{flag_for(name)} needs a side bet. Add one, such as --side-bets lucky_ladies.")
        if "ramp" in self and "best_ramp" in self:
            raise OptionError("--best-ramp finds the ramp, so leave out --ramp.")
        plan = Plan(
            tags=self.read("count", parse_tags, ()),
            start_count=self.read("start_count", parse_count, 0),
            indices=() if self.finds_indices else self.read("indices", self._index_plays, ()),
            ramp=self.read("ramp", parse_ramp, ()),
            plays_from=self.read("wong", parse_count, ANY_COUNT),
            side_stake=round(BET * self.read("side_stake", partial(parse_number, low=0.01, high=1), 1.0)),
            side_from=self.read("side_from", parse_count, ANY_COUNT),
        )
        if plan.start_count and is_balanced(plan.tags, rules.deck()):
            raise OptionError("--start-count is for an unbalanced count, and this one is balanced.")
        if self.read("indices", is_for_hi_lo, False):
            _require_hi_lo(plan, rules)
        if rules.hides_hole_card() and any(play.hole_card for play in plan.indices):
            raise OptionError("--indices: A play names two cards of the dealer's, and this game shows only one.")
        plan = replace(plan, strategies=self.read("strategy", lambda _: self._strategies(rules), ()))

        from tables.simulator.next_best import with_next_best  # late, since it loads NumPy

        return replace(plan, indices=with_next_best(plan.indices, rules))

    def _index_plays(self, name_or_path: str) -> tuple[IndexPlay, ...]:
        if isinstance(plays := self._given["indices"], list | tuple):  # lines, or the rows that `find_indices` returns
            return parse_indices("\n".join(each["play"] if isinstance(each, Mapping) else each for each in plays))
        return read_indices(name_or_path)

    def _strategies(self, rules: BlackjackRules) -> tuple[Strategy, ...]:
        from tables.simulator.strategies import NAMED  # late, since it loads NumPy

        names, from_files = self.strategy_names, {}
        for name in names:
            if name.lower() not in NAMED:
                with errors_at(name or '""'):
                    if not is_file(name):
                        raise ValueError(f"There is no such file. Give a chart's file, or one of: {', '.join(NAMED)}.")
                    from_files[name] = read_strategy(name, double_after_split=rules.double_after_split)
        return tuple(from_files.get(name) or NAMED[name.lower()](rules) for name in names)


def _require_hi_lo(plan: Plan, rules: BlackjackRules) -> None:
    advice = "Give --indices auto, or a file."
    if plan.tags != COUNTS["hi-lo"]:
        raise OptionError(f"--indices: These are for --count hi-lo. {advice}")
    if not is_balanced(plan.tags, rules.deck()):
        raise OptionError(
            "--indices: These are for Hi-Lo's true count, and with this game's deck Hi-Lo has only a running count. "
            + advice
        )
