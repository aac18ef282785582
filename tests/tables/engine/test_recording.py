"""A game that records nothing is still the same game."""

import random

import msgspec
import pytest

from tables.engine import commands, legality
from tables.engine.variant import GameStep, Move
from tables.simulator.table import UnrecordedStep
from tests.support.felt import Felt


def play_at_random(felt, *, recording):
    """The game, and its state after every round, less what only a record would show."""
    game = (GameStep if recording else UnrecordedStep)(
        felt.variant, felt.state, felt.now, felt.shoes, felt.bankrolls.__getitem__
    )
    state, chance, states = game.state, random.Random(1), []
    for _ in range(150):
        for seat in state.seats:
            commands.bet(game, seat.player, chance.randrange(100, 1000))
        while state.in_round:
            seat = state.seat(state.awaited[0])
            action = chance.choice(legality.legal_actions(game.variant, state, seat))
            commands.play(game, seat.player, Move(action, take=chance.random() < 0.5))
        shown = msgspec.to_builtins(state) | {"version": 0, "first_event": 0}
        for seat in filter(None, [*shown["seats"], shown["dealer_seat"]]):
            seat.pop("last_result", None)
        states.append(shown)
    return game, states


@pytest.mark.parametrize(
    "rules",
    [
        {"insurance": True, "surrender": "late", "face_down": True},
        {"insurance": True, "hole_card": False, "charlie": 5, "decks": 1, "penetration": 0.9},
        {"variant": "pontoon"},
    ],
)
def test_a_quiet_game_ends_in_the_same_cards_and_money(rules):
    def table():
        felt = Felt(**rules)
        if felt.variant.player_deals:
            felt.join(9, "10000", dealer=True)
        for player in (1, 2, 3):
            felt.join(player, "10000")
        return felt

    recorded, recorded_states = play_at_random(table(), recording=True)
    quiet, quiet_states = play_at_random(table(), recording=False)
    assert quiet_states == recorded_states
    assert all(seat.stake != 10000_00 for seat in quiet.state.seats)
    assert all((recorded.events, recorded.payments, recorded.stakings, recorded.rounds))
    assert not any((quiet.events, quiet.payments, quiet.stakings, quiet.rounds))
