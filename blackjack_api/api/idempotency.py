"""Idempotency keys: a request that is sent again gets its first answer, and has no second effect."""

import hashlib
import json
import random
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec
from django.db import IntegrityError, connection, transaction

from blackjack_api.api.packed_answers import pack, unpack
from blackjack_api.api.problems import mismatch
from blackjack_api.core.batches import Batch, Insert
from blackjack_api.core.database import fetch_one, write_transaction
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.values.refusals import Refusal, invalid_field

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(hours=24)
LONGEST_KEY = 255
# Beyond this, a player's older answers are dropped. Their keys stay, so that no request has a second effect.
KEPT_BYTES = 5_000_000
_ALWAYS_KEPT_BYTES = 400  # an answer so short takes hardly more room than its key
_BYTES_BETWEEN_TRIMS = 250_000

_RECORDS = Insert(IdempotencyRecord, "player_id key fingerprint status body created_at size")
# A trim holds up moves, so it reads only the newest answers, and the subtotals of the rest.
_KEPT = "FROM core_idempotencyrecord WHERE player_id = %(player)s AND size IS NOT NULL"
_SUMMED = "FROM core_idempotencyrecord WHERE player_id = %(player)s AND subtotal IS NOT NULL"
_ADD_UP = f"""
    UPDATE core_idempotencyrecord SET subtotal = (
        SELECT sum(size) {_KEPT} AND created_at > (SELECT coalesce(max(created_at), '2000-01-01') {_SUMMED})
    )
    WHERE player_id = %(player)s AND subtotal IS NULL AND key = (SELECT key {_KEPT} ORDER BY created_at DESC LIMIT 1)
"""
_TRIM = f"""
    UPDATE core_idempotencyrecord SET body = '', size = NULL, subtotal = NULL
    WHERE player_id = %(player)s AND size IS NOT NULL AND created_at <= (
        SELECT max(created_at) FROM (
            SELECT created_at, sum(subtotal) OVER (ORDER BY created_at DESC) - subtotal AS newer {_SUMMED}
        ) AS stretches WHERE newer >= %(kept)s
    )
"""
_LOOK_UP = "SELECT fingerprint, status, body FROM core_idempotencyrecord WHERE player_id = %s AND key = %s"
_canonical_json = json.JSONEncoder(sort_keys=True, default=str).encode  # ASCII, whatever the text holds


class Answer(NamedTuple):
    status: int
    body: bytes  # of a replay, empty if it is no longer kept
    replayed: bool = False


class KeyedRequest(NamedTuple):
    """A player's key, with a fingerprint of the request that it came with."""

    player_id: int  # for an app's key alone, minus the app's id
    key: str
    fingerprint: str

    def first_answer(self) -> Answer | None:
        """Ask after the request has failed: a copy in flight that made it fail has then committed."""
        row = fetch_one(_LOOK_UP, [self.player_id, self.key])
        if row is None:
            return None
        if row[0] != self.fingerprint:
            raise mismatch()
        return Answer(row[1], unpack(row[2]), replayed=True)

    def keep(self, batch: Batch, answer: Answer) -> None:
        size = len(answer.body) if len(answer.body) > _ALWAYS_KEPT_BYTES else None
        body = pack(answer.body) if size else answer.body.decode()
        kept = {"status": answer.status, "body": body, "created_at": datetime.now(UTC), "size": size}
        batch.add(_RECORDS, [self._asdict() | kept])
        if size and random.random() * _BYTES_BETWEEN_TRIMS < size:  # by chance, so that no worker has to keep count
            transaction.on_commit(self._trim, robust=True)

    def _trim(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(_ADD_UP, {"player": self.player_id})
            cursor.execute(_TRIM, {"player": self.player_id, "kept": KEPT_BYTES})


def keyed_request(player_id: int, key: str, meaning: object) -> KeyedRequest:
    """`meaning` is the parsed request, so that two spellings of one request match."""
    key = key.strip()
    if not 0 < len(key) <= LONGEST_KEY or not key.isascii() or not key.isprintable():
        raise invalid_field(HEADER, f"Give 1 to {LONGEST_KEY} printable ASCII characters.")
    encoded = _canonical_json(meaning).encode()
    return KeyedRequest(player_id, key, hashlib.blake2b(encoded, digest_size=16).hexdigest())


def once(keyed: KeyedRequest | None, status: int, change: Callable[[], object]) -> Answer:
    """Make a change that locks no table, and store its answer in the same transaction."""
    try:
        with write_transaction():
            answer = Answer(status, msgspec.json.encode(change()))
            if keyed:
                batch = Batch()
                keyed.keep(batch, answer)
                batch.flush()
            return answer
    except (Refusal, IntegrityError):  # a repeat is either refused, or rolled back because its key is taken
        if not (keyed and (first := keyed.first_answer())):
            raise
    if not first.body:
        raise Refusal("limit_reached", "This request was carried out, but its answer is no longer kept.")
    return first
