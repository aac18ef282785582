"""Running a change once for each Idempotency-Key, and replaying its stored response."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
from django.db import IntegrityError

from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import KeyedRequest, StoredResponse, subject_for_player
from blackjack_api.values.errors import ServiceError


class BankrollChange(NamedTuple):
    """The response to a request that moved money in or out of this player's bankroll, or with None of everyone's."""

    player_id: int | None
    result: object


def once(
    keyed: KeyedRequest | None, status: int, change: Callable[[], object], as_of_now: Callable[[], object] | None = None
) -> StoredResponse:
    """Make a change that locks no table, and store its response in the same transaction.

    `change` returns the result or a `BankrollChange`. `as_of_now` serves a repeat whose stored response has expired.
    """
    try:
        with write_transaction():
            result, subject = change(), None
            is_permanent = isinstance(result, BankrollChange)
            if isinstance(result, BankrollChange):
                subject = subject_for_player(result.player_id) if result.player_id else None
                result = result.result
            response = StoredResponse(status, msgspec.json.encode(result))
            if keyed:
                batch = Batch()
                keyed.store_response(batch, response, permanent=is_permanent, subject=subject)
                batch.flush()
            return response
    except (ServiceError, IntegrityError):  # a repeat is either refused, or rolled back because its key is taken
        if not (keyed and (first := keyed.stored_response())):
            raise
    if first.body:
        return first
    if as_of_now:
        return first._replace(body=msgspec.json.encode(as_of_now()))
    raise ServiceError("response_expired")
