"""Making or updating the table that an app knows by its own id, such as a chat channel's."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import UNSET, UnsetType

from accounts.integrations.services.users import lock_app
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.engine.commands import require_room_in_round
from tables.engine.variant import GameStep
from tables.lobby.services import groups
from tables.lobby.services.opening import open_table
from tables.models import Table
from tables.play.services.changes import change_table, read_current_table
from tables.play.store.states import Snapshot


class WantedTable(NamedTuple):
    name: str
    variant: str
    rules: Mapping[str, object]
    group: str | UnsetType | None = UNSET  # unset, it stays as it is


def find_table(app_id: int, external_id: str) -> Table | None:
    return Table.objects.filter(app=app_id, external_id=external_id, deleted=False).only("variant").first()


def put_table(app_id: int, external_id: str, wanted: WantedTable) -> tuple[Snapshot, bool]:
    """Return the table as it is afterwards, and whether this call made it."""
    if (table := find_table(app_id, external_id)) is None:
        with write_transaction():
            lock_app(app_id)  # of two requests at once, the second then finds the first one's table
            if (table := find_table(app_id, external_id)) is None:
                details: dict[str, Any] = wanted._asdict() | {"group": wanted.group or None}
                return open_table(**details, app_id=app_id, external_id=external_id), True
    return _update(table.pk, wanted), False


def _update(table_id: str, wanted: WantedTable) -> Snapshot:
    variant, state, _ = snapshot = read_current_table(table_id, None)
    if wanted.variant != variant.name:
        raise ServiceError("variant_is_fixed", field="variant", variant=variant.name)
    has_new_rules = management.changed_rules(variant, state, wanted.rules) != (state.pending_rules or state.rules)
    has_new_group = wanted.group not in (UNSET, state.group)
    if not (has_new_rules or has_new_group or wanted.name != state.name):
        return snapshot  # a bot may send this before every bet, so it takes no lock and writes nothing

    def configure(game: GameStep[Any]) -> None:
        require_room_in_round(game.state)
        management.configure(game, wanted.name, wanted.rules if has_new_rules else None)

    with write_transaction():
        if has_new_group:
            groups.set_group(table_id, wanted.group or None)
        return change_table(table_id, configure)
