"""The registry of variants."""

from typing import Any

from tables.engine.rules import RuleField
from tables.engine.variant import Variant
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.exposure import DoubleExposure
from tables.engine.variants.freebet import FreeBet
from tables.engine.variants.pontoon import Pontoon
from tables.engine.variants.spanish21 import Spanish21

DEFAULT_VARIANT = Blackjack.name
VARIANTS: dict[str, Variant[Any]] = {}


def register(variant: Variant[Any]) -> None:
    VARIANTS[variant.name] = variant


def every_rule() -> dict[str, RuleField]:
    """Return the rules of all variants. A rule that several have is described as in the first of them."""
    rules: dict[str, RuleField] = {}
    for variant in VARIANTS.values():
        rules |= {name: rule for name, rule in variant.rule_fields.items() if name not in rules}
    return rules


for _built_in in (Blackjack, Pontoon, Spanish21, FreeBet, DoubleExposure):
    register(_built_in())
