"""The shapes of the answer to `GET /variants`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from blackjack_api.values.events import Action, Rules, VariantName


class MoveInfo(Struct):
    """`title` is for its button. `needs` names the field that its request must have."""

    name: Action
    title: str
    description: str
    needs: Literal["amount", "take"] | None
    for_less: Annotated[bool, Meta(description="Whether the rule `for_less` lets it name an amount.")] = False


class PayLine(Struct):
    """A way to win. `name` is what a hand's `bonus` or a side bet's `line` then says."""

    name: str
    title: str
    pays: Annotated[str, Meta(description="A table's `side_bets` may change a side bet's.", examples=["3:2"])]


class VariantInfo(Struct):
    """A game. `notes` say how it differs from blackjack, and `rules` are its defaults."""

    name: VariantName
    title: str
    description: str
    motto: str
    notes: list[str]
    moves: list[MoveInfo]
    bonuses: list[PayLine]
    player_deals: bool
    has_odds: bool
    rules: Rules
    fixed_rules: Annotated[list[str], Meta(description="The rules that a table cannot change.")]
    is_default: Annotated[bool, Meta(description="Whether a table plays it unless it names another game.")] = False
    trick_cards: Annotated[int | None, Meta(description="So many cards that have not bust make a trick.")] = None


class SideBetInfo(Struct):
    name: str
    title: str
    description: str
    lines: list[PayLine]


class Variants(Struct):
    results: list[VariantInfo]
    side_bets: list[SideBetInfo]
