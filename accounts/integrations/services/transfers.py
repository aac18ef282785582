"""Moving chips from one of an app's users to another."""

import secrets

from django.utils import timezone

from accounts.integrations.services.users import lock_app, player_of
from accounts.ledger.services import bankrolls, seasons
from accounts.ledger.services.app_news import add_bankroll_event
from accounts.ledger.services.transactions import LedgerTransaction, lock_bankrolls, mint_key
from accounts.models import Player, Transfer
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money


def _find_or_create(app_id: int, external_ids: list[str]) -> list[Player]:
    users = Player.objects.filter(app=app_id, external_id__in=external_ids)
    if len(found := {user.external_id: user for user in users.all()}) < len(external_ids):
        # A new player's grant locks the app's mint, which every other change locks only after its bankrolls.
        lock_app(app_id)
        lock_bankrolls(list(users.values_list("pk", flat=True)))
    return [found.get(each) or player_of(app_id, each)[0] for each in external_ids]


def transfer(app_id: int, sender: str, receiver: str, amount: int, reason: str) -> dict[int, int]:
    """Move chips between two external ids. Return the new bankrolls by player id, the sender's first.

    A ledger row has one bankroll's balance, so a transfer is two rows: one into the app's mint, and one out of it.
    """
    if sender == receiver:
        raise ServiceError("transfer_to_self", field="to")
    with write_transaction():  # a refusal also undoes the making of a player
        payer, payee = _find_or_create(app_id, [sender, receiver])
        bankrolls.require_allowed(payer.app, "amount", amount)
        locked = lock_bankrolls([payer.pk, payee.pk])
        if seasons.being_applied(app_id):
            seasons.bankrolls_needed.send(Player, app_id=app_id, players=list(locked))
            seasons.require_in_season(app_id, locked)
            locked = lock_bankrolls(locked)  # the season may just have set them
        ledger, batch = LedgerTransaction(locked, timezone.now(), opening=locked), Batch()
        if (available := ledger.opening_balance(payer.pk)) < amount:
            raise ServiceError("debit_exceeds_bankroll", username=str(payer), available=format_money(available))
        kind, pair, balances = Transfer.Kind.TRANSFER, f"transfer/{secrets.token_hex(16)}", {}
        for player, side, change in ((payer, "from", -amount), (payee, "to", amount)):
            lock_player(player.pk)  # they may have been deleted since they were read
            details = {"reason": reason, "reference": f"{pair}/{side}"}
            balances[player.pk] = ledger.change_bankroll(kind, player.pk, mint_key(app_id), change, **details)
            add_bankroll_event(batch, player, kind, change, balances[player.pk])
        ledger.write(batch)
        batch.flush()
    return balances
