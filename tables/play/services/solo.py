"""A player's own table, which is made when they first ask for it."""

from typing import Any

from accounts.models import Player
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.ids import solo_id
from tables.engine import inheritance, seating
from tables.engine.state import Inheritance
from tables.engine.variant import GameStep
from tables.models import Table
from tables.play.services.creation import start_table
from tables.play.services.presence import queue_entry_for
from tables.play.store.parent_tables import default_parent, named_parent

NAME = "Playing alone"


def open_solo_table(player: Player) -> None:
    """Open the player's own table, unless it exists."""
    parent = default_parent(player.app_id, player=player.pk)

    def sit_down(game: GameStep[Any]) -> None:
        inheritance.follow(game, parent)
        seating.sit(game, queue_entry_for(player), 1, 0)

    table = Table(variant=parent.variant.name, name=NAME, listed=False, solo=True, owner=player, app_id=player.app_id)
    with write_transaction():
        start_table(table, [solo_id(player.pk)], parent.rules, sit_down, solo=True, inheritance=Inheritance(parent.id))


def configure(game: GameStep[Any], like: str | None = None, client_seed: str | None = None) -> None:
    """Apply the changes that a player may make at their own table. An empty `like` picks the default table."""
    if like is not None:
        app, owner = game.state.app, game.state.owner
        parent = named_parent(like, app, owner, against_house=True) if like else default_parent(app, player=owner)
        inheritance.pick(game, parent, is_usual=not like)
    if client_seed is not None:
        game.state.seats[0].client_seed = client_seed
