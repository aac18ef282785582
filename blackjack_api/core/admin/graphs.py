"""Charts of money as inline SVG. core/figures.css colours them for the light and the dark theme."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import chain, count

from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from blackjack_api.values.money import format_money

_WIDTH, _HEIGHT = 900, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 95, 855, 28, 222
_MAX_STEPS = 5
_MAX_BAR_WIDTH = 48


class _MoneyAxis:
    """A vertical axis whose ticks are round amounts that span the values and zero."""

    def __init__(self, values: Sequence[int]) -> None:
        low, high = min(0, *values), max(0, *values)
        steps = (digit * 10**power for power in count(2) for digit in (1, 2, 5))
        step = next(each for each in steps if each * _MAX_STEPS >= high - low)
        first = low // step * step
        self.ticks = range(first, max(high, first + step) + step, step)

    def y(self, cents: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (cents - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)


def _x(fraction: float) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * fraction, 1)


def _frame(
    title: str, axis: _MoneyAxis, x_title: str, x_labels: Iterable[tuple[float, str]], marks: SafeString
) -> SafeString:
    grid = format_html_join(
        "",
        '<path class="{0}" d="M{1} {3}H{2}"/><text x="{1}" y="{3}" dx="-8" dy="4" text-anchor="end">{4}</text>',
        (("grid" if tick else "zero", _LEFT, _RIGHT, axis.y(tick), format_money(tick)) for tick in axis.ticks),
    )
    labels = format_html_join(
        "",
        '<path class="grid" d="M{0} {1}v5"/><text x="{0}" y="{1}" dy="20" text-anchor="middle">{2}</text>',
        ((x, _BOTTOM, text) for x, text in x_labels),
    )
    titles = format_html(
        '<text class="title" x="{}" y="14">{}</text><text class="title" x="{}" y="{}" text-anchor="middle">{}</text>',
        *(_LEFT, title, _x(0.5), _HEIGHT - 6, x_title),
    )
    return format_html(
        '<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}{}{}{}</svg>',
        *(_WIDTH, _HEIGHT, title, grid, labels, titles, marks),
    )


def _time_format(span: timedelta) -> str:
    if span > timedelta(days=5):
        return "%d %b %Y"
    if span > timedelta(hours=25):
        return "%d %b %H:%M"
    return "%H:%M" if span > timedelta(minutes=5) else "%H:%M:%S"


def _round_times(start: datetime, span: timedelta) -> list[datetime]:
    """Return a few times within a span that are round on the operator's clock, to label an axis with."""
    seconds = chain((1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200), count(86400, 86400))
    step = timedelta(seconds=next(each for each in seconds if each * _MAX_STEPS >= span.total_seconds()))
    local = timezone.localtime(start)
    midnight = local.replace(hour=0, minute=0, second=0, microsecond=0)
    first = local + (midnight - local) % min(step, timedelta(days=1))
    return [at for index in range(_MAX_STEPS + 1) if (at := first + index * step) <= start + span]


def step_chart(title: str, points: Sequence[tuple[datetime, int]], until: datetime) -> SafeString:
    """Draw an amount that stays level from each point to the next. It needs at least one point."""
    points = sorted(points, key=lambda point: point[0])
    start = points[0][0]
    span = max(until - start, points[-1][0] - start, timedelta(seconds=4))
    axis = _MoneyAxis([cents for _, cents in points])
    steps = "".join(f"H{_x((at - start) / span)}V{axis.y(cents)}" for at, cents in points[1:])
    line = f"M{_LEFT} {axis.y(points[0][1])}{steps}H{_RIGHT}"
    marks = format_html('<path class="area" d="{0}V{1}H{2}Z"/><path class="line" d="{0}"/>', line, axis.y(0), _LEFT)
    labels = [(_x((at - start) / span), f"{at:{_time_format(span)}}") for at in _round_times(start, span)]
    return _frame(title, axis, f"Time ({timezone.get_current_timezone_name()})", labels, marks)


def day_chart(title: str, amounts: dict[date, int]) -> SafeString:
    """Draw a bar for each day given, and leave the days between empty. It needs at least one day."""
    first = min(amounts)
    days = (max(amounts) - first).days + 1
    axis = _MoneyAxis(list(amounts.values()))
    width = min(_MAX_BAR_WIDTH, 0.8 * (_RIGHT - _LEFT) / days)

    def middle(day: date) -> float:
        return _x(((day - first).days + 0.5) / days)

    def bar(day: date, cents: int) -> tuple[str, str, str]:
        outline = f"M{middle(day) - width / 2:.1f} {axis.y(0)}V{axis.y(cents)}h{width:.1f}V{axis.y(0)}Z"
        return "loss" if cents < 0 else "gain", outline, f"{day}: {format_money(cents)}"

    bars = format_html_join("", '<path class="{}" d="{}"><title>{}</title></path>', map(bar, amounts, amounts.values()))
    labelled = [first + timedelta(days=offset) for offset in range(0, days, days // 8 + 1)]
    return _frame(title, axis, "Day (UTC)", [(middle(day), f"{day.day} {day:%b %Y}") for day in labelled], bars)
