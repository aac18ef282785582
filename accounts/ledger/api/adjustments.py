"""The endpoint with which staff credit or debit a player's bankroll."""

from typing import Any, cast

from msgspec import UNSET, Struct
from rest_framework.request import Request

from accounts.ledger.services import bankrolls
from accounts.models import Player, parse_username
from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, SignedInUnlessPublic, operation
from blackjack_api.core.api.idempotency import BankrollChange, once
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.scalars import quote


class MayAdjustBankrolls(SignedInUnlessPublic):
    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method == "POST" and (credential := cast(Any, request.auth)):
            credential.require("accounts.adjust_bankroll")
        return super().has_permission(request, view)


class NewAdjustmentSerializer(fields.InputSerializer):
    amount = fields.money("Positive to credit, negative to debit.", required=True, signed=True)
    reason = fields.text("The player sees it in their ledger.", MAX_REASON_LENGTH, required=True)
    example = {"amount": "25.00", "reason": "A prize"}


class Adjustment(Struct):
    """A credit or debit that was made. `bankroll` is what the player has afterwards."""

    username: str
    amount: Money
    reason: str
    bankroll: Money
    display_name: DisplayName = UNSET


def _find_player(username: str) -> Player:
    try:
        return Player.objects.named(parse_username(username)).get()
    except (ValueError, Player.DoesNotExist):
        raise ServiceError("player_not_found", username=quote(username)) from None


class AdjustmentsEndpoint(Endpoint):
    permission_classes = (MayAdjustBankrolls,)

    @operation(
        "adjust_bankroll", "Credit or debit a bankroll", body=NewAdjustmentSerializer, response=Adjustment, status=201
    )
    def post(self, context: RequestContext, username: str) -> object:
        """Needs a staff account with `accounts.adjust_bankroll`. A debit cannot take chips that are in play."""
        player, amount, reason = _find_player(username), context.data["amount"], context.data["reason"]

        def adjustment(balance: int) -> Adjustment:
            return Adjustment(player.username, format_money(amount), reason, format_money(balance), player.shown_name)

        def adjust() -> BankrollChange:
            balance = bankrolls.adjust(actor=context.user, player=player, amount=amount, reason=reason)
            return BankrollChange(player.pk, adjustment(balance))

        return once(context.keyed, 201, adjust, lambda: adjustment(player.bankroll.balance))
