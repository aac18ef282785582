"""Money that enters or leaves the game."""

from django.utils import timezone

from accounts.ledger import MINT, Books
from accounts.models import Player
from blackjack_api.core.batch import Batch
from blackjack_api.core.database import write_transaction
from blackjack_api.core.money import format_money
from blackjack_api.core.refusal import Refusal


def mint(*, player: Player, kind: str, amount: int, **details: object) -> int:
    """Add to a bankroll, or take from it with a negative amount. Returns the new balance."""
    with write_transaction():
        books, batch = Books([player.pk], timezone.now()), Batch()
        if (balance := books.opening_balance(player.pk)) + amount < 0:
            raise Refusal("insufficient_funds", f"The bankroll of {player} holds only {format_money(balance)}.")
        balance = books.change_bankroll(kind, player.pk, MINT, amount, **details)
        books.write(batch)
        batch.flush()
    return balance
