"""A table's odds in the admin. A form's POST holds the table's lock, so they are worked out only on a GET."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from tables.models import Table
from tables.odds.chart import MOVES
from tables.odds.lookup import analysis_of, has_odds
from tables.store.states import state_of

_JUST_SAVED = "table_just_saved"


def odds_context(table: Table) -> dict[str, Any] | None:
    """For the rules that the form shows, which are the waiting ones if there are any."""
    state = state_of(table)
    if not has_odds(rules := state.pending_rules or state.rules):
        return None
    analysis = analysis_of(rules)
    return {"edge": analysis.house_edge, "hold": analysis.expected_hold, "chart": analysis.chart, "moves": MOVES}


def check_on_next_page(request: HttpRequest, table_id: str) -> None:
    request.session[_JUST_SAVED] = table_id


def warn_of_saved_rules(request: HttpRequest) -> None:
    if request.method != "GET" or not (table_id := request.session.pop(_JUST_SAVED, None)):
        return
    table = Table.objects.filter(pk=table_id).first()
    if table and (odds := odds_context(table)) and odds["edge"] < 0:
        messages.warning(
            request, f"The rules of {table.name} favour the player: the house edge is {odds['edge']:.3f}%."
        )
