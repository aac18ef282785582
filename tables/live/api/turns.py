"""The endpoint that lists the tables which are waiting for the caller to bet or move."""

from typing import Any

from django.http import HttpResponseBase
from msgspec import Struct

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.values.views import TableView
from tables.engine.betting import has_bets
from tables.engine.commands import offer_to
from tables.engine.state import State
from tables.engine.variants import VARIANTS
from tables.live.api.waiting import hold_while_empty, wait_field
from tables.models import Seat, Table
from tables.play.api.access import view_for
from tables.play.store.states import read_table, state_of
from tables.play.store.topics import player_topic

MAX_TURNS = 50


class TurnsQuerySerializer(fields.InputSerializer):
    wait = wait_field("you are awaited somewhere")
    bets = fields.boolean("Also list the shared tables at which you could place a round's first bet.")


class Turns(Struct):
    """Up to 50 views, the nearest deadline first."""

    results: list[TableView]


def _turns_of(context: RequestContext) -> Turns:
    player, first_bets = context.user.pk, context.data.get("bets", False)

    def is_awaited(variant: Any, state: State[Any]) -> bool:
        is_waiting = first_bets or state.in_round or state.awaits_bet or has_bets(state)
        return is_waiting and bool(offer_to(variant, state, player).actions)

    tables = Table.objects.filter(pk__in=Seat.objects.filter(player=player).values("table"))
    states = [state for table in tables if is_awaited(VARIANTS[table.variant], state := state_of(table))]
    states.sort(key=lambda state: state.deadline or float("inf"))
    snapshots = (read_table(state.id) for state in states[:MAX_TURNS])  # read again, to get the bankrolls as well
    return Turns([view_for(context, each) for each in snapshots if is_awaited(each.variant, each.state)])


class MyTurnsEndpoint(Endpoint):
    @operation("list_my_turns", "List the tables at which you are awaited", query=TurnsQuerySerializer, response=Turns)
    def get(self, context: RequestContext) -> HttpResponseBase:
        """You are awaited on your turn, also to bet in a tournament, and for your bet once someone else has bet."""
        return hold_while_empty(context, player_topic(context.user.pk), lambda: _turns_of(context))
