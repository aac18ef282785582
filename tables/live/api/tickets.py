"""Stream tickets, with which an `EventSource` on another origin, which can send no header, reads as a caller."""

from typing import Annotated, Any
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from msgspec import Meta, Struct
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.players.services.tickets import issue_ticket, read_ticket
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.rate_limits import client_address, spend
from blackjack_api.values.errors import ServiceError
from tables.play.api.access import INVITE_SCHEMA, TableEndpoint, parse_invite


class TicketAuthentication(BaseAuthentication):
    """Accepts `?ticket=` at the table that it was made for, and leaves the ticket on the view."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        if (text := request.query_params.get("ticket")) is None:
            return None
        view = request.parser_context["view"]
        try:
            view.ticket, credential = read_ticket(text)
            if view.ticket.purpose != _purpose(view.kwargs["id"]):
                raise ServiceError("ticket_unknown")
        except ServiceError:
            spend("requests", client_address(request._request))  # the throttle does not see this request
            raise
        return credential.player or AnonymousUser(), credential

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _purpose(table_id: str) -> str:
    return f"stream {table_id}"


class TicketRequestSerializer(fields.InputSerializer):
    invite = fields.Parsed(parse_invite, INVITE_SCHEMA, "To watch a private table without joining.")


class StreamTicket(Struct):
    url: Annotated[
        str, Meta(description="The table's stream, with a `ticket`. You may add `&views=true` or `&after=`.")
    ]


class StreamTicketEndpoint(TableEndpoint):
    scheduling = Scheduling(read_only=True)

    @operation(
        "create_stream_ticket",
        "Get an address at which an EventSource can follow a table as you",
        body=TicketRequestSerializer,
        response=StreamTicket,
        callers=("player", "app"),
        repeatable=False,
    )
    def post(self, context: RequestContext, id: str) -> StreamTicket:
        """The address can be opened any number of times, and reads this stream only. It shows your hidden cards.

        It ends after a day, with the token, key or session that asked for it, or with your access to the table.
        """
        self.invite = context.data.get("invite") or self.invite
        self.read_snapshot(context, id)
        query = urlencode({"ticket": issue_ticket(context.credential, _purpose(id), self.invite)})
        return StreamTicket(context.request.build_absolute_uri(f"{reverse('stream', args=[id])}?{query}"))
