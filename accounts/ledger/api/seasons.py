"""The endpoint that lists the seasons of the caller's tenant, and starts a new one."""

from typing import Any, cast

from rest_framework.request import Request

from accounts import models
from accounts.ledger.services.seasons import start_season
from blackjack_api.core.api import fields, paging
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, SignedInUnlessPublic, operation
from blackjack_api.core.api.idempotency import BankrollChange, once
from blackjack_api.values.money import format_optional
from blackjack_api.values.seasons import Season
from blackjack_api.values.times import format_datetime


class MayStartSeasons(SignedInUnlessPublic):
    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method == "POST" and (credential := cast(Any, request.auth)) and credential.player:
            credential.require("accounts.add_season", instead="An app's key alone may do it too.")
        return super().has_permission(request, view)


class NewSeasonSerializer(fields.InputSerializer):
    name = fields.text("Players see it on the leaderboard.", models.MAX_SEASON_NAME_LENGTH, required=True)
    bankroll = fields.money_or_zero("What every bankroll becomes. Without it: the starting bankroll.")
    example = {"name": "Spring"}


def show_season(season: models.Season) -> Season:
    started, ended, applied = season.started_at, season.ended_at, season.applied_at
    later = (format_datetime(moment) if moment else None for moment in (ended, applied))
    return Season(season.pk, season.name, format_optional(season.bankroll), format_datetime(started), *later)


class SeasonsEndpoint(Endpoint):
    permission_classes = (MayStartSeasons,)

    @operation(
        "list_seasons",
        "List the seasons",
        query=paging.PageQuerySerializer,
        response=paging.page_of(Season),
        public=True,
    )
    def get(self, context: RequestContext) -> object:
        """The running one comes first. An app has seasons of its own."""
        return paging.paginate(context, models.Season.objects.filter(app=context.tenant).defer("waiting"), show_season)

    @operation(
        "start_season",
        "End the running season and start one",
        body=NewSeasonSerializer,
        response=Season,
        status=201,
        callers=("player", "app"),
    )
    def post(self, context: RequestContext) -> object:
        """For the public, it needs a staff account with `accounts.add_season`. An app's key starts the app's own.

        Seats are freed as their rounds end, and each bankroll then becomes the amount. That goes on after the response.
        """
        app = models.App.objects.get(pk=context.tenant) if context.tenant else None

        def start() -> BankrollChange:
            return BankrollChange(None, show_season(start_season(app, **context.data, actor=context.user)))

        def as_of_now() -> Season:
            named = models.Season.objects.filter(app=app, name=context.data["name"])
            return show_season(named.latest("pk"))

        return once(context.keyed, 201, start, as_of_now)
