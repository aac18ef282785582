"""Computes the report's figures from the daily totals of each table. Practice tables have no totals.

The report has lines: a listed table with its copies, all private tables, all own tables, or all tournaments.
In the report on all tenants, each app is one line. Each row is also split by wager (hands, insurance, side bets).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Any

from django.db.models import Case, CharField, Max, QuerySet, Sum, Value, When
from django.db.models.functions import Cast, Coalesce, Concat

from accounts.integrations.admin.tenant_filters import EVERYONE, PUBLIC, app_choices, in_tenant
from blackjack_api.core.api.exports import money_cell
from blackjack_api.values.ids import RESERVED
from tables.engine.narration import side_bet_title
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.models import DayTally, Table
from tables.models.policies import AT_INVITE_TABLE, AT_OWNER_ONLY_TABLE, AT_POOL, KINDS
from tables.play.store.tallies import DAY_SUMS
from tables.stats.admin.expected_hold import PLAYER_DEALT, holds_by_rules

Sums = Mapping[str, Any]

_ROWS_PER_QUERY = 2000
_TOTALS = {f"total_{name}": Sum(name, default=0) for name in DAY_SUMS}
# Sums for the expected hold: the house's expected win, and the amounts wagered on house-dealt games with known odds
# and on player-dealt games, which earn the house nothing.
_EXPECTED_SUMS = ("expected_win", "house_dealt", "player_dealt")
_FEES = "tournament"  # the wager under which a pool's results are summed
_MAIN_WAGERS = {"hand": "Hands", "insurance": "Insurance", _FEES: "Entry fees"}
_PRIVATE, _OWN = f"all{RESERVED}private", f"all{RESERVED}own"  # no table can have such an id
_TOURNAMENTS = f"all{RESERVED}tournaments"
_COMBINED_LINES = {_PRIVATE: "All private tables", _OWN: "All own tables", _TOURNAMENTS: "All tournaments"}
_LINE = Case(
    When(AT_POOL, then=Value(_TOURNAMENTS)),
    When(AT_OWNER_ONLY_TABLE, then=Value(_OWN)),
    When(AT_INVITE_TABLE, then=Value(_PRIVATE)),
    default=Coalesce("table__original", "table_id", output_field=CharField()),
)
_APP = f"app{RESERVED}"
_LINE_OR_APP = Case(When(table__app=None, then=_LINE), default=Concat(Value(_APP), Cast("table__app", CharField())))


def _percentage(part: float, whole: int) -> Decimal | str:
    # Adding zero turns -0.00 into 0.00.
    return (Decimal(100 * part) / whole).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0 if whole else ""


# A column added here appears in the totals, in all tables of the page and in the CSV.
COLUMNS: dict[str, Callable[[Sums], Any]] = {
    "Hands": lambda sums: sums["total_hands"] if sums.get("wager", "hand") == "hand" else "",
    "Wagered": lambda sums: money_cell(sums["total_wagered"]),
    "House result": lambda sums: money_cell(sums["total_house_net"]),
    "Hold %": lambda sums: _percentage(sums["total_house_net"], sums["total_wagered"]),
    "Expected hold %": lambda sums: (
        _percentage(sums["expected_win"], sums["house_dealt"] + sums["player_dealt"]) if sums["house_dealt"] else ""
    ),
}


def line_names(tenant: str) -> dict[str, str]:
    if tenant == EVERYONE:
        combined = {line: f"{name} of the public" for line, name in _COMBINED_LINES.items()}
        return line_names(PUBLIC) | combined | {f"{_APP}{pk}": f"App {name}" for pk, name in app_choices()}
    listed = Table.objects.filter(KINDS["listed"], in_tenant(tenant))
    return dict(listed.order_by("name", "id").values_list("id", "name")) | _COMBINED_LINES


def figures(sums: Sums) -> list[Any]:
    return [column(sums) for column in COLUMNS.values()]


def _add_up(parts: Sequence[Sums]) -> dict[str, Any]:
    return {name: sum(part[name] for part in parts) for name in (*_TOTALS, *_EXPECTED_SUMS)}


def _grouped(parts: Iterable[Sums], key: Callable[[Sums], Any]) -> dict[Any, list[Sums]]:
    groups = defaultdict(list)
    for part in parts:
        groups[key(part)].append(part)
    return groups


def _row(parts: Sequence[Sums], **labels: Any) -> Sums:
    """Add up the parts into one row, with the sums for each wager under `wagers`."""
    by_wager = _grouped(parts, lambda part: part["wager"])
    wagers = [
        {"wager": wager, "name": _MAIN_WAGERS.get(wager) or side_bet_title(wager), **_add_up(by_wager[wager])}
        for wager in dict.fromkeys((*_MAIN_WAGERS, *SIDE_BETS, *by_wager))
        if wager in by_wager
    ]
    return labels | _add_up(wagers) | {"wagers": wagers}


class Report:
    def __init__(self, first: date, last: date, tenant: str, line_key: str | None) -> None:
        """`tenant` is an app's id, PUBLIC or EVERYONE. `line_key` is a key of `line_names`, to show only that line."""
        self._tallies = DayTally.objects.filter(in_tenant(tenant, "table__app"), day__range=(first, last))
        self._line = _LINE_OR_APP if tenant == EVERYONE else _LINE
        if line_key:
            self._tallies = self._tallies.alias(line_key=self._line).filter(line_key=line_key)
        self._names = line_names(tenant)
        self._holds: dict[str, Mapping[str, float] | None] = {}

    def _subtotals(self, tallies: QuerySet[DayTally], *columns: str) -> list[Sums]:
        """Sum the tallies by line, wager, `columns` and `terms` (a digest of the rules), so each sum has one hold."""
        rows = list(tallies.values(*columns, "wager", "terms", line=self._line).annotate(**_TOTALS, sample=Max("pk")))
        unknown = [row for row in rows if row["terms"] not in self._holds and row["wager"] != _FEES]
        self._holds |= holds_by_rules({row["terms"]: row["sample"] for row in unknown})
        return [dict.fromkeys(_EXPECTED_SUMS, 0) | self._expected_sums(row) | row for row in rows]

    def _expected_sums(self, sums: Sums) -> dict[str, float]:
        wager, wagered = sums["wager"], sums["total_wagered"]
        if wager == _FEES:  # no luck is in it: a pool is paid out whole, so the house loses just what it added
            return {"expected_win": sums["total_house_net"], "house_dealt": wagered}
        if (holds := self._holds[sums["terms"]]) is PLAYER_DEALT:
            return {"player_dealt": wagered}
        return {"expected_win": holds[wager] * wagered, "house_dealt": wagered} if wager in holds else {}

    def _line_row(self, parts: Sequence[Sums], line: str, **labels: Any) -> Sums:
        return _row(parts, line=line, name=self._names.get(line, line), **labels)

    @cached_property
    def by_line(self) -> list[Sums]:
        places = {line: place for place, line in enumerate(self._names)}
        lines = _grouped(self._subtotals(self._tallies), lambda part: part["line"])
        return [self._line_row(lines[line], line) for line in sorted(lines, key=lambda line: places.get(line, 0))]

    @cached_property
    def total(self) -> Sums:
        return _row([wager for line in self.by_line for wager in line["wagers"]])

    def wagered_without_odds(self) -> Decimal:
        """Return the amount wagered that the expected holds leave out."""
        return money_cell(self.total["total_wagered"] - self.total["house_dealt"] - self.total["player_dealt"])

    def house_result_by_day(self) -> dict[date, int]:
        return dict(self._tallies.values_list("day").annotate(net=Sum("house_net")).order_by("day"))

    def days_and_lines(self) -> QuerySet[Any, Any]:
        return self._tallies.annotate(line=self._line).values_list("day", "line").distinct().order_by("-day", "line")

    def by_day_and_line(self, page: Sequence[tuple[date, str]]) -> list[Sums]:
        """Return the rows for one page of `days_and_lines`."""
        if not page:
            return []
        tallies = self._tallies.filter(day__range=(page[-1][0], page[0][0]))
        parts = _grouped(self._subtotals(tallies, "day"), lambda part: (part["day"], part["line"]))
        return [self._line_row(parts[day, line], line, day=day) for day, line in page]

    def csv_pages(self, *, by_wager: bool) -> Iterator[list[list[Any]]]:
        wanted = self.days_and_lines()
        while page := list(wanted[:_ROWS_PER_QUERY]):
            yield [cells for row in self.by_day_and_line(page) for cells in _csv_rows(row, by_wager)]
            day, line = page[-1]
            wanted = self.days_and_lines().filter(day__lte=day).exclude(day=day, line__lte=line)


def _csv_rows(row: Sums, by_wager: bool) -> list[list[Any]]:
    labels = [row["day"].isoformat(), row["line"], row["name"]]
    return [[*labels, each["wager"], *figures(each)] for each in row["wagers"]] if by_wager else [labels + figures(row)]
