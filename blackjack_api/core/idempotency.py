"""Idempotency keys: a request that is sent again gets its first response, and has no second effect.

A key and its response are kept for a day. A key that moved money in or out of a bankroll is permanent: only its
response expires. Keys are stored as digests, since callers put their users' ids into them.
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
# Beyond this, a player's older responses are dropped. Their keys stay, so that no request has a second effect.
KEPT_BYTES = 5_000_000
_ALWAYS_KEPT_BYTES = 400  # a response so short takes hardly more room than its key
_BYTES_BETWEEN_TRIMS = 250_000

_RECORDS = Insert(IdempotencyRecord, "player_id key fingerprint status body created_at size permanent subject version")
# The fields of a record whose response is gone.
NO_RESPONSE = {"body": "", "size": None, "subtotal": None, "subject": None, "version": None}
# A trim holds up moves, so it reads only the newest responses, and the subtotals of the rest.
_KEPT = "FROM core_idempotencyrecord WHERE player_id = %(player)s AND size IS NOT NULL"
_SUMMED = "FROM core_idempotencyrecord WHERE player_id = %(player)s AND subtotal IS NOT NULL"
_WRITE_SUBTOTAL = f"""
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
    """Return the id under which the keys of an app's user are stored. It outlives their player's deletion.

    It is negative, and far below minus any app's id. A deleted user may come back as another player.
    """
    return -(2**62) - int(digest_of(f"{app_id}/{external_id}")[:15], 16)


def subject_for_player(player_id: int) -> str:
    return f"player/{player_id}"  # no table's id has a slash


class StoredResponse(NamedTuple):
    status: int
    body: bytes  # in a replay, empty if it is no longer kept
    replayed: bool = False


class KeyedRequest(NamedTuple):
    """A player's key, with a fingerprint of the request that it came with."""

    player_id: int  # for an app's key alone, minus the app's id; for an app's user, see `holder_for_user`
    key: str  # its digest
    fingerprint: str  # if empty, it matches any request
    former_fingerprint: str = ""  # which a key stored by an earlier release has for the same request

    def stored_response(self) -> StoredResponse | None:
        """Return the stored response. Call it after the request failed: a duplicate that caused that has committed."""
        row = fetch_one(_LOOK_UP, [self.player_id, self.key])
        if row is None:
            return None
        if row[0] and self.fingerprint and row[0] not in (self.fingerprint, self.former_fingerprint):
            raise ServiceError("key_reused")
        return StoredResponse(row[1], unpack(row[2]), replayed=True)

    def store_response(
        self,
        batch: Batch,
        response: StoredResponse,
        *,
        permanent: bool = False,
        subject: str | None = None,
        version: int = 0,
    ) -> None:
        """Add the response to `batch`. A deletion finds it by `subject`: the table at `version`, or the player."""
        size = len(response.body) if len(response.body) > _ALWAYS_KEPT_BYTES else None
        body = pack(response.body) if size else response.body.decode()
        kept = {"status": response.status, "body": body, "created_at": datetime.now(UTC), "size": size}
        kept |= {"permanent": permanent, "subject": subject, "version": version}
        batch.add(_RECORDS, [self._asdict() | kept])
        if size and random.random() * _BYTES_BETWEEN_TRIMS < size:  # by chance, so that no worker has to keep count
            group_commit.leave_group()  # a trim writes, and may wait for locks
            transaction.on_commit(self._trim, robust=True)

    def _trim(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(_WRITE_SUBTOTAL, {"player": self.player_id})
            cursor.execute(_TRIM, {"player": self.player_id, "kept": KEPT_BYTES})


def parse_key(key: str) -> str:
    key = key.strip()
    if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isascii() or not key.isprintable():
        raise ServiceError("bad_idempotency_key", field=HEADER, max=MAX_KEY_LENGTH)
    return key


def fingerprint_of(meaning: object) -> str:
    return hashlib.blake2b(_canonical_json(meaning).encode(), digest_size=16).hexdigest()


def keyed_request(player_id: int, key: str, meaning: object) -> KeyedRequest:
    """Pair a key with the fingerprint of `meaning`, the parsed request, so that two spellings of it match."""
    return KeyedRequest(player_id, digest_of(parse_key(key)), fingerprint_of(meaning))


def _marker_key(key: str) -> str:
    return digest_of(f"\n{key.strip()}")  # cannot collide with a real key, since none has a line break


def note_key_for_user(holder: int, key: str, *, permanent: bool = False) -> None:
    """Remember that a request came for an app's user, whether or not a response is stored for it."""
    mark = IdempotencyRecord(player_id=holder, key=_marker_key(key), status=0, permanent=permanent)
    mark.created_at = None if permanent else datetime.now(UTC)
    with write_transaction():
        IdempotencyRecord.objects.bulk_create([mark], ignore_conflicts=True)


def require_new_key_for_user(holder: int, key: str) -> None:
    """Reject a key that was sent for this user's deleted player. Call it in the transaction that creates one."""
    if IdempotencyRecord.objects.filter(player_id=holder, key__in=[digest_of(key.strip()), _marker_key(key)]).exists():
        raise ServiceError("user_deleted_since_key")
    note_key_for_user(holder, key, permanent=True)  # permanent, since creating a player pays a grant
