"""Checks that the stacks at tournaments' tables follow from the hands, and that the entrants' rows have them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from blackjack_api.values.money import format_money
from tables.engine.standings import after_penalty
from tables.engine.state import Contest, Standing, State
from tables.models import Entrant, Hand
from tables.play.store.entrants import entrant_rows

_Results = list[tuple[int, int, str | None]]  # of one seat's wagers: the round, the net, and the outcome


def stack_faults(states: list[State[Any]]) -> Iterator[str]:
    ids, results = [state.id for state in states], defaultdict[tuple[str, int], _Results](list)
    hands = Hand.objects.filter(table__in=ids).values_list("table", "seat", "round", "net", "outcome")
    for table_id, seat, number, net, outcome in hands:
        results[table_id, seat].append((number, net or 0, outcome))
    for state in states:
        assert state.tournament
        for standing in state.tournament.standings:
            yield from _check_stack(state, state.tournament, standing, results[state.id, standing.seat])
    yield from _check_entrants(states)


def _check_stack(state: State[Any], contest: Contest, standing: Standing, results: _Results) -> Iterator[str]:
    last_round = contest.counted_round if contest.playoff_after is None else contest.playoff_after
    counted = [(number, net) for number, net, outcome in results if number <= last_round and outcome != "void"]
    chips, hands = contest.chips + sum(net for _, net in counted), len({number for number, _ in counted})
    if standing.left:
        chips = 0
    elif contest.format == "race" and contest.is_over:
        chips = after_penalty(chips, contest.hands - hands, state.rules.min_cents)
    which = f"table {state.id} seat {standing.seat}"
    if (standing.chips, standing.hands) != (chips, hands):
        found = f"{format_money(standing.chips)} after {standing.hands} hands"
        yield f"{which} has a stack of {found}, and its hands make it {format_money(chips)} after {hands}"
    if contest.playoff_after is None and not contest.is_over:
        running = sum(net for number, net, _ in results if number > last_round)
        for seat in state.seats_of(standing.player):
            if (held := seat.stake + seat.bet) != chips + running:
                yield f"{which} holds {format_money(held)} of chips, for {format_money(chips + running)}"


def _check_entrants(states: list[State[Any]]) -> Iterator[str]:
    live = {(state.id, row["player_id"]): row for state in states for row in entrant_rows(state)}
    tournaments, players = ({row[name] for row in live.values()} for name in ("tournament_id", "player_id"))
    for entrant in Entrant.objects.filter(tournament__in=tournaments, player__in=players):
        # A row that has gone on to another table is checked with that one. A player may forfeit between two tables.
        if (row := live.get((entrant.table_id or "", entrant.player_id))) is None:
            continue
        if (entrant.chips, entrant.hands) != (0 if entrant.left else row["chips"], row["hands"]):
            found = f"{format_money(entrant.chips)} after {entrant.hands} hands"
            yield f"table {entrant.table_id} has another stack for player {entrant.player_id} than their {found}"
