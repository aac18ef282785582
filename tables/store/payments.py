"""Posts the money that a change moved to the ledger."""

from typing import Any

from accounts.ledger import Books, chips_key, house_key
from accounts.models import Transfer
from tables.engine.game import Game


def payment_reference(table_id: str, round_number: int, seat: int, kind: str, index: int) -> str:
    return f"{table_id}/{round_number}/{seat}/{kind}/{index}"


def post(game: Game[Any], books: Books) -> None:
    table_id = game.state.id
    for payment in game.payments:
        reference = payment_reference(table_id, payment.round, payment.seat, payment.kind, payment.index)
        kind, reference = (
            (Transfer.Kind.VOID.value, f"{reference}/void") if payment.reversal else (payment.kind, reference)
        )
        dealer = house_key(table_id) if payment.dealer is None else chips_key(table_id, payment.dealer)
        books.move(kind, dealer, chips_key(table_id, payment.player), payment.amount, reference)
    for exchange in game.exchanges:
        books.change_bankroll(exchange.kind, exchange.player, chips_key(table_id, exchange.player), -exchange.amount)
