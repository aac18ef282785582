"""Idempotency keys: a request that is sent again gets its first answer, and has no second effect.

A key and its answer are kept for a day. A key that moved money in or out of a bankroll is permanent: only its answer
expires. Keys are stored as digests, since callers put their users' ids into them.
"""

import hashlib
import json
import random
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db import connection, transaction

from blackjack_api.core.db import group_commit
from blackjack_api.core.db.batches import Batch, Insert
from blackjack_api.core.db.sql import fetch_one
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import pack, unpack
from blackjack_api.values.errors import ServiceError

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(hours=24)
MAX_KEY_LENGTH = 255
# Beyond this, a player's older answers are dropped. Their keys stay, so that no request has a second effect.
KEPT_BYTES = 5_000_000
_ALWAYS_KEPT_BYTES = 400  # an answer so short takes hardly more room than its key
_BYTES_BETWEEN_TRIMS = 250_000

_RECORDS = Insert(IdempotencyRecord, "player_id key fingerprint status body created_at size permanent subject version")
# The fields of a record whose answer is gone.
NO_RESPONSE = {"body": "", "size": None, "subtotal": None, "subject": None, "version": None}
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


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def holder_for_user(app_id: int, external_id: str) -> int:
    """Whose keys those of an app's user are. Not their player's, since a deleted user may come back as another.

    It is negative, and far below the number of any app.
    """
    return -(2**62) - int(digest_of(f"{app_id}/{external_id}")[:15], 16)


def subject_for_player(player_id: int) -> str:
    return f"player/{player_id}"  # no table's id has a slash


class StoredResponse(NamedTuple):
    status: int
    body: bytes  # of a replay, empty if it is no longer kept
    replayed: bool = False


class KeyedRequest(NamedTuple):
    """A player's key, with a fingerprint of the request that it came with."""

    player_id: int  # for an app's key alone, minus the app's id; for an app's user, see `holder_for_user`
    key: str  # its digest
    fingerprint: str

    def stored_response(self) -> StoredResponse | None:
        """Ask after the request has failed: a copy in flight that made it fail has then committed."""
        row = fetch_one(_LOOK_UP, [self.player_id, self.key])
        if row is None:
            return None
        if row[0] and row[0] != self.fingerprint:
            raise ServiceError("key_reused")
        return StoredResponse(row[1], unpack(row[2]), replayed=True)

    def keep(
        self,
        batch: Batch,
        answer: StoredResponse,
        *,
        permanent: bool = False,
        subject: str | None = None,
        version: int = 0,
    ) -> None:
        """`subject` is the table, at `version`, or the player that the answer shows. A deletion finds it by that."""
        size = len(answer.body) if len(answer.body) > _ALWAYS_KEPT_BYTES else None
        body = pack(answer.body) if size else answer.body.decode()
        kept = {"status": answer.status, "body": body, "created_at": datetime.now(UTC), "size": size}
        kept |= {"permanent": permanent, "subject": subject, "version": version}
        batch.add(_RECORDS, [self._asdict() | kept])
        if size and random.random() * _BYTES_BETWEEN_TRIMS < size:  # by chance, so that no worker has to keep count
            group_commit.leave_group()  # a trim writes, and may wait for locks
            transaction.on_commit(self._trim, robust=True)

    def _trim(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(_ADD_UP, {"player": self.player_id})
            cursor.execute(_TRIM, {"player": self.player_id, "kept": KEPT_BYTES})


def parse_key(key: str) -> str:
    key = key.strip()
    if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isascii() or not key.isprintable():
        raise ServiceError("bad_idempotency_key", field=HEADER, max=MAX_KEY_LENGTH)
    return key


def keyed_request(player_id: int, key: str, meaning: object) -> KeyedRequest:
    """`meaning` is the parsed request, so that two spellings of one request match."""
    encoded = _canonical_json(meaning).encode()
    return KeyedRequest(player_id, digest_of(parse_key(key)), hashlib.blake2b(encoded, digest_size=16).hexdigest())


def _mark_of(key: str) -> str:
    return digest_of(f"\n{key.strip()}")  # apart from the key's own record, since no key has a line break


def note_key_for_user(holder: int, key: str, *, permanent: bool = False) -> None:
    """Remember that a request came for an app's user, whether or not an answer is stored for it."""
    mark = IdempotencyRecord(player_id=holder, key=_mark_of(key), status=0, permanent=permanent)
    mark.created_at = None if permanent else datetime.now(UTC)
    with write_transaction():
        IdempotencyRecord.objects.bulk_create([mark], ignore_conflicts=True)


def require_new_key_for_user(holder: int, key: str) -> None:
    """Call it in the transaction that makes a user's player. A key that is known was sent for a deleted one."""
    if IdempotencyRecord.objects.filter(player_id=holder, key__in=[digest_of(key.strip()), _mark_of(key)]).exists():
        raise ServiceError("user_deleted_since_key")
    note_key_for_user(holder, key, permanent=True)  # since it brings the grant
