"""Replacing a table's secret seeds, which may be known because the database was restored or copied."""

from typing import Any, Protocol

from blackjack_api.values.events import ShoeChanged
from tables.engine.shoe import replace_shoe_if_due
from tables.engine.variant import GameStep


class RestoredShoes(Protocol):
    """What the storage of a table's shoes must provide after a restore."""

    def replace_seed(self, number: int, now: int) -> str:
        """Draw another seed for a shoe that is not yet shuffled, and return its commitment."""

    def note_restore(self, number: int, now: int) -> None: ...


def replace_seeds(game: GameStep[Any], shoes: RestoredShoes) -> None:
    """Draw new seeds for the shoes that are not yet shuffled, and retire the one in play once no round needs it."""
    state, shoe = game.state, game.state.shoe
    state.seeds_exposed = False
    shoe.next_commitment = shoes.replace_seed(shoe.number + 1, game.now)
    if shoe.shuffled:
        # Its seed must stay, or the rounds that it dealt could not be checked.
        shoes.note_restore(shoe.number, game.now)
        state.new_shoe_wanted = True
    else:
        shoe.commitment = shoes.replace_seed(shoe.number, game.now)
    if state.in_round or not shoe.shuffled:  # otherwise the next shoe is announced below
        game.emit(ShoeChanged(shoe.view()))
    if not state.in_round:
        replace_shoe_if_due(game)  # not `advance`, which would deal to waiting bets while nobody can play
