"""The structs of a tournament as the API shows it. The server fills them, and the Python client reads them."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from blackjack_api.values.events import Rules, TournamentFormat, VariantName
from blackjack_api.values.money import Money
from blackjack_api.values.times import Timestamp

TournamentStatus = Literal["open", "running", "finished", "cancelled"]
# To be seated; at a table whose play is not over; going on when the other tables end; with nothing left to play.
EntrantStatus = Literal["waiting", "playing", "through", "done"]
Repeat = Literal["daily", "weekly"]


class YourEntry(Struct):
    """Your part in a tournament. Play at `table` while `status` is `playing`.

    `table` is null while you wait for a seat. `rank` is null until the start, and `prize` until the end.
    """

    table: str | None
    chips: Money
    rank: int | None
    prize: Money | None
    status: EntrantStatus
    stage: int


class TournamentView(Struct):
    """A tournament. `seats`, `advance` and `turn_seconds` are null for a race, and `stage` is 0 until the start."""

    id: str
    name: str
    format: TournamentFormat
    status: TournamentStatus
    private: bool
    like: Annotated[str | None, Meta(description="The table whose game it copied when it was made.")]
    variant: VariantName
    rules: Rules
    entry_fee: Money
    added: Money
    pool: Money
    prizes: Annotated[list[int], Meta(description="Percentages of the pool, by rank.")]
    chips: Money
    min_bet: Money
    max_bet: Money
    hands: int
    seats: int | None
    advance: int | None
    turn_seconds: int | None
    players: Annotated[int | None, Meta(description="It starts when so many have entered.")]
    starts_at: Timestamp | None
    ends_at: Timestamp | None
    repeat: Repeat | None
    tz: str | None
    stage: int
    final: Annotated[bool, Meta(description="Whether a knockout's present stage has only one table.")]
    entrants: int
    created_at: Timestamp
    started_at: Timestamp | None
    ended_at: Timestamp | None
    may: Annotated[list[str], Meta(description="What you may ask for now, of: enter, withdraw, start, cancel.")]
    you: YourEntry | None
    invite: Annotated[str, Meta(description="Only for the host of a private one, and its app.")] | UnsetType = UNSET


class StandingView(Struct):
    """An entrant, with the chips and hands of the last stage that they reached. `prize` is null until the end."""

    rank: int
    player: str
    display_name: str
    chips: Money
    prize: Money | None
    stage: int
    hands: int
    status: EntrantStatus
    table: str | None
    external_id: Annotated[str | None, Meta(description="Only for an app's key alone.")] | UnsetType = UNSET
