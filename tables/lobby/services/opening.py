"""Opening tables. Practice tables are free to open, so they are capped and cleared away."""

import itertools
import secrets
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.text import slugify

from accounts.integrations.services.users import lock_app
from accounts.ledger.services.transactions import chips_key
from accounts.models import Account, Player
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.lobby.services.clearing import mark_for_deletion
from tables.lobby.services.followers import followers_of
from tables.models import Table
from tables.models.policies import FREE_CHIPS, OWN_RULES_IN_LOBBY
from tables.play.services.creation import start_table
from tables.play.store.states import Snapshot, read_table

MAX_PER_PLAYER = 50


class Preset(NamedTuple):
    name: str
    rules: Mapping[str, object]
    variant: str = "blackjack"


_LONGER_CLOCKS = {"turn_seconds": 20, "bet_seconds": 15, "pause_seconds": 5}
_PITCH = {"decks": 1, "face_down": True, "dealer_hits_soft_17": True, "double_on": "10-11", "penetration": 0.5}
_FLOOR = {"boxes": 3, "side_bets": list(SIDE_BETS), "insurance": True, "for_less": True, "burn": 1}
PRESETS = {
    "classic": Preset("Classic", {"pause_seconds": 5}),
    "relaxed": Preset("Relaxed", {"turn_seconds": 120, "bet_seconds": 120, "idle_seconds": 900}),
    "pitch": Preset("Pitch", {**_PITCH, "min_bet": "5.00", "max_bet": "25.00"}),
    "vegas": Preset("Vegas", {"insurance": True, "surrender": "late", "dealer_hits_soft_17": True}),
    "pontoon": Preset("Pontoon", {}, "pontoon"),
    "floor": Preset("Casino floor", {**_FLOOR, **_LONGER_CLOCKS}),
    "spanish21": Preset("Spanish 21", _LONGER_CLOCKS, "spanish21"),
    "freebet": Preset("Free Bet", _LONGER_CLOCKS, "freebet"),
    "exposure": Preset("Double Exposure", _LONGER_CLOCKS, "exposure"),
}


def _make_room_for_practice(owner: Player) -> None:
    """Make sure that the owner may open one more, clearing away their closed ones if need be."""
    lock_player(owner.pk)  # so that two requests at once cannot both pass the cap
    owned = Table.objects.filter(FREE_CHIPS, owner=owner)
    if owned.count() >= MAX_PER_PLAYER and not mark_for_deletion(owned.filter(status="closed")):
        raise ServiceError("practice_table_limit", max=MAX_PER_PLAYER)


def open_table(
    *,
    name: str,
    variant: str = DEFAULT_VARIANT,
    rules: Mapping[str, object] | None = None,
    table_id: str | None = None,
    owner: Player | None = None,
    app_id: int | None = None,
    external_id: str | None = None,
    group: str | None = None,
    listed: bool = True,
    practice: bool = False,
    script: Sequence[str] = (),
    players: Sequence[str] = (),
    dealer: str | None = None,
    buy_in: int | None = None,
) -> Snapshot:
    """Open a table. Only one for `practice` may have a `script`, or hot-seat `players` whom its owner moves for."""
    if not practice and (script or players):
        raise ServiceError("needs_practice", field="script" if script else "players")
    if (dealer or buy_in) and not players:
        raise ServiceError("needs_hot_seat", field="dealer" if dealer else "buy_in")
    game_variant = VARIANTS[variant]
    if dealer:
        players = management.without_dealer(game_variant, players, dealer)
    table_rules = management.opening_rules(game_variant, rules or {}, players, dealer or management.HOT_SEAT_DEALER)
    state = {"practice": practice, "hot_seat": bool(players), "script": "".join(script)}

    def seat_players(game: GameStep[Any]) -> None:
        if owner and players:
            management.seat_hot_seat_players(game, owner.pk, players, dealer, buy_in)

    with write_transaction():
        if owner and practice:
            _make_room_for_practice(owner)
        table = Table(variant=variant, practice=practice, listed=listed, owner=owner, name=name, app_id=app_id)
        table.external_id, table.group = external_id, group
        if app_id and listed:
            _require_room_in_app(app_id)
        # An app's tables get random ids, so that a clash cannot reveal another app's tables.
        ids = unguessable_ids(name) if app_id or not listed else [table_id] if table_id else _readable_ids(name)
        if snapshot := start_table(table, ids, table_rules, seat_players, **state):
            return snapshot
    raise ServiceError("table_id_taken", field="id", table=table_id)


def _require_room_in_app(app_id: int) -> None:
    limit = lock_app(app_id).most_tables
    if Table.objects.filter(OWN_RULES_IN_LOBBY, app=app_id, deleted=False).count() >= limit:
        raise ServiceError("app_table_limit", max=limit)


def _stem(name: str) -> str:
    return slugify(name)[:40].strip("-_") or "table"


def _readable_ids(name: str) -> Iterator[str]:
    yield (stem := _stem(name))
    same_stem = Table.objects.filter(OWN_RULES_IN_LOBBY, app=None, pk__startswith=f"{stem}-").count()
    yield from (f"{stem}-{number}" for number in itertools.count(same_stem + 2))


def unguessable_ids(name: str) -> Iterator[str]:
    while True:
        yield f"{_stem(name)}-{secrets.token_hex(8)}"


def has_history(state: State[Any]) -> bool:
    chips = chips_key(state.id, 0).removesuffix("0")
    return (
        bool(state.round or state.everyone or state.queue or state.tournament)
        or Account.objects.filter(key__startswith=chips).exists()
    )


def delete_unused_table(table_id: str) -> None:
    with write_transaction():
        if has_history(read_table(table_id, lock=True).state):
            raise ServiceError("table_has_history")
        if any(followers_of(table_id)):
            raise ServiceError("table_is_followed")
        Table.objects.filter(pk=table_id).delete()
