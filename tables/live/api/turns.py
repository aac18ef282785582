"""One player at many tables: where they are awaited."""

from typing import Any

from django.http import HttpResponseBase
from msgspec import Struct

from accounts.models import Player
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.values.views import TableView
from tables.engine.betting import has_bets
from tables.engine.commands import offer_to
from tables.engine.state import State
from tables.engine.variants import VARIANTS
from tables.live.api.waiting import hold_while_empty, wait_field
from tables.models import Seat, Table
from tables.play.presenters.table_view import table_view
from tables.play.services.allowance import room_for_bet
from tables.play.store.states import read_table, state_of
from tables.play.store.topics import player_topic

MAX_TURNS = 50


class TurnsQuerySerializer(fields.InputSerializer):
    wait = wait_field("you are awaited somewhere")
    bets = fields.boolean("Also list the shared tables at which you could place a round's first bet.")


class Turns(Struct):
    """Up to 50 views, the nearest deadline first."""

    results: list[TableView]


def _urgency(state: State[Any]) -> float:
    return state.deadline or float("inf")


def _turns_of(user: Player, *, first_bets: bool) -> Turns:
    player = user.pk

    def is_awaited(variant: Any, state: State[Any]) -> bool:
        return (first_bets or state.in_round or has_bets(state)) and bool(offer_to(variant, state, player).actions)

    tables = Table.objects.filter(pk__in=Seat.objects.filter(player=player).values("table"))
    states = [state for table in tables if is_awaited(VARIANTS[table.variant], state := state_of(table))]
    snapshots = (read_table(state.id) for state in sorted(states, key=_urgency)[:MAX_TURNS])  # with a bankroll's funds
    awaited = (each for each in snapshots if is_awaited(each.variant, each.state))
    return Turns([table_view(each, player, room_for_bet(each, user)) for each in awaited])


class MyTurnsEndpoint(Endpoint):
    @operation("list_my_turns", "List the tables at which you are awaited", query=TurnsQuerySerializer, response=Turns)
    def get(self, context: RequestContext) -> HttpResponseBase:
        """You are awaited on your turn, and for your bet once someone else has placed theirs."""
        player, first_bets = context.user.pk, context.data.get("bets", False)
        return hold_while_empty(context, player_topic(player), lambda: _turns_of(context.user, first_bets=first_bets))
