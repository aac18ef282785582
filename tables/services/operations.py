"""What staff do to a table, logged in the same transaction with who and why."""

from collections.abc import Mapping
from typing import Any

from accounts.ledger import chips_key
from accounts.models import Account
from blackjack_api.core.action_log import log_action
from blackjack_api.core.database import write_transaction
from blackjack_api.core.idempotency import Answer
from blackjack_api.core.refusal import Refusal
from tables.engine.game import Game
from tables.engine.state import State
from tables.models import Table
from tables.services.changes import Command, change_table
from tables.store.states import read_table


def operate(table_id: str, command: Command, *, actor: int, what: str, reason: str = "") -> Answer:
    def logged(game: Game[Any]) -> None:
        command(game)
        log_action(actor, Table, table_id, what, reason)

    return change_table(table_id, logged, caller=actor)


def describe_changes(changes: Mapping[str, Any]) -> str:
    flat = {name: value for name, value in changes.items() if name != "rules"} | dict(changes.get("rules") or {})
    return f"Set {', '.join(f'{name} to {value}' for name, value in flat.items()) or 'nothing'}"


def has_history(state: State[Any]) -> bool:
    chips = chips_key(state.id, 0).removesuffix("0")
    return bool(state.round or state.everyone or state.queue) or Account.objects.filter(key__startswith=chips).exists()


def delete_unused_table(table_id: str) -> None:
    with write_transaction():
        if has_history(read_table(table_id, lock=True).state):
            raise Refusal("forbidden", "This table has a history, so it cannot be deleted. Close it instead.")
        Table.objects.filter(pk=table_id).delete()
