"""What staff do to a table, logged in the same transaction with who and why."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from accounts.ledger import chips_key
from accounts.models import Account, Player
from blackjack_api.api.idempotency import Answer, KeyedRequest
from blackjack_api.core.action_log import Deed, log_action
from blackjack_api.core.database import write_transaction
from blackjack_api.values.refusals import Refusal
from tables.engine import management
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.models import Seat, Table
from tables.services.changes import Command, change_table
from tables.services.people import player_named, tables_with
from tables.store.states import read_table, state_of


def operate(
    table_id: str,
    command: Command,
    *,
    actor: int,
    what: str | Deed,
    reason: str = "",
    keyed: KeyedRequest | None = None,
) -> Answer:
    def logged(game: GameStep[Any]) -> None:
        deed = what._replace(player_id=player_named(game.state, what.name)) if isinstance(what, Deed) else what
        command(game)
        log_action(actor, Table, table_id, deed, reason)

    return change_table(table_id, logged, caller=actor, keyed=keyed)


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


def _can_be_removed(table: Table, player_id: int) -> bool:
    state = state_of(table)
    # A hot-seat game is only its owner's, and waits for them.
    seated = not state.hot_seat and any(not seat.leaving for seat in state.seats_of(player_id))
    return seated or state.applicant(player_id) is not None


def remove_everywhere(player: Player, *, actor: int | None = None, reason: str = "") -> None:
    remove = partial(management.remove_player, name=player.username)
    for table in tables_with(player):
        if _can_be_removed(table, player.pk):
            with suppress(Refusal):  # they have just left; or the table is busy, and housekeeping follows
                if actor is None:
                    change_table(table.pk, remove)
                else:
                    what = Deed("Unseated {player}, who is disabled", player.username)
                    operate(table.pk, remove, actor=actor, what=what, reason=reason)


def unseat_the_disabled() -> None:
    """For a join that raced with the disabling, and for players who were disabled in any other way."""
    for seat in Seat.objects.filter(player__is_active=False, table__practice=False).select_related("table"):
        if _can_be_removed(seat.table, seat.player_id):
            with suppress(Refusal):
                change_table(seat.table_id, partial(management.remove_player, name=seat.name))
