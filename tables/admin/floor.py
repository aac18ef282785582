"""What is going on now: at every table in the list, and at one table as a spectator sees it."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import BigIntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from blackjack_api.admin.parts import money_column
from tables.models import DayTally, Table
from tables.presenters.narration import describe
from tables.presenters.table_view import event_view, table_view
from tables.store.states import read_events, read_table, state_of

OVERDUE_AFTER = timedelta(seconds=1)
RECENT_EVENTS = 40


class KindFilter(admin.SimpleListFilter):
    """Practice tables are many and matter little, so they show only when asked for."""

    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("practice", "Practice")]

    def choices(self, changelist: Any) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": "Real"}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Table]) -> QuerySet[Table]:
        return queryset.filter(practice=self.value() == "practice")


def with_today(tables: QuerySet[Table]) -> QuerySet[Table]:
    today = DayTally.objects.filter(table=OuterRef("pk"), day=timezone.now().date())
    sums = {f"{name}_today": Subquery(today.values(name)) for name in ("hands", "house_net")}
    return tables.annotate(**{name: Coalesce(value, 0, output_field=BigIntegerField()) for name, value in sums.items()})


@admin.display(description="table", ordering="name")
def watch(table: Table) -> str:
    return format_html('<a href="{}"><b>{}</b></a>', reverse("admin:tables_table_live", args=[table.pk]), table.name)


def seats_taken(table: Table) -> str:
    state = state_of(table)
    return f"{len(state.seats)} of {state.rules.seats}{' and a dealer' if state.dealer_seat else ''}"


def queue(table: Table) -> str:
    return str(len(state_of(table).queue))


def phase(table: Table) -> str:
    state = state_of(table)
    return f"{state.phase.replace('_', ' ')}, round {state.round}" if state.in_round else state.phase


@admin.display(description="next deadline", ordering="wake_at")
def deadline(table: Table) -> str:
    if table.wake_at is None:
        return "-"
    late = timezone.now() - table.wake_at
    if late > OVERDUE_AFTER:
        return format_html('<span class="alarm">Overdue by {} s</span>', int(late.total_seconds()))
    return f"in {max(0, round(-late.total_seconds()))} s"


@admin.display(description="hands today", ordering="hands_today")
def hands_today(table: Any) -> str:
    return str(table.hands_today)


house_today = money_column("house_net_today", "house today", sortable=True)
COLUMNS = (watch, "id", "variant", "status", seats_taken, queue, phase, deadline, hands_today, house_today)


def story_lines(events: Iterable[Mapping[str, Any]], names: Mapping[int, str]) -> list[dict[str, Any]]:
    return [{**event, "text": text, "time": event["at"][11:23]} for event in events if (text := describe(event, names))]


def live_context(table_id: str) -> dict[str, Any]:
    snapshot = read_table(table_id)
    state, view = snapshot.state, table_view(snapshot, None)
    events = [event_view(event, None) for event in read_events(table_id, state.version - RECENT_EVENTS, state.version)]
    # An earlier event may be about someone who sat there before, so seats go by number.
    lines = story_lines(events, {})
    return {
        "view": view,
        "seconds_left": None if state.deadline is None else round((state.deadline - snapshot.now) / 1000),
        "lines": lines[::-1],
    }
