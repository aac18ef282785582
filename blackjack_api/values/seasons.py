"""The shape of a season in the API."""

from typing import Annotated

from msgspec import Meta, Struct

from blackjack_api.values.money import Money
from blackjack_api.values.times import Timestamp


class Season(Struct):
    """A period with a leaderboard of its own, at whose start every bankroll is set to one amount."""

    id: int
    name: str
    bankroll: Annotated[Money | None, Meta(description="Null for an app with its own currency.")]
    started_at: Timestamp
    ended_at: Annotated[Timestamp | None, Meta(description="Null while it runs.")]
    applied_at: Annotated[Timestamp | None, Meta(description="When the last bankroll was set. Null until then.")]
