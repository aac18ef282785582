"""Pieces of the view that events carry too."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from blackjack_api.core.money import Money


def described_as(name: str) -> Meta:
    """For a type that depends on which variants there are. `tables.api.schema` puts it into the schema."""
    return Meta(extra_json_schema={"$ref": f"#/components/schemas/{name}"})


Action = Annotated[str, described_as("Action")]
Phase = Annotated[str, described_as("Phase")]
Rules = Annotated[Any, described_as("Rules")]
OptionalRules = Annotated[
    Any, Meta(extra_json_schema={"anyOf": [{"$ref": "#/components/schemas/Rules"}, {"type": "null"}]})
]
Card = Annotated[str, Meta(pattern="^[A2-9TJQK][SHDC]$", examples=["AS"])]
TableStatus = Literal["open", "paused", "closed"]
HandStatus = Literal["waiting", "playing", "stood", "bust", "blackjack", "surrendered"]
Outcome = Literal["win", "lose", "push", "blackjack", "surrender", "void"]
LeaveReason = Literal["left", "idle", "removed", "closed", "cannot_pay", "cannot_cover", "yielded"]


class HandView(Struct):
    """A hand. Hidden cards are null, and then so are `total` and `soft`. `net` is the profit, insurance aside."""

    cards: list[Card | None]
    total: int | None
    soft: bool | None
    bet: Money
    status: HandStatus
    outcome: Outcome | None
    net: Money | None


class Turn(Struct, frozen=True):
    """The decision that is awaited. `seat` is 0 for a dealer, and null while players answer side by side."""

    id: int
    seat: int | None
    hand: int | None


class ShoeView(Struct):
    """The shoe in use. A commitment is the SHA-256 of a shoe's secret seed."""

    number: int
    cards_left: int
    commitment: str
    next_commitment: str


class Offer(Struct):
    """What one caller may do now, at which seat, and the most that a bet or a buy may be."""

    seat: int | None
    actions: list[Action]
    max_bet: Money
