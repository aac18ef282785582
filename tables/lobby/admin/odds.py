"""A table's odds in the admin. They are computed only on a GET, since a form's POST holds the table's lock."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest
from msgspec.structs import replace

from blackjack_api.values.errors import ServiceError
from tables.engine.narration import side_bet_title
from tables.engine.rules import TableRules, change_rules
from tables.engine.variant import Variant
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.lobby.admin.chart_titles import with_titles
from tables.lobby.admin.table_form import typed_rules
from tables.models import Table
from tables.odds.lookup import analysis_of, has_odds
from tables.odds.side_bets import side_bet_edges
from tables.odds.strategy import MOVES
from tables.play.store.states import state_of

if TYPE_CHECKING:
    from tables.odds.analysis import Analysis

_JUST_SAVED = "table_just_saved"
_TOLERANCE = 1e-9  # a pay table at true odds may come out a rounding error below zero


def analysis_of_hands(rules: BlackjackRules) -> "Analysis":
    """Analyse the rules without their side bets, so that changing a pay table needs no new analysis."""
    return analysis_of(replace(rules, side_bets={}))


def odds_context(rules: TableRules) -> dict[str, Any]:
    if not has_odds(rules):
        return {"odds": None, "side_bets": []}
    analysis = analysis_of_hands(rules)
    charts = {"chart": analysis.chart, "further": with_titles(analysis.charts), "moves": MOVES}
    side_bets = [
        {"title": side_bet_title(name), "edge": edge, "favours_player": edge < -_TOLERANCE}
        for name, edge in side_bet_edges(rules).items()
    ]
    return {"odds": {"edge": analysis.house_edge, "hold": analysis.expected_hold, **charts}, "side_bets": side_bets}


def typed_odds_context(variant: Variant[Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """Return the odds for the rules in a form that has not been saved."""
    try:
        return odds_context(change_rules(variant.rules_type(), typed_rules(variant, typed), hot_seat=True))
    except ServiceError as error:
        return {"odds_fault": error.detail.replace("rules.", "")}


def check_on_next_page(request: HttpRequest, table_id: str) -> None:
    request.session[_JUST_SAVED] = table_id


def warn_of_saved_rules(request: HttpRequest) -> None:
    if request.method != "GET" or not (table_id := request.session.pop(_JUST_SAVED, None)):
        return
    if not (table := Table.objects.filter(pk=table_id).first()):
        return
    state = state_of(table)
    context = odds_context(state.pending_rules or state.rules)
    if (odds := context["odds"]) and odds["edge"] < 0:
        which = f"The rules of {table.name}"
        messages.warning(request, f"{which} favour the player: the house edge is {odds['edge']:.3f}%.")
    for bet in context["side_bets"]:
        if bet["favours_player"]:
            which = f"The pay table of {bet['title']} at {table.name}"
            messages.warning(request, f"{which} favours the player: its house edge is {bet['edge']:.3f}%.")
