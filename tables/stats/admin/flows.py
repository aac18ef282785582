"""Builds the admin page that lists the largest flows of chips between players."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Player, Policy
from blackjack_api.values.money import format_money
from tables.stats.admin.report import day_field
from tables.stats.services.days import midnight
from tables.stats.services.flows import read_flows

DEFAULT_DAYS, MAX_DAYS = 7, 31  # limited, since every player-dealt hand of the period is read
WINNERS, FLOWS = 20, 50


class FlowsForm(forms.Form):
    first = day_field("From", required=True)
    last = day_field("To", required=True)

    def clean(self) -> None:
        if self.errors:
            return
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        if not 0 <= (last - first).days < MAX_DAYS or first == date.min or last >= date.max - timedelta(days=1):
            self.add_error("last", f"Choose from 1 to {MAX_DAYS} days.")


def _largest_flows(first: date, last: date) -> dict[str, Any]:
    zone = timezone.get_current_timezone()
    flows = read_flows(midnight(first, zone), midnight(last + timedelta(days=1), zone))
    won: Counter[int] = Counter()
    for flow in flows:
        won[flow.winner] += flow.amount
        won[flow.loser] -= flow.amount
    loser_counts = Counter(flow.winner for flow in flows)
    winners, shown = dict((+won).most_common(WINNERS)), flows[:FLOWS]
    players = Player.objects.in_bulk({*winners, *(each for flow in shown for each in (flow.loser, flow.winner))})
    return {
        "winners": [(players[each], format_money(amount), loser_counts[each]) for each, amount in winners.items()],
        "flows": [(players[each.loser], players[each.winner], format_money(each.amount), each.hands) for each in shown],
    }


def flows_page(request: HttpRequest) -> dict[str, Any]:
    today = timezone.localdate()
    form = FlowsForm({"first": str(today - timedelta(days=DEFAULT_DAYS - 1)), "last": str(today)} | request.GET.dict())
    shown = _largest_flows(**form.cleaned_data) if form.is_valid() else {}
    return {"form": form, "cap": format_money(Policy.current().daily_cap), **shown}
