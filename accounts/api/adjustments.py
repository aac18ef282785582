"""Credits and debits by staff."""

from msgspec import Struct

from accounts.models import Player
from accounts.permissions import MayAdjustBankrolls
from accounts.services import bankrolls
from accounts.services.players import parse_username
from blackjack_api.api import fields, idempotency
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.core.action_log import LONGEST_REASON
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.scalars import quote


class NewAdjustment(fields.Input):
    amount = fields.money("Positive to credit, negative to debit.", required=True, signed=True)
    reason = fields.text("The player sees it in their ledger.", LONGEST_REASON, required=True)
    example = {"amount": "25.00", "reason": "A prize"}


class Adjustment(Struct):
    """`bankroll` is what the player has afterwards."""

    username: str
    amount: Money
    reason: str
    bankroll: Money


def _find_player(username: str) -> Player:
    try:
        return Player.objects.named(parse_username(username)).get()
    except (ValueError, Player.DoesNotExist):
        raise Refusal("not_found", f"There is no player named {quote(username)}.") from None


class Adjustments(Endpoint):
    permission_classes = (MayAdjustBankrolls,)

    @operation("adjust_bankroll", "Credit or debit a bankroll", body=NewAdjustment, answer=Adjustment, status=201)
    def post(self, call: Call, username: str) -> object:
        """For staff with the permission `accounts.adjust_bankroll`. A debit cannot take chips that are in play."""
        player, amount, reason = _find_player(username), call.data["amount"], call.data["reason"]

        def adjust() -> Adjustment:
            balance = bankrolls.adjust(actor=call.user, player=player, amount=amount, reason=reason)
            return Adjustment(player.username, format_money(amount), reason, format_money(balance))

        return idempotency.once(call.keyed, 201, adjust)
