"""The endpoint for what concerns the whole site: its name, logo and links, the notice, and maintenance."""

from datetime import UTC
from typing import Any, cast

from rest_framework.request import Request

from accounts.ledger.api.seasons import show_season
from accounts.models import Policy, Season
from accounts.sign_in.providers import listed_providers
from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, SignedInUnlessPublic, operation
from blackjack_api.core.api.parser import read_json_object
from blackjack_api.core.models import Service
from blackjack_api.core.service_settings import change_service, parse_until
from blackjack_api.values import service as values
from blackjack_api.values.times import format_datetime

_URL = {"type": "string", "maxLength": values.MAX_URL_LENGTH}
_LINK = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": values.MAX_NAME_LENGTH}, "url": _URL},
    "required": ["name", "url"],
}
_NOTICE = {
    "type": "object",
    "properties": {
        "text": {"type": "string", "maxLength": values.MAX_NOTICE_LENGTH},
        "until": {"type": ["string", "null"]},
    },
    "required": ["text"],
}


def _parse_notice(value: object) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        value = read_json_object(value.strip())
    if not isinstance(value, dict) or not {"text"} <= value.keys() <= {"text", "until"}:
        raise ValueError('Give {"text": …} with an optional "until", or null for no notice; in a form, notice.text=….')
    until = None if value.get("until") in (None, "") else parse_until(value["until"], UTC)
    return {"notice": values.parse_notice_text(value["text"]), "notice_until": until}


class ServiceChangesSerializer(fields.InputSerializer):
    name = fields.text("The site's name.", values.MAX_NAME_LENGTH)
    logo = fields.Parsed(values.parse_url, _URL, "The http(s) address of a picture, or null for none.")
    links = fields.list_of(
        "The links on the pages, to http(s) addresses. They replace all earlier ones.",
        fields.Parsed(values.parse_link, _LINK, ""),
        values.MAX_LINKS,
        split=values.link_lines,
    )
    notice = fields.Parsed(_parse_notice, _NOTICE, "What every page and the terminal show, or null for none.")
    maintenance = fields.boolean("Whether all opening bets are refused. Running rounds finish.")
    reason = fields.text("Why. The change is logged with it.", MAX_REASON_LENGTH)
    takes_null = ("logo", "notice")
    example = {"maintenance": False}


class MayChangeService(SignedInUnlessPublic):
    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method == "PATCH" and (credential := cast(Any, request.auth)):
            credential.require("core.change_service")
        return super().has_permission(request, view)


def _info(service: Service, context: RequestContext) -> values.ServiceInfo:
    until, season = service.notice_until, Season.running(context.tenant)
    notice = values.Notice(service.notice, format_datetime(until) if until else None)
    return values.ServiceInfo(
        name=service.name,
        logo=service.logo or None,
        links=[values.SiteLink(**link) for link in service.links],
        notice=notice if service.has_notice else None,
        maintenance=service.maintenance,
        season=show_season(season) if season else None,
        sign_in=listed_providers(context.request),
        open_registration=Policy.current().open_registration,
    )


class ServiceEndpoint(Endpoint):
    permission_classes = (MayChangeService,)

    @operation("get_service", "Read the site's name, notice and state", response=values.ServiceInfo, public=True)
    def get(self, context: RequestContext) -> object:
        """`season` is that of the caller's world. The rest is the same for everyone."""
        return _info(Service.current(), context)

    @operation(
        "change_service",
        "Change the site's name, logo, links, notice or maintenance",
        body=ServiceChangesSerializer,
        response=values.ServiceInfo,
    )
    def patch(self, context: RequestContext) -> object:
        """Needs a staff account with `core.change_service`. What you leave out stays as it is."""
        changes = dict(context.data)
        reason = changes.pop("reason", "")
        if "notice" in changes:
            changes |= changes["notice"] or {"notice": "", "notice_until": None}
        if "logo" in changes:
            changes["logo"] = changes["logo"] or ""
        return _info(change_service(context.user.pk, changes, reason), context)
