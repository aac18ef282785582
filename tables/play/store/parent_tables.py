"""Finds the listed table whose rules another inherits. It takes no lock, so tables never wait for their parent."""

from functools import lru_cache
from typing import Any

import msgspec

from accounts.integrations.services.apps import is_in_group
from accounts.models import DEFAULT_TABLE
from blackjack_api.core.db import group_commit
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.values.errors import ServiceError
from tables.engine.inheritance import ParentTable
from tables.engine.state import State
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.models import Table

HOUSE_GAME = ParentTable(None, "", VARIANTS[DEFAULT_VARIANT], "open", VARIANTS[DEFAULT_VARIANT].rules_type())

_FIELD = "state ->> '{}'" if ON_POSTGRES else "json_extract(state, '$.{}')"
_TURN_SECONDS = "SELECT turn_seconds FROM accounts_app WHERE id = %s"
_PARENTS = (
    f"SELECT id, name, variant, status, coalesce({_FIELD.format('pending_rules')}, {_FIELD.format('rules')}) AS rules,"
    f' "group", ({_TURN_SECONDS}) AS turn_seconds, deleted, {_FIELD.format("pause_message")} AS pause_message'
    " FROM ({}) AS candidates JOIN tables_table ON id = wanted"
    " WHERE listed AND NOT practice AND original IS NULL AND (app_id IS NULL OR app_id = %s) ORDER BY place"
)
_ONE_ID = "SELECT CAST(%s AS TEXT) AS wanted, 1 AS place"
_NAMED = _PARENTS.format(_ONE_ID)
_NAMED_AND_DEFAULTS = _PARENTS.format(
    f"{_ONE_ID} UNION ALL SELECT usual_table, 2 FROM accounts_app WHERE id = %s"
    f" UNION ALL SELECT coalesce((SELECT usual_table FROM accounts_policy), '{DEFAULT_TABLE}'), 3"
)


@lru_cache(maxsize=256)
def _parent(table_id: str, name: str, variant: str, status: Any, rules: str, *rest: Any) -> ParentTable:
    game = VARIANTS[variant]
    return ParentTable(table_id, name, game, status, msgspec.json.decode(rules, type=game.rules_type), *rest)


def _named(table_id: str, app: int | None) -> ParentTable | None:
    """Find a listed table by id. An app's tables may inherit from public ones, but never the other way round."""
    return next((_parent(*row) for row in group_commit.read(_NAMED, [app or 0, table_id, app or 0])), None)


def _is_hidden_from(parent: ParentTable, player: int | None) -> bool:
    return bool(parent.group and player and not is_in_group(player, parent.group))


def default_parent(app: int | None = None, picked: str | None = None, player: int | None = None) -> ParentTable:
    """Return the first house-dealt table not closed: the one picked, the app's, the operator's, or `HOUSE_GAME`."""
    for row in group_commit.read(_NAMED_AND_DEFAULTS, [app or 0, picked or "", app or 0, app or 0]):
        parent = _parent(*row)
        if parent.status != "closed" and not parent.variant.player_deals and not _is_hidden_from(parent, player):
            return parent
    return HOUSE_GAME._replace(solo_turn_seconds=group_commit.read(_TURN_SECONDS, [app])[0][0]) if app else HOUSE_GAME


def parent_of(state: State[Any]) -> ParentTable | None:
    """Return a table's parent, or None if that no longer exists."""
    assert state.inheritance is not None
    if state.policies.rules.picks_parent:
        return default_parent(state.app, state.inheritance.picked, state.owner)
    return HOUSE_GAME if state.inheritance.like is None else _named(state.inheritance.like, state.app)


def named_parent(
    like: str, app: int | None = None, player: int | None = None, *, against_house: bool = False
) -> ParentTable:
    """Return the parent table that a request's `like` names. A copy stands for its own parent."""
    copied = Table.objects.filter(pk=like, listed=True).values_list("original", flat=True).first()
    parent = _named(copied or like, app)
    if parent and _is_hidden_from(parent, player):
        raise ServiceError("table_not_found", table=like)
    if parent is None or parent.status == "closed":
        raise ServiceError("like_not_open", field="like", like=like)
    if against_house and parent.variant.player_deals:
        raise ServiceError("like_needs_dealer", field="like", like=like)
    return parent
