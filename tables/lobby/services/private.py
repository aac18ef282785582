"""Private tables. Any player may open one, so they are capped, and closed when long unused."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.models import Player
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import inheritance, management
from tables.engine.state import Inheritance, Membership
from tables.engine.variant import GameStep
from tables.lobby.services.opening import unguessable_ids
from tables.models import Table
from tables.models.policies import BY_INVITE, OPEN_BY_INVITE
from tables.play.services.changes import change_table
from tables.play.services.creation import start_table
from tables.play.store.parent_tables import default_parent, named_parent
from tables.play.store.states import Snapshot

MAX_OPEN = 20  # per player
MAX_OPENED_PER_DAY = 100  # per player; closed tables are kept for their history, so they too need a cap
CLOSED_AFTER = timedelta(days=30)
CLOSED_AT_A_TIME = 20


def new_invite() -> str:
    return secrets.token_hex(16)  # only digits and lower case, so that it survives a chat and a double click


def require_below_cap(owner: int) -> None:
    lock_player(owner)  # so that two requests at once cannot both pass the cap
    if Table.objects.filter(OPEN_BY_INVITE, owner=owner).count() >= MAX_OPEN:
        raise ServiceError("private_table_limit", max=MAX_OPEN)


def open_private_table(
    *, owner: Player, name: str, like: str | None = None, rules: Mapping[str, object] | None = None
) -> Snapshot:
    with write_transaction():
        require_below_cap(owner.pk)
        recent = Table.objects.filter(BY_INVITE, owner=owner, created_at__gt=timezone.now() - timedelta(days=1))
        if recent.count() >= MAX_OPENED_PER_DAY:
            raise ServiceError("private_tables_per_day", max=MAX_OPENED_PER_DAY)
        parent = named_parent(like, owner.app_id, owner.pk) if like else default_parent(owner.app_id, player=owner.pk)

        def set_rules(game: GameStep[Any]) -> None:
            inheritance.follow(game, parent)
            management.configure(game, rules=rules)

        table = Table(variant=parent.variant.name, name=name, listed=False, private=True, owner=owner)
        table.original, table.app_id = parent.id, owner.app_id
        members, link = Membership(new_invite()), Inheritance(parent.id, bet_range=parent.bet_range)
        # The id stays in the ledger for ever, so it takes nothing from the name, which may be the owner's.
        ids = unguessable_ids("private")
        snapshot = start_table(table, ids, parent.rules, set_rules, membership=members, inheritance=link)
    assert snapshot is not None, "the ids never run out"
    return snapshot


def close_unused_tables() -> int:
    unused = Table.objects.filter(OPEN_BY_INVITE, changed_at__lt=timezone.now() - CLOSED_AFTER)

    def close(game: GameStep[Any]) -> None:
        if unused.filter(pk=game.state.id).exists():  # somebody may just have come back
            management.configure(game, status="closed")

    closed = 0
    for table_id in unused.values_list("pk", flat=True)[:CLOSED_AT_A_TIME]:
        with suppress(ServiceError):
            change_table(table_id, close)
            closed += 1
    return closed
