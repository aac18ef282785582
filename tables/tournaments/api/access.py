"""Who may see a tournament and who may run it, and the base class of every endpoint under its id."""

import hmac
from typing import Any

from drf_spectacular.utils import OpenApiParameter

from blackjack_api.core.api.endpoints import Endpoint, RequestContext
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.ids import TABLE_ID
from tables.models import Tournament
from tables.play.api.access import INVITE_SCHEMA, TableId, parse_invite
from tables.play.store.entrants import takes_part
from tables.tournaments.permissions import CHANGE, VIEW

PARAMETERS = (
    OpenApiParameter("id", str, OpenApiParameter.PATH, description="The tournament's id."),
    OpenApiParameter("invite", INVITE_SCHEMA, description="Shows a private one to a caller who has not entered."),
)


class TournamentId(TableId):
    regex = TABLE_ID


def is_operator(credential: Any, app_id: int | None, permission: str = CHANGE) -> bool:
    """Return whether the caller is this tenant's app, or staff with the permission."""
    return credential is not None and bool(credential.manages_tenant(app_id) or credential.can(permission))


def is_host(context: RequestContext, tournament: Tournament) -> bool:
    """Return whether the caller runs it as its host. Staff run theirs by their permission, which they may lose."""
    return tournament.by_player and tournament.host_id == context.viewer


def _may_see(context: RequestContext, tournament: Tournament, invite: str) -> bool:
    if tournament.app_id == context.tenant:
        if not tournament.invite or hmac.compare_digest(invite.encode(errors="replace"), tournament.invite.encode()):
            return True
        if context.viewer and takes_part(tournament.pk, context.viewer):
            return True
    return any(is_operator(context.credential, tournament.app_id, permission) for permission in (VIEW, CHANGE))


class TournamentEndpoint(Endpoint):
    invite = ""

    def take_shared_parameters(self, path: dict[str, Any], query: dict[str, Any]) -> None:
        try:
            self.invite = parse_invite(query.pop("invite", ""))
        except ValueError as error:
            raise invalid_field("invite", error) from None

    def find(self, context: RequestContext, tournament_id: str) -> Tournament:
        """Return a tournament that the caller may see. For any other, the error says that it does not exist."""
        tournament = Tournament.objects.filter(pk=tournament_id).first()
        if tournament and _may_see(context, tournament, context.data.get("invite") or self.invite):
            return tournament
        raise ServiceError("tournament_not_found", tournament=tournament_id)

    def find_to_run(self, context: RequestContext, tournament_id: str) -> Tournament:
        tournament = self.find(context, tournament_id)
        if is_host(context, tournament) or is_operator(context.credential, tournament.app_id):
            return tournament
        raise ServiceError("not_the_host")
