"""Idempotency keys: a request that is sent again gets its first answer, and has no second effect."""

import hashlib
import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec

from blackjack_api.core.database import Batch, fetch_one, lock_player, write_transaction
from blackjack_api.values.refusals import Refusal, invalid_field

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(hours=24)
LONGEST_KEY = 255

_STORE = (
    "INSERT INTO core_idempotencyrecord (player_id, key, fingerprint, status, body, created_at)"
    " VALUES (%s, %s, %s, %s, %s, %s)"
)
_LOOK_UP = "SELECT fingerprint, status, body FROM core_idempotencyrecord WHERE player_id = %s AND key = %s"
_canonical_json = json.JSONEncoder(sort_keys=True, default=str).encode  # ASCII, whatever the text holds


class Answer(NamedTuple):
    status: int
    body: bytes
    replayed: bool = False


class KeyedRequest(NamedTuple):
    """A player's key, with a fingerprint of the request that it came with."""

    player_id: int
    key: str
    fingerprint: str

    def first_answer(self) -> Answer | None:
        """Ask after taking a lock that a copy of the request would take too: a copy in flight has then committed."""
        row = fetch_one(_LOOK_UP, [self.player_id, self.key])
        if row is None:
            return None
        if row[0] != self.fingerprint:
            raise mismatch()
        return Answer(row[1], row[2].encode(), replayed=True)

    def keep(self, batch: Batch, answer: Answer) -> None:
        batch.execute(_STORE, [*self, answer.status, answer.body.decode(), datetime.now(UTC)])


def mismatch() -> Refusal:
    return Refusal("idempotency_mismatch", f"This {HEADER} was used for a different request. Use a new key for each.")


def keyed_request(player_id: int, key: str, meaning: object) -> KeyedRequest:
    """`meaning` is the parsed request, so that two spellings of one request match."""
    key = key.strip()
    if not 0 < len(key) <= LONGEST_KEY or not key.isascii() or not key.isprintable():
        raise invalid_field(HEADER, f"Give 1 to {LONGEST_KEY} printable ASCII characters.")
    encoded = _canonical_json(meaning).encode()
    return KeyedRequest(player_id, key, hashlib.blake2b(encoded, digest_size=16).hexdigest())


def once(keyed: KeyedRequest | None, status: int, change: Callable[[], object]) -> Answer:
    """Make a change that locks no table, and store its answer in the same transaction."""
    with write_transaction():
        if keyed:
            lock_player(keyed.player_id)
            if first := keyed.first_answer():
                return first
        answer = Answer(status, msgspec.json.encode(change()))
        if keyed:
            batch = Batch()
            keyed.keep(batch, answer)
            batch.flush()
        return answer
