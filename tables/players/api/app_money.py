"""The endpoints with which an app changes its users' bankrolls: adjustments and transfers."""

from typing import Any

import msgspec
from msgspec import Struct

from accounts.integrations.api.endpoints import app_operation
from accounts.integrations.services.transfers import transfer
from accounts.integrations.services.users import player_of
from accounts.ledger.api.adjustments import Adjustment, NewAdjustmentSerializer
from accounts.ledger.services import bankrolls
from accounts.models import Player
from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext
from blackjack_api.core.api.idempotency import BankrollChange, once
from blackjack_api.values.errors import InvalidValue, ServiceError
from blackjack_api.values.ids import MAX_EXTERNAL_ID_LENGTH, parse_external_id
from blackjack_api.values.money import Money, format_money
from tables.players.api.app_users import UserEndpoint


def _user_of_repeat(context: RequestContext, external_id: str) -> Player:
    """Find a user for a repeated request whose stored response has expired."""
    if player := Player.objects.filter(app=context.tenant, external_id=external_id).first():
        return player
    raise ServiceError("user_deleted_since_key")


class AppAdjustmentWishSerializer(NewAdjustmentSerializer):
    amount = fields.money("Positive to credit, negative to debit.", signed=True)
    to = fields.money_or_zero("In place of `amount`: what the bankroll is to hold. Chips in play come on top.")


class AppAdjustment(Adjustment, kw_only=True):
    """A credit or debit of an app's user. `bankroll` is what the player has afterwards."""

    external_id: str


class AppAdjustmentsEndpoint(UserEndpoint):
    @app_operation(
        "adjust_app_player",
        "Credit or debit a user",
        body=AppAdjustmentWishSerializer,
        response=AppAdjustment,
        status=201,
    )
    def post(self, context: RequestContext, external_id: str) -> object:
        """A debit cannot take chips that are in play. With `to`, the response's `amount` is the change, maybe 0.00."""
        data, reason = context.data, context.data["reason"]
        if ("amount" in data) == ("to" in data):
            raise ServiceError("amount_or_to" if "to" in data else "field_required", field="amount")

        def result(player: Player, amount: int, balance: int) -> AppAdjustment:
            names = {"display_name": player.shown_name, "external_id": external_id}
            return AppAdjustment(player.username, format_money(amount), reason, format_money(balance), **names)

        def adjust() -> BankrollChange:
            # The player is created in this transaction, so that rolling back a repeated request undoes that too.
            player = player_of(context.credential.app_id, external_id)[0]
            if "to" in data:
                amount, balance = bankrolls.set_to(player, data["to"], reason), data["to"]
            else:
                amount = data["amount"]
                balance = bankrolls.adjust(actor=None, player=player, amount=amount, reason=reason)
            return BankrollChange(player.pk, result(player, amount, balance))

        def current_result() -> AppAdjustment:
            player = _user_of_repeat(context, external_id)
            return result(player, data.get("amount", 0), player.bankroll.balance)

        return once(context.keyed, 201, adjust, current_result)


def _parse_user(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):  # many apps number their users
        raise InvalidValue("not_a_string")
    return parse_external_id(str(value))


def _user_field(help_text: str) -> fields.Parsed:
    schema = {"type": "string", "minLength": 1, "maxLength": MAX_EXTERNAL_ID_LENGTH}
    return fields.Parsed(_parse_user, schema, help_text, required=True)


class TransferWishSerializer(fields.InputSerializer):
    to = _user_field("The external id of the user who is paid.")
    amount = fields.money("How much to move.", required=True)
    reason = fields.text("Both users see it in their ledgers.", MAX_REASON_LENGTH, required=True)
    example = {"from": "4711", "to": "4712", "amount": "25.00", "reason": "A gift"}

    def get_fields(self) -> dict[str, Any]:
        # `from` is a keyword, so it cannot be declared above.
        return {"from": _user_field("The external id of the user who pays.")} | super().get_fields()


class AppTransfer(Struct, rename={"sender": "from", "receiver": "to"}):
    """A transfer that was made, with what each user's bankroll held afterwards."""

    sender: str
    receiver: str
    amount: Money
    reason: str
    from_bankroll: Money
    to_bankroll: Money


class AppTransfersEndpoint(Endpoint):
    @app_operation(
        "transfer", "Move chips between two users", body=TransferWishSerializer, response=AppTransfer, status=201
    )
    def post(self, context: RequestContext) -> object:
        """It cannot take chips that are in play. A new external id makes the player, unless the transfer is refused."""
        sender, receiver, amount, reason = (context.data[name] for name in ("from", "to", "amount", "reason"))

        def after(*balances: int) -> dict[str, str]:
            return dict(zip(("from_bankroll", "to_bankroll"), map(format_money, balances), strict=True))

        def move() -> BankrollChange:
            balances = transfer(context.credential.app_id, sender, receiver, amount, reason)
            return BankrollChange(next(iter(balances)), after(*balances.values()))

        def current_result() -> dict[str, str]:
            return after(*(_user_of_repeat(context, each).bankroll.balance for each in (sender, receiver)))

        # Only the balances are stored, so deleting either user leaves nothing to erase. A repeat brings the rest.
        stored = once(context.keyed, 201, move, current_result)
        result = AppTransfer(sender, receiver, format_money(amount), reason, **msgspec.json.decode(stored.body))
        return stored._replace(body=msgspec.json.encode(result))
