"""Reads the results, visits, entries and limits for a player's admin page. Only the player can change their limits."""

from typing import Any

from accounts.models import Limits, Player
from accounts.players.services.limits import limits_of
from blackjack_api.core.db.sql import read_clock
from blackjack_api.values.money import format_money, format_optional
from blackjack_api.values.times import to_datetime
from tables.models import Entrant, Visit
from tables.play.store.totals import Luck, totals
from tables.tournaments.admin.watch import status

_AMOUNTS = ("bought_in", "cashed_out", "wagered", "net")


def results(player: Player) -> list[tuple[str, object]]:
    sums = totals(player.pk)
    figures: list[tuple[str, object]] = [("Hands", sums["hands"]), ("Net", format_money(sums["net"]))]
    if decisions := sums["decisions"]:
        figures += [("Decisions", decisions), ("Accuracy", f"{1 - sums['mistakes'] / decisions:.1%}")]
    if sums["graded_hands"]:
        luck = Luck.of(sums["graded_net"], sums["expected_net"], sums["mistakes_cost"])
        figures += zip(("Expected net", "Cost of mistakes", "Luck"), map(format_money, luck), strict=True)
        if ungraded := sums["net"] - sums["graded_net"]:
            figures.append(("Ungraded net", format_money(ungraded)))
    return figures


def latest_visits(player: Player, limit: int) -> list[tuple[Visit, dict[str, str]]]:
    visits = Visit.objects.filter(player=player).order_by("-started_at", "-pk")[:limit]
    return [(visit, {name: format_money(getattr(visit, name)) for name in _AMOUNTS}) for visit in visits]


def latest_entries(player: Player, limit: int) -> list[tuple[Entrant, str, dict[str, str | None]]]:
    def amounts(entry: Entrant) -> dict[str, str | None]:
        cents = {"fee": entry.tournament.entry_fee, "chips": entry.chips, "prize": entry.prize}
        return {name: format_optional(amount) for name, amount in cents.items()}

    entries = player.tournament_entries.select_related("tournament").order_by("-pk")[:limit]
    return [(entry, status(entry.tournament), amounts(entry)) for entry in entries]


def own_limits(player: Player) -> dict[str, Any]:
    limits = limits_of(player.pk, read_clock())

    def line(name: str) -> dict[str, Any]:
        looser, since = limits.pending.get(name, (None, None))
        return {
            "name": name.replace("_", " ").capitalize(),
            "value": format_money(getattr(limits, name)),
            "looser": format_optional(looser),
            "since": since and to_datetime(since),
        }

    return {
        "limits": [line(name) for name in Limits.AMOUNTS if getattr(limits, name) is not None],
        "break_until": limits.break_until and to_datetime(limits.break_until),
    }
