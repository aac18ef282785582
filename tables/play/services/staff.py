"""What staff do to a table, logged in the same transaction with who and why."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.core.action_log import LoggedAction, log_action
from tables.engine.variant import GameStep
from tables.models import Table
from tables.play.services.changes import Command, change_table
from tables.play.services.presence import player_named


def logged(command: Command, actor: int, what: str | LoggedAction, reason: str = "") -> Command:
    """Wrap a command, so that it also writes an entry in the admin's log."""

    def run_and_log(game: GameStep[Any]) -> None:
        action = what
        if isinstance(what, LoggedAction):  # look the player up first, since the command may remove them
            action = what._replace(player_id=player_named(game.state, what.name))
        command(game)
        log_action(actor, Table, game.state.id, action, reason)

    return run_and_log


def change_table_as_staff(
    table_id: str, command: Command, *, actor: int, what: str | LoggedAction, reason: str = ""
) -> None:
    change_table(table_id, logged(command, actor, what, reason), caller=actor)


def describe_changes(changes: Mapping[str, Any]) -> str:
    flat = {name: value for name, value in changes.items() if name != "rules"} | dict(changes.get("rules") or {})
    return f"Set {', '.join(f'{name} to {value}' for name, value in flat.items()) or 'nothing'}"
