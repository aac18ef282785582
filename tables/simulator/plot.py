"""Draws a simulation's bankroll paths, and the player's edge at each count, as one SVG."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from tables.simulator.display import common_counts, count_title
from tables.simulator.plan import BET
from tables.simulator.summary import Summary

_PATHS, _POINTS, _MAX_TICKS = 20, 250, 8
_WIDTH, _PANEL_HEIGHT = 900, 380
_LEFT, _RIGHT, _ABOVE, _BELOW = 90, 860, 50, 60
_INK, _GRID, _GAIN, _LOSS = "#222222", "#e2e2e2", "#1f6fb2", "#c8501e"


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> None:
    values = {
        name.replace("_", "-"): f"{each:.1f}" if isinstance(each, float) else str(each)
        for name, each in attributes.items()
    }
    SubElement(parent, tag, values).text = text


def _ticks(low: float, high: float, least_power: int) -> list[float]:
    steps = (digit * 10.0**power for power in count(least_power) for digit in (1, 2, 5))
    step = next(each for each in steps if each * _MAX_TICKS >= high - low)
    first = floor(low / step)
    return [number * step for number in range(first, max(ceil(high / step), first + 1) + 1)]


class _Panel:
    """Axes at round numbers that span the given values."""

    def __init__(self, svg: Element, titles: tuple[str, str, str], xs: Sequence[float], ys: Sequence[float]) -> None:
        self.group = SubElement(svg, "g", transform=f"translate(0 {_PANEL_HEIGHT * len(svg.findall('g'))})")
        self._xs, self._ys = _ticks(min(xs), max(xs), 0), _ticks(min(ys), max(ys), -1)
        for value in self._ys:
            self.line([(self._xs[0], value), (self._xs[-1], value)], _GRID)
            _add(self.group, "text", f"{value:,.9g}", x=_LEFT - 8, y=self.y(value) + 4, text_anchor="end")
        for value in self._xs:
            _add(self.group, "text", f"{value:,.0f}", x=self.x(value), y=_PANEL_HEIGHT - _BELOW + 20)
        title, x_title, y_title = titles
        _add(self.group, "text", title, x=_LEFT, y=_ABOVE - 20, text_anchor="start", font_size=16, font_weight="bold")
        _add(self.group, "text", x_title, x=(_LEFT + _RIGHT) / 2, y=_PANEL_HEIGHT - _BELOW + 42)
        _add(self.group, "text", y_title, transform=f"translate(24 {_PANEL_HEIGHT // 2}) rotate(-90)")

    def x(self, value: float) -> float:
        return float(np.interp(value, (self._xs[0], self._xs[-1]), (_LEFT, _RIGHT)))

    def y(self, value: float) -> float:
        return float(np.interp(value, (self._ys[0], self._ys[-1]), (_PANEL_HEIGHT - _BELOW, _ABOVE)))

    def line(self, points: Sequence[tuple[float, float]], colour: str, **style: object) -> None:
        places = " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in points)
        _add(self.group, "polyline", points=places, fill="none", stroke=colour, **style)


def _draw_bankrolls(svg: Element, summary: Summary, trace: Sequence[int]) -> None:
    number, start = min(_PATHS, len(trace)), summary["bankroll"]
    length = len(trace) // number
    nets = np.reshape(trace[: number * length], (number, length)) / BET
    paths = start + np.pad(nets.cumsum(axis=1), ((0, 0), (1, 0)))
    paths[np.minimum.accumulate(paths, axis=1) <= 0] = 0  # a bankroll that reaches zero stays there
    expected = max(start + length * summary["players"][0]["win_per_100"] / 100, 0)
    title = f"The first seat's bankroll in {number} runs, and its average win (dashed)"
    panel = _Panel(svg, (title, "Rounds", "Units"), (0, length), (paths.min(), paths.max(), expected))
    shown = np.unique(np.linspace(0, length, _POINTS).astype(int))
    for path in paths:
        panel.line(list(zip(shown, path[shown], strict=True)), _GAIN if path[-1] >= start else _LOSS, opacity=0.6)
    panel.line([(0, start), (length, expected)], _INK, stroke_width=2, stroke_dasharray="6 4")


def _draw_edges(svg: Element, title: str, counts: Sequence[Summary]) -> None:
    bars = [(each["count"], each["player_edge"], each["player_edge_error"] or 0) for each in counts]
    error_bar_ends = [edge + sign * error for _, edge, error in bars for sign in (-1, 1)]
    titles = "The player's edge by count, with its standard error", f"{title} before the bet", "Percent of the bet"
    panel = _Panel(svg, titles, (bars[0][0] - 0.5, bars[-1][0] + 0.5), (0, *error_bar_ends))
    for at, edge, error in bars:
        colour = _GAIN if edge > 0 else _LOSS
        panel.line([(at, 0), (at, edge)], colour, stroke_width=panel.x(at + 0.4) - panel.x(at - 0.4))
        panel.line([(at, edge - error), (at, edge + error)], _INK)


def draw_plot(summary: Summary, trace: Sequence[int]) -> str:
    """Return the SVG. `trace` is what the first seat won in each round, in cents."""
    counts = common_counts(summary)
    size = f"0 0 {_WIDTH} {_PANEL_HEIGHT * (2 if counts else 1)}"
    text_style = {"font-family": "sans-serif", "font-size": "13", "text-anchor": "middle", "fill": _INK}
    svg = Element("svg", text_style, xmlns="http://www.w3.org/2000/svg", viewBox=size, role="img")
    _add(svg, "title", f"A simulation of {summary['rounds']:,} rounds")
    _add(svg, "rect", width="100%", height="100%", fill="white")
    _draw_bankrolls(svg, summary, trace)
    if counts:
        _draw_edges(svg, count_title(summary), counts)
    return tostring(svg, encoding="unicode") + "\n"
