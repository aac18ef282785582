"""The rules that every variant's tables have, and the one way to parse changes to them.

A rule's annotation is its whole definition: its type, range, description and group in the admin's form.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, StructMeta

from blackjack_api.values import scalars
from blackjack_api.values.errors import InvalidValue, ServiceError, combined, invalid_field
from blackjack_api.values.money import Money, cents_of, format_money, parse_money
from tables.engine.cards import DECK

# These are null at a hot-seat table unless its rules name them.
CLOCKS = ("turn_seconds", "bet_seconds", "idle_rounds", "idle_seconds")


def rule(
    group: str,
    description: str,
    low: float | None = None,
    high: float | None = None,
    *,
    read: Callable[[object], object] | None = None,
) -> Meta:
    """Describe a rule once, for the API, its schema and the admin's form. `read` parses a value that is no scalar."""
    return Meta(description=description, extra={"group": group, "low": low, "high": high, "read": read})


Decks = Annotated[int, rule("Shoe", "Decks in the shoe.", 1, 100)]


class _CheckedWhenCalled(StructMeta):
    """Makes `BlackjackRules(decks="6")` read and check its arguments as the API does, or raise ValueError.

    `__post_init__` would also run whenever stored rules are decoded. That happens on every move, and must accept
    whatever an earlier release stored. Decoding does not call the class, so it does not come through here.
    """

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        rules = super().__call__(*args, **kwargs)
        if not (args or kwargs):
            return rules
        given = dict(zip(cls.__match_args__, args, strict=False)) | kwargs
        try:
            return change_rules(rules, given, hot_seat=True)
        except ServiceError as error:
            raise ValueError(error.detail) from None


class TableRules(Struct, metaclass=_CheckedWhenCalled, frozen=True, kw_only=True):
    decks: Decks = 6
    penetration: Annotated[
        float, rule("Shoe", "The share of the shoe dealt before a new one; 0 shuffles every round.", 0, 0.9)
    ] = 0.75
    seats: Annotated[int, rule("Seats and bets", "Seats for players; who comes later queues.", 1, 50)] = 7
    min_bet: Annotated[Money, rule("Seats and bets", "The smallest opening bet, and the smallest buy-in.")] = "1.00"
    max_bet: Annotated[Money, rule("Seats and bets", "The largest opening bet.")] = "500.00"
    turn_seconds: Annotated[int | None, rule("Clocks", "Time for each decision.", 1, 3600)] = 10
    bet_seconds: Annotated[int | None, rule("Clocks", "Time from the first bet to the deal, at most.", 1, 3600)] = 10
    pause_seconds: Annotated[int, rule("Clocks", "The least time from a settlement to the next deal.", 0, 60)] = 0
    idle_rounds: Annotated[int | None, rule("Clocks", "Rounds missed in a row that cost the seat.", 1, 100)] = 3
    idle_seconds: Annotated[
        int | None,
        rule("Clocks", "Time without a bet that costs the seat, or without a sign of life in the queue.", 1, 86400),
    ] = 300
    drop_in: Annotated[
        bool, rule("Seats and bets", "Nobody joins: a bet takes a free seat for one round, straight from the bankroll.")
    ] = False

    def __hash__(self) -> int:
        return hash(msgspec.json.encode(self, order="deterministic"))  # pay tables are dicts

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickle without calling the class, which would validate stored rules on their way to another process."""
        return msgspec.convert, (msgspec.structs.asdict(self), type(self))

    @property
    def min_cents(self) -> int:
        return cents_of(self.min_bet)

    @property
    def max_cents(self) -> int:
        return cents_of(self.max_bet)

    def deck(self) -> tuple[str, ...]:
        """Return one deck's cards, in the order that the shuffle starts from."""
        return DECK

    def cards_burnt(self) -> int:
        return 0

    def max_boxes(self) -> int:
        return 1

    def side_bet_limits(self) -> dict[str, int]:
        """Return the side bets on offer, each with its largest bet."""
        return {}

    def fixed(self) -> dict[str, object]:
        """Return the rules that this game does not let a table change, with their values."""
        return {}

    def conflicts(self) -> dict[str, str]:
        """Return why these rules cannot be combined, keyed by the rule to change."""
        found = {}
        if self.min_cents > self.max_cents:
            found["min_bet"] = f"The minimum bet {self.min_bet} is above the maximum bet {self.max_bet}."
        needed, in_shoe = 2 * (self.seats * self.max_boxes() + 1), len(self.deck()) * self.decks - self.cards_burnt()
        if needed > in_shoe:
            found["seats"] = (
                f"A deal to {self.seats} seats takes {needed} cards and the shoe has {in_shoe}."
                " Use fewer seats or more decks."
            )
        return found


R = TypeVar("R", bound=TableRules)
_KINDS = {bool: "boolean", int: "integer", float: "number", str: "money", dict: "pay_tables"}


@dataclass(frozen=True)
class RuleField:
    name: str
    kind: str  # boolean, integer, number, money, pay_tables or choice
    default: Any
    nullable: bool
    choices: tuple[str, ...]
    description: str
    group: str
    low: Any
    high: Any
    read: Callable[[object], object] | None = None

    def parse(self, value: object) -> object:
        if isinstance(value, Real) and not isinstance(value, int | float):
            value = str(value)  # one of NumPy's numbers
        if self.nullable and (value is None or str(value).strip().lower() in ("", "none", "null")):
            return None
        if self.read:
            return self.read(value)
        match self.kind:
            case "boolean":
                return scalars.parse_boolean(value)
            case "integer":
                return scalars.parse_integer(value, self.low, self.high)
            case "number":
                return scalars.parse_number(value, self.low, self.high)
            case "money":
                return format_money(parse_money(value))
            case _:
                return scalars.parse_choice(value, self.choices)


@cache
def rule_fields(rules_type: type[TableRules]) -> dict[str, RuleField]:
    fields, defaults = {}, rules_type()
    for field in msgspec.structs.fields(rules_type):
        value_type, *_, meta = get_args(field.type)
        is_choice = get_origin(value_type) is Literal
        alternatives = get_args(value_type) or (value_type,)
        fields[field.name] = RuleField(
            name=field.name,
            kind="choice" if is_choice else _KINDS[dict if get_origin(value_type) is dict else alternatives[0]],
            default=getattr(defaults, field.name),
            nullable=type(None) in alternatives,
            choices=alternatives if is_choice else (),
            description=meta.description,
            **meta.extra,
        )
    return fields


def change_rules(rules: R, changes: Mapping[str, object], *, hot_seat: bool = False) -> R:
    """Return the rules with these changes made, or raise one `ServiceError` that lists every invalid change."""
    fields, parsed = rule_fields(type(rules)), {}
    errors: dict[str, ValueError] = {}
    for name, value in changes.items():
        if name not in fields:
            errors[scalars.quote(name)] = scalars.unknown_field(name, fields)
            continue
        try:
            parsed[name] = fields[name].parse(value)
        except ValueError as error:
            errors[name] = error
        else:
            if parsed[name] is None and name in CLOCKS and not hot_seat:
                errors[name] = InvalidValue("clock_required")
    changed = msgspec.structs.replace(rules, **parsed)
    errors = errors or {name: InvalidValue("rules_conflict", message=why) for name, why in changed.conflicts().items()}
    if errors:
        raise combined(invalid_field(f"rules.{name}", cause) for name, cause in errors.items())
    return changed
