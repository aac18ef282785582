"""The part of an analysis that the API and the command line show."""

from typing import NamedTuple

from tables.odds.strategy import Chart


class Figures(NamedTuple):
    house_edge: float
    chart: Chart
    charts: dict[str, Chart]
    side_bets: dict[str, float]
    dealer: dict[str, dict[str, float]]
