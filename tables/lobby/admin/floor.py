"""The columns of the admin's table list (the "floor"), and the context of a table's live page."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import BigIntegerField, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from blackjack_api.core.admin.parts import money_column, text_column
from tables.lobby.admin.inheritance import parent_id
from tables.models import DayTally, Table
from tables.play.admin.player_ids import player_ids
from tables.play.admin.rule_words import game_title
from tables.play.admin.story import story_lines
from tables.play.presenters.table_view import event_view, table_view
from tables.play.store.states import read_events, read_table, state_of
from tables.play.store.stays import present_at

OVERDUE_AFTER = timedelta(seconds=1)
RECENT_EVENTS = 40


def with_today(tables: QuerySet[Table]) -> QuerySet[Table]:
    today = DayTally.objects.filter(table=OuterRef("pk"), day=timezone.now().date()).values("table")
    sums = {f"{name}_today": Subquery(today.annotate(sum=Sum(name)).values("sum")) for name in ("hands", "house_net")}
    return tables.annotate(**{name: Coalesce(value, 0, output_field=BigIntegerField()) for name, value in sums.items()})


@admin.display(description="table", ordering="name")
def watch(table: Table) -> str:
    address = reverse("admin:tables_table_live", args=[table.pk])
    return format_html('<a href="{0}"><bdi class="name" title="{1}">{1}</bdi></a>', address, table.name)


def kind(table: Table) -> str:
    policies, is_deleted = table.policies, table.deleted and not table.policies.is_pool  # a pool is stored as deleted
    return policies.kind + (", drop-in" if policies.seating.by_bet else "") + (", deleted" if is_deleted else "")


def follows(table: Table) -> str:
    return parent_id(table) or "-"


@admin.display(ordering="variant")
def game(table: Table) -> str:
    return game_title(table.variant)


def seats_taken(table: Table) -> str:
    if table.policies.is_pool:
        return "-"
    state = state_of(table)
    return f"{len(state.seats)} of {state.rules.seats}{' and a dealer' if state.dealer_seat else ''}"


def queue(table: Table) -> str:
    return str(len(state_of(table).queue))


def phase(table: Table) -> str:
    if table.policies.seating.assigned and table.status == "closed":
        return "-"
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


@admin.display(description="hands today (UTC)", ordering="hands_today")
def hands_today(table: Any) -> str:
    return str(table.hands_today)


APP_COLUMNS = (text_column("app"), text_column("external_id", "external id"), text_column("group"))
house_today = money_column("house_net_today", "house today (UTC)", sortable=True)
COLUMNS = (
    *(watch, "id", kind, *APP_COLUMNS, text_column("owner"), follows, game, "status"),
    *(seats_taken, queue, phase, deadline, hands_today, house_today),
)


def _with_names(events: list[dict[str, Any]], seated_now: dict[int, str]) -> list[dict[str, Any]]:
    """Name the player in each event about a seat. It works backwards, since the seat may have changed hands."""
    names, named = dict(seated_now), []
    for event in reversed(events):
        seat = event.get("seat")
        if event["type"] == "left" and seat is not None:
            names[seat] = event["player"]
        is_unnamed = seat is not None and seat in names and "player" not in event
        named.append(event | dict.fromkeys(("player", "display_name"), names[event["seat"]]) if is_unnamed else event)
        if event["type"] == "joined":
            names.pop(event["seat"], None)
    return named[::-1]


def live_context(table_id: str) -> dict[str, Any]:
    snapshot = read_table(table_id)
    state, view = snapshot.state, table_view(snapshot, None)
    events = [event_view(event, None) for event in read_events(table_id, state.version - RECENT_EVENTS, state.version)]
    events = _with_names(events, {seat.number: seat.name for seat in state.everyone})
    lines = story_lines(events, {}, drop_in=state.policies.seating.by_bet, paid_by_app=view.own_currency)
    seconds_left = None if state.deadline is None else round((state.deadline - snapshot.now) / 1000)
    context = {"view": view, "queue": state.queue, "seconds_left": seconds_left, "lines": lines[::-1]}
    names = [*(each.name for each in present_at(state)), *filter(None, (line["about"] for line in lines))]
    context["player_ids"] = player_ids(state, names)
    return context | {"policies": state.policies}
