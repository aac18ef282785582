"""The report's figures, from the running sums of each table and day. Practice tables have none."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any

from django.db.models import QuerySet, Sum

from blackjack_api.api.exports import money_cell
from tables.admin.odds import expected_hold
from tables.models import DayTally
from tables.store.recorder import DAY_SUMS

Sums = Mapping[str, Any]

_ROWS_PER_QUERY = 2000
_TOTALS = {f"total_{name}": Sum(name, default=0) for name in DAY_SUMS}


def _percentage(part: float, whole: int) -> Decimal | str:
    # Adding zero turns -0.00 into 0.00.
    return (Decimal(100 * part) / whole).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0 if whole else ""


# A column added here appears in the totals, in both tables of the page and in the CSV.
COLUMNS: dict[str, Callable[[Sums], Any]] = {
    "Hands": lambda sums: sums["total_hands"],
    "Wagered": lambda sums: money_cell(sums["total_wagered"]),
    "House result": lambda sums: money_cell(sums["total_house_net"]),
    "Hold %": lambda sums: _percentage(sums["total_house_net"], sums["total_wagered"]),
    "Expected hold %": lambda sums: "" if sums["expected_hold"] is None else _percentage(sums["expected_hold"], 1),
}


class Report:
    def __init__(self, first: date, last: date, table: str | None) -> None:
        tallies = DayTally.objects.filter(day__range=(first, last))
        self._tallies = tallies.filter(table=table) if table else tallies
        self._expected_hold = cache(expected_hold)

    def figures(self, sums: Sums) -> list[Any]:
        """The columns, for one table's sums or for the total."""
        hold = self._expected_hold(sums["table_id"]) if "table_id" in sums else self._overall_expected_hold()
        return [column({**sums, "expected_hold": hold}) for column in COLUMNS.values()]

    def _overall_expected_hold(self) -> float | None:
        """Weighted by wagers. A table without odds adds wagers and no result, as one where a player deals does."""
        tables = [(self._expected_hold(sums["table_id"]), sums["total_wagered"]) for sums in self.by_table()]
        expected = [hold * wagered for hold, wagered in tables if hold is not None and wagered]
        return float(sum(expected) / sum(wagered for _, wagered in tables)) if expected else None

    def _summed_by(self, *columns: str) -> QuerySet[Any, Any]:
        sums: QuerySet[Any, Any] = self._tallies.values(*columns).annotate(**_TOTALS)
        return sums

    def total(self) -> Sums:
        return self._tallies.aggregate(**_TOTALS)

    def house_result_by_day(self) -> dict[date, int]:
        return {sums["day"]: sums["total_house_net"] for sums in self._summed_by("day").order_by("day")}

    def by_table(self) -> QuerySet[Any, Any]:
        return self._summed_by("table_id", "table__name").order_by("table__name", "table_id")

    def by_day_and_table(self) -> QuerySet[Any, Any]:
        return self._summed_by("day", "table_id", "table__name").order_by("-day", "table_id")

    def csv_pages(self) -> Iterator[list[list[Any]]]:
        rows = self.by_day_and_table()
        while page := list(rows[:_ROWS_PER_QUERY]):
            yield [
                [sums["day"].isoformat(), sums["table_id"], sums["table__name"], *self.figures(sums)] for sums in page
            ]
            day, table = page[-1]["day"], page[-1]["table_id"]
            rows = self.by_day_and_table().filter(day__lte=day).exclude(day=day, table__lte=table)
