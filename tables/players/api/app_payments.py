"""The endpoint with which an app that has its own currency settles a request whose response it never got."""

from msgspec import Struct

from accounts.integrations.api.endpoints import app_operation
from accounts.models import App
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext
from blackjack_api.core.idempotency import MAX_KEY_LENGTH
from blackjack_api.values.errors import ServiceError
from tables.play.api.payments import final_refusal, key_for_any_request
from tables.play.services.payments import refuse_for_good
from tables.players.api.app_users import UserEndpoint


class CancelPaymentSerializer(fields.InputSerializer):
    key = fields.text("The Idempotency-Key of the request that carried `pay`.", MAX_KEY_LENGTH, required=True)
    example = {"key": "message-1041"}


class PaymentOutcome(Struct):
    """If `accepted`, the request was played and a `payout` event follows or has come. Otherwise give the money back."""

    accepted: bool


class CancelPaymentEndpoint(UserEndpoint):
    @app_operation(
        "cancel_payment",
        "Cancel a paid request, unless it was played",
        body=CancelPaymentSerializer,
        response=PaymentOutcome,
        repeatable=False,
    )
    def post(self, context: RequestContext, external_id: str) -> PaymentOutcome:
        """Use it after a crash, in place of sending the request again. The outcome for a key never changes."""
        app_id = context.credential.app_id
        if not App.objects.filter(pk=app_id, currency=App.Currency.OWN).exists():
            raise ServiceError("pay_not_taken", field="key")
        keyed = key_for_any_request(app_id, external_id, context.data["key"])
        return PaymentOutcome(refuse_for_good(keyed, final_refusal(ServiceError("payment_cancelled"))).status < 400)
