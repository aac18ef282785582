"""Finding the listed table whose game another follows. It takes no lock, so a crowd of followers never waits for it."""

from functools import lru_cache
from typing import Any

import msgspec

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
_ORIGINALS = (
    f"SELECT id, name, variant, status, coalesce({_FIELD.format('pending_rules')}, {_FIELD.format('rules')})"
    " FROM ({}) AS wishes JOIN tables_table ON id = wanted WHERE listed AND NOT practice AND original IS NULL"
    " AND (app_id IS NULL OR app_id = %s) ORDER BY place"
)
_THE_ONE = "SELECT CAST(%s AS TEXT) AS wanted, 1 AS place"
_NAMED = _ORIGINALS.format(_THE_ONE)
_NAMED_AND_USUAL = _ORIGINALS.format(
    f"{_THE_ONE} UNION ALL SELECT usual_table, 2 FROM accounts_app WHERE id = %s"
    f" UNION ALL SELECT coalesce((SELECT usual_table FROM accounts_policy), '{DEFAULT_TABLE}'), 3"
)


@lru_cache(maxsize=256)
def _original(table_id: str, name: str, variant: str, status: Any, rules: str) -> ParentTable:
    game = VARIANTS[variant]
    return ParentTable(table_id, name, game, status, msgspec.json.decode(rules, type=game.rules_type))


def _named(table_id: str, app: int | None) -> ParentTable | None:
    """An app's tables may follow public ones, but never the other way round."""
    return next((_original(*row) for row in group_commit.read(_NAMED, [table_id, app or 0])), None)


def default_parent(app: int | None = None, picked: str | None = None) -> ParentTable:
    """The first that can be played against the house: the one picked, the app's, the policy's, or the default game."""
    found = (_original(*row) for row in group_commit.read(_NAMED_AND_USUAL, [picked or "", app or 0, app or 0]))
    return next((each for each in found if each.status != "closed" and not each.variant.player_deals), HOUSE_GAME)


def parent_of(state: State[Any]) -> ParentTable | None:
    """None if it is gone."""
    assert state.inheritance is not None
    if state.policies.rules.picks_parent:
        return default_parent(state.app, state.inheritance.picked)
    return HOUSE_GAME if state.inheritance.like is None else _named(state.inheritance.like, state.app)


def named_parent(like: str, app: int | None = None, *, field: str = "like", against_house: bool = False) -> ParentTable:
    """The table that someone asks to follow. A copy stands for its own original."""
    copied = Table.objects.filter(pk=like, listed=True).values_list("original", flat=True).first()
    original = _named(copied or like, app)
    if original is None or original.status == "closed":
        raise ServiceError("like_not_open", field=field, like=like)
    if against_house and original.variant.player_deals:
        raise ServiceError("like_needs_dealer", field=field, like=like)
    return original
