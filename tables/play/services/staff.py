"""What staff do to a table, logged in the same transaction with who and why."""

from collections.abc import Mapping
from typing import Any

from blackjack_api.core.action_log import LoggedAction, log_action
from blackjack_api.core.idempotency import KeyedRequest, StoredResponse
from tables.engine.variant import GameStep
from tables.models import Table
from tables.play.services.changes import Command, change_table
from tables.play.services.presence import player_named


def operate(
    table_id: str,
    command: Command,
    *,
    actor: int,
    what: str | LoggedAction,
    reason: str = "",
    keyed: KeyedRequest | None = None,
) -> StoredResponse:
    def logged(game: GameStep[Any]) -> None:
        logged_action = (
            what._replace(player_id=player_named(game.state, what.name)) if isinstance(what, LoggedAction) else what
        )
        command(game)
        log_action(actor, Table, table_id, logged_action, reason)

    return change_table(table_id, logged, caller=actor, keyed=keyed)


def describe_changes(changes: Mapping[str, Any]) -> str:
    flat = {name: value for name, value in changes.items() if name != "rules"} | dict(changes.get("rules") or {})
    return f"Set {', '.join(f'{name} to {value}' for name, value in flat.items()) or 'nothing'}"
