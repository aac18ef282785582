"""The rules that every variant's tables have. A rule's annotation is its whole definition."""

from typing import Annotated

from msgspec import Meta, Struct

from blackjack_api.core.money import Money, cents_of

# These are null at a hot-seat table unless its rules name them.
CLOCKS = ("turn_seconds", "bet_seconds", "idle_rounds", "idle_seconds")


def rule(group: str, description: str, low: float | None = None, high: float | None = None) -> Meta:
    """Describe a rule once, for the API, its schema and the admin's form."""
    return Meta(description=description, extra={"group": group, "low": low, "high": high})


class TableRules(Struct, frozen=True, kw_only=True):
    decks: Annotated[int, rule("Shoe", "Decks of 52 cards in the shoe.", 1, 100)] = 6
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

    @property
    def min_cents(self) -> int:
        return cents_of(self.min_bet)

    @property
    def max_cents(self) -> int:
        return cents_of(self.max_bet)

    def conflicts(self) -> dict[str, str]:
        """Why these rules cannot stand together, by the rule to change."""
        found = {}
        if self.min_cents > self.max_cents:
            found["min_bet"] = f"The minimum bet {self.min_bet} is above the maximum bet {self.max_bet}."
        if 2 * (self.seats + 1) > 52 * self.decks:
            found["seats"] = (
                f"A deal to {self.seats} seats takes {2 * (self.seats + 1)} cards and the shoe has {52 * self.decks}."
                " Use fewer seats or more decks."
            )
        return found
