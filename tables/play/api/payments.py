"""The base class of bets and moves, for which an app with its own currency pays."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from django.http import HttpResponse
from rest_framework.exceptions import APIException

from accounts.models import App
from accounts.players.services.credentials import own_currency_app_of
from blackjack_api.core import idempotency
from blackjack_api.core.api import fields, problems
from blackjack_api.core.api.endpoints import RequestContext, respond
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.idempotency import KeyedRequest, StoredResponse
from blackjack_api.core.rate_limits import spend_for_app
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import PLAYER_HEADER, parse_external_id
from tables.play.api.access import TableEndpoint
from tables.play.services.changes import Command
from tables.play.services.payments import refuse_for_good, run_paid

# With any other status, the same request may yet succeed, or the caller is not known to be the app.
_FINAL_STATUSES = (400, 403, 404, 409)


class PaySerializer(fields.InputSerializer):
    pay = fields.money_or_zero("For an app with its own currency: what it has taken from the user for this request.")
    is_shared = True


def final_refusal(error: ServiceError) -> StoredResponse:
    problem = msgspec.structs.replace(problems.problem_for(error), final=True)
    return StoredResponse(error.status, msgspec.json.encode(problem, enc_hook=str))


def key_for_any_request(app_id: int, external_id: str, key: str) -> KeyedRequest:
    holder = idempotency.holder_for_user(app_id, external_id)
    return idempotency.keyed_request(holder, key, None)._replace(fingerprint="")


def _as_response(stored: StoredResponse) -> Any:
    if stored.status < 400:
        return respond(stored)
    if not stored.body:  # it has expired, and only the fact of the refusal is kept
        stored = final_refusal(ServiceError("payment_cancelled"))._replace(replayed=True)
    response = respond(stored)
    response["Content-Type"] = problems.CONTENT_TYPE
    return response


class MoveEndpoint(TableEndpoint):
    # Bets and moves write nothing themselves, so they can share a group commit. (A docstring would go into OpenAPI.)
    scheduling = Scheduling(changes_table=True, group_commit=True)
    preconditions = ("round", "turn")  # a client that restarts has a newer view than its first request named

    def play(self, context: RequestContext, table_id: str, command: Command) -> HttpResponse:
        pay, key = context.data.get("pay"), context.request.META.get("HTTP_IDEMPOTENCY_KEY")
        stored = self.change(context, table_id, lambda game: run_paid(game, command, context.credential, pay, key))
        response: HttpResponse = _as_response(stored)
        return response

    def handle_exception(self, exc: Exception) -> Any:
        """Make the refusal of a payment final, at whatever stage the request was refused."""
        error = problems.as_service_error(exc) if PLAYER_HEADER in self.request.headers else None
        try:
            if error and error.status in _FINAL_STATUSES and (keyed := self._payment_key(error)):
                stored = refuse_for_good(keyed, final_refusal(error))
                if stored.status >= 400:
                    return _as_response(stored)
                if (
                    not self.keyed and error.code == "invalid"
                ):  # the request that was played had this key, and was valid
                    raise ServiceError("key_reused")
                if stored.body:
                    return _as_response(stored)
        except Exception as failure:
            return super().handle_exception(failure)
        return super().handle_exception(exc)

    def _payment_key(self, error: ServiceError) -> KeyedRequest | None:
        """Return the key of a refused request that an app paid for. It may not have been authenticated or parsed."""
        headers, body = self.request.headers, None
        with suppress(ServiceError, APIException):
            body = self.request.data
        has_pay = error.reason == "wrong_payment" or (isinstance(body, Mapping) and body.get("pay") is not None)
        if not (has_pay and idempotency.HEADER in headers and (app := self._paying_app())):
            return None
        with suppress(ServiceError, ValueError):  # with a bad key or a bad external id, there is nothing to store under
            user = parse_external_id(headers[PLAYER_HEADER])
            return self.keyed or key_for_any_request(app.pk, user, headers[idempotency.HEADER])
        return None

    def _paying_app(self) -> App | None:
        app = own_currency_app_of(self.request.headers.get("Authorization", "").strip().rpartition(" ")[2])
        if app and not self.keyed:  # it may have been refused before the throttle counted it, and will store a row
            spend_for_app(app.pk, app.requests_per_minute)
        return app
