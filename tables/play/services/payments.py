"""Stakes that an app with its own currency pays for: the check of each payment, and refusals that hold for good.

The app takes the money from its user before it sends the request, and gives it back only on a final refusal. That
refusal is stored under the request's idempotency key, so a late copy of the request can never be played.
"""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError

from accounts.players.services.credentials import Credential
from blackjack_api.core import idempotency
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import KeyedRequest, StoredResponse
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.engine.variant import GameStep
from tables.play.services.changes import Command


def run_paid(game: GameStep[Any], command: Command, credential: Credential, pay: int | None, key: str | None) -> None:
    """Run a bet or a move, and raise unless `pay` is exactly what it staked. The error rolls the change back."""
    if not game.state.policies.chips.paid_by_app:
        if pay is not None:
            raise ServiceError("pay_not_taken", field="pay")
        command(game)
        return
    if pay is not None and not credential.key_id:
        raise ServiceError("stake_needs_key")
    if pay is not None and key is None:
        raise ServiceError("pay_needs_idempotency_key", field=idempotency.HEADER)
    game.payment_key, earlier = (key or "").strip(), len(game.stakings)
    command(game)
    cost = sum(each.amount for each in game.stakings[earlier:] if each.amount > 0)
    if cost and not credential.key_id:
        raise ServiceError("stake_needs_key")
    if cost != (pay or 0):
        raise ServiceError("wrong_payment", field="pay", cost=format_money(cost))


def refuse_for_good(keyed: KeyedRequest, refusal: StoredResponse) -> StoredResponse:
    """Store a refusal under a key, and return it. If a copy of the request got there first, return its response."""
    with suppress(IntegrityError), write_transaction():
        batch = Batch()
        keyed.store_response(batch, refusal, permanent=True)
        batch.flush()
        return refusal
    first = keyed.stored_response()
    assert first is not None, "only a stored key conflicts"
    return first
