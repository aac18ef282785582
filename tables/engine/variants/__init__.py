"""The registry of variants."""

from typing import Any

from tables.engine.variant import Variant
from tables.engine.variants.blackjack import Blackjack
from tables.engine.variants.pontoon import Pontoon

VARIANTS: dict[str, Variant[Any]] = {}


def register(variant: Variant[Any]) -> None:
    VARIANTS[variant.name] = variant


register(Blackjack())
register(Pontoon())
