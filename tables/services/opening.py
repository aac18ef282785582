"""Opening tables."""

import itertools
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from accounts.models import Player
from blackjack_api.core.database import read_clock, write_transaction
from blackjack_api.core.refusal import invalid_field
from blackjack_api.core.times import to_datetime
from tables.engine import management
from tables.engine.flow import advance
from tables.engine.state import Shoe, State
from tables.engine.variants import VARIANTS
from tables.models import Table
from tables.services.changes import Change
from tables.services.practice import make_room
from tables.store.shoes import StoredShoes
from tables.store.states import Snapshot

DEFAULT_VARIANT = "blackjack"


def open_table(
    *,
    name: str,
    variant: str = DEFAULT_VARIANT,
    rules: Mapping[str, object] | None = None,
    table_id: str | None = None,
    owner: Player | None = None,
    script: Sequence[str] = (),
    players: Sequence[str] = (),
    dealer: str | None = None,
    buy_in: int | None = None,
) -> Snapshot:
    """Open a table. With an `owner` it is a practice table, which alone may have a `script` or hot-seat `players`."""
    if owner is None and (script or players):
        field = "script" if script else "players"
        raise invalid_field(field, 'Only a practice table can have this. Add "practice": true.')
    if (dealer or buy_in) and not players:
        raise invalid_field("dealer" if dealer else "buy_in", "Only a hot-seat table has this. Add its `players`.")
    game_variant = VARIANTS[variant]
    if dealer:
        players = management.without_dealer(game_variant, players, dealer)
    table_rules = management.opening_rules(game_variant, rules or {}, players, dealer or management.HOT_SEAT_DEALER)
    with write_transaction():
        if owner:
            make_room(owner)
        now = read_clock()
        table = Table(variant=variant, practice=bool(owner), owner=owner, state={}, name=name, status="open")
        table.created_at = table.changed_at = to_datetime(now)
        _insert_with_free_id(table, table_id)
        shoes = StoredShoes(table.pk)
        state: State[Any] = State(
            id=table.pk,
            name=name,
            rules=table_rules,
            shoe=Shoe(1, table_rules.decks, shoes.commit(1), shoes.commit(2)),
            practice=bool(owner),
            hot_seat=bool(players),
            owner=owner.pk if owner else None,
            script="".join(script),
        )
        snapshot = Snapshot(game_variant, state, now)
        change = Change(snapshot)
        if owner and players:
            management.seat_hot_seat_players(change.game, owner.pk, players, dealer, buy_in)
        advance(change.game)
        change.save()
    return snapshot


def _insert_with_free_id(table: Table, wanted: str | None) -> None:
    stem = slugify(table.name)[:40].strip("-_") or "table"
    namesakes = 0 if table.practice else Table.objects.filter(practice=False, pk__startswith=f"{stem}-").count()
    for attempt in itertools.chain([1], itertools.count(namesakes + 2)):
        if table.practice:
            table.pk = f"{stem}-{secrets.token_hex(8)}"  # whoever knows the id can join, so it must be hard to guess
        else:
            table.pk = wanted or (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            with transaction.atomic():
                table.save(force_insert=True)
            return
        except IntegrityError:
            if wanted:
                raise invalid_field("id", f"There is already a table {wanted}.") from None
