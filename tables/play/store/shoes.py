"""A table's shoes in the database, with seeds from the operating system."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.batches import Batch, Insert, Row, Update
from blackjack_api.values.times import to_datetime
from tables.engine.shuffle import commit_to, shuffle
from tables.models import Shoe

_FILLED_LATER = ("decks", "deck_size", "client_seed", "cards", "dealt")
_WHERE_SHOE = "WHERE table_id = %s AND number = %s"
_SEED, _CARDS = (f"SELECT {columns} FROM tables_shoe {_WHERE_SHOE}" for columns in ("server_seed", "cards, dealt"))
_NEW = Insert(Shoe, f"table_id number server_seed commitment {' '.join(_FILLED_LATER)}")
# A retired shoe keeps only the cards that were dealt, since its seeds give the rest.
_CARDS_TO_KEEP = """
    CASE WHEN {row[dealt]} IS NULL OR coalesce({row[deck_size]}, tables_shoe.deck_size) IS NULL
    THEN coalesce({new}, {old}) ELSE substr(coalesce({new}, {old}), 1, 2 * {row[dealt]}) END
"""
_MERGE = dict.fromkeys(_FILLED_LATER, "coalesce({new}, {old})") | {"cards": _CARDS_TO_KEEP}
_FILL = Update(Shoe, f"table_id number {' '.join(_FILLED_LATER)}", key="table_id number", merge=_MERGE)


def split_cards(joined: str) -> list[str]:
    return [joined[start : start + 2] for start in range(0, len(joined), 2)]


class _PackedCards(Sequence[str]):
    """Cards in one string: far smaller to cache than a list."""

    def __init__(self, joined: str) -> None:
        self._joined = joined

    def __len__(self) -> int:
        return len(self._joined) // 2

    def __getitem__(self, position):  # type: ignore[no-untyped-def]
        if not 0 <= position < len(self):
            raise IndexError(position)
        return self._joined[2 * position : 2 * position + 2]


def _read(query: str, table_id: str, number: int) -> Any:
    return group_commit.read(query, [table_id, number])[0]


@lru_cache(maxsize=1024)
def _stored_cards(table_id: str, number: int, commitment: str) -> _PackedCards:
    """Read the cards of a shoe in use. They do not change, and `commitment` tells apart tables that reuse an id."""
    cards, dealt = _read(_CARDS, table_id, number)
    if dealt is not None:  # another move has retired it since the table was read without its lock
        raise group_commit.ConditionFailed
    return _PackedCards(cards or "")


def _draw_seed() -> dict[str, str]:
    seed = secrets.token_bytes(32)
    return {"server_seed": seed.hex(), "commitment": commit_to(seed)}


class StoredShoes:
    """A table's shoes, as the engine uses them. Writes join the change's batch, since each round may need a shoe."""

    def __init__(self, table_id: str) -> None:
        self._table_id = table_id
        self._shuffled_now: dict[int, list[str]] = {}  # kept out of the cache, since this transaction may yet fail
        self._unwritten: defaultdict[int, Row] = defaultdict(lambda: dict.fromkeys(_FILLED_LATER))

    def _row(self, number: int) -> QuerySet[Shoe]:
        return Shoe.objects.filter(table=self._table_id, number=number)

    def commit_to_seed(self, number: int) -> str:
        self._unwritten[number] |= (seed := _draw_seed())
        return seed["commitment"]

    def replace_seed(self, number: int, now: int) -> str:
        old, new = self._row(number).get(), _draw_seed()
        replaced = [*(old.replaced_commitments or ()), old.commitment]
        self._row(number).update(**new, replaced_commitments=replaced, restored_at=to_datetime(now))
        return new["commitment"]

    def note_restore(self, number: int, now: int) -> None:
        self._row(number).update(restored_at=to_datetime(now))

    def shuffle(self, number: int, decks: int, client_seed: str, deck: Sequence[str]) -> None:
        row = self._unwritten[number]
        seed = row.get("server_seed") or _read(_SEED, self._table_id, number)[0]
        cards = self._shuffled_now[number] = shuffle(bytes.fromhex(seed), client_seed, decks, deck)
        row.update(decks=decks, deck_size=len(deck), client_seed=client_seed, cards="".join(cards))

    def cards(self, number: int, commitment: str) -> Sequence[str]:
        return self._shuffled_now.get(number) or _stored_cards(self._table_id, number, commitment)

    def reveal(self, number: int, dealt: int | None) -> None:
        row = self._unwritten[number]
        if dealt is None:
            dealt = len(row["cards"] or _read(_CARDS, self._table_id, number)[0]) // 2
        row["dealt"] = dealt

    def write(self, batch: Batch) -> None:
        for number, row in self._unwritten.items():
            batch.add(_NEW if "commitment" in row else _FILL, [row | {"table_id": self._table_id, "number": number}])
