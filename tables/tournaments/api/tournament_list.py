"""Listing tournaments, and opening one."""

from datetime import UTC
from functools import partial
from typing import Any, get_args

from django.db.models import Q, QuerySet

from accounts.ledger.api.statements import moment_field
from accounts.players.services.user_rights import require_right
from blackjack_api.core.action_log import log_action
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.idempotency import once
from blackjack_api.core.api.paging import PageQuerySerializer, SlugKey, TimeKey, page_of, paginate_in_chunks
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values import dates
from blackjack_api.values.errors import ServiceError, invalid_field
from blackjack_api.values.events import TournamentFormat
from blackjack_api.values.tournaments import Repeat, TournamentStatus, TournamentView
from tables.models import MAX_NAME_LENGTH, UNSETTLED, Tournament
from tables.play.api.game_fields import like_field
from tables.tournaments.api.access import is_operator
from tables.tournaments.api.views import tournament_view, tournament_views
from tables.tournaments.permissions import ADD
from tables.tournaments.services import terms
from tables.tournaments.services.opening import describe_opening, open_tournament


class NewTournamentSerializer(fields.InputSerializer):
    name = fields.text("The tournament's name.", MAX_NAME_LENGTH, required=True)
    format = fields.choice("Without it: a knockout.", get_args(TournamentFormat))
    private = fields.boolean("Only for those with its invite. Any player may open such a one.")
    like = like_field("The listed table whose game is played. Without it: the operator's default table.")
    entry_fee = fields.money_or_zero("What each entrant pays into the pool.")
    added = fields.money_or_zero("What the house adds to the pool. For staff and apps.")
    prizes = fields.Parsed(
        terms.parse_prizes,
        {"type": "array", "items": {"type": "integer", "minimum": 0, "maximum": 100}, "maxItems": terms.MAX_PRIZES},
        "Whole percentages of the pool by rank, which add up to 100. Without it: all to the winner.",
    )
    chips = fields.money("Each player's stack; 1000.00 unless given.")
    min_bet = fields.money("The smallest bet; 10.00 unless given.")
    max_bet = fields.money("The largest bet; 500.00 unless given.")
    hands = fields.integer("The hands in a stage or a race; 20 unless given.", 1, terms.MAX_HANDS)
    seats = fields.integer("In a knockout: the seats at a table; 7 unless given.", 2, terms.MAX_SEATS)
    advance = fields.integer("In a knockout: how many go on from a table; 2 unless given.", 1, terms.MAX_SEATS // 2)
    turn_seconds = fields.integer("In a knockout: for each bet and move; 20 unless given.", 1, terms.MAX_TURN_SECONDS)
    players = fields.integer("It starts when so many have entered.", 2, terms.MAX_ENTRANTS)
    starts_at = moment_field("It starts at this time.")
    ends_at = moment_field("A race ends at this time. A date alone means the end of that day.")
    repeat = fields.choice("Open the next one at each start. For staff and apps.", get_args(Repeat))
    tz = fields.Parsed(
        dates.parse_zone, {"type": "string"}, "The time zone for repeats, and for times without an offset; or UTC."
    )
    example = {"name": "Friday night", "private": True, "players": 4}


class TournamentFilterSerializer(PageQuerySerializer):
    status = fields.choice("Only those with this status.", (*get_args(TournamentStatus), "unfinished"))
    mine = fields.boolean("Only those that you host or have entered.")


def _tournaments_for(context: RequestContext) -> QuerySet[Tournament]:
    tournaments = Tournament.objects.filter(app=context.tenant)
    if status := context.data.get("status"):
        tournaments = tournaments.filter(UNSETTLED) if status in ("open", "running", "unfinished") else tournaments
        tournaments = tournaments.filter(status__in=("open", "running") if status == "unfinished" else [status])
    if context.user is None:
        if context.data.get("mine"):
            raise ServiceError("sign_in_to_list")
        return tournaments if context.credential else tournaments.filter(invite="")
    hosted, entered = context.user.hosted_tournaments.values("pk"), context.user.tournament_entries.values("tournament")
    own = Q(pk__in=hosted.union(entered))
    return tournaments.filter(own if context.data.get("mine") else own | Q(invite=""))


def _terms_from(given: dict[str, Any]) -> terms.Terms:
    wanted = dict(given)
    wanted["by_invite"] = wanted.pop("private", False)
    for name, parse in (("starts_at", terms.parse_start), ("ends_at", terms.parse_end)):
        try:
            if name in given:
                wanted[name] = parse(given[name], given.get("tz", UTC))
        except ValueError as error:
            raise invalid_field(name, error) from None
    return terms.Terms(**wanted)


class TournamentListEndpoint(Endpoint):
    @operation(
        "list_tournaments",
        "List the tournaments",
        query=TournamentFilterSerializer,
        response=page_of(TournamentView),
        public=True,
    )
    def get(self, context: RequestContext) -> object:
        """The newest come first. A private one is listed only for its host, its entrants and its app."""
        key = {"created_at": TimeKey, "id": SlugKey}
        return paginate_in_chunks(context, _tournaments_for(context), partial(tournament_views, context), key)

    @operation(
        "open_tournament",
        "Open a tournament",
        body=NewTournamentSerializer,
        response=TournamentView,
        status=201,
        callers=("player", "app"),
    )
    def post(self, context: RequestContext) -> StoredResponse:
        """Anyone may open a private one. Others are for staff, and an app's key alone. Opening is not entering."""
        wanted = _terms_from(context.data)
        if by_player := not is_operator(context.credential, context.tenant, ADD):
            if not wanted.by_invite or wanted.added or wanted.repeat:
                instead = 'Anyone may open one with "private": true, and without `added` and `repeat`.'
                context.credential.require(ADD, instead=instead)
            require_right(context.credential, "open_tables")
            if wanted.like:
                require_right(context.credential, "pick_game")

        def open_it() -> TournamentView:
            tournament = open_tournament(wanted, context.user, context.tenant, by_player=by_player)
            if context.user and not by_player:
                log_action(context.user.pk, Tournament, tournament.pk, describe_opening(tournament))
            return tournament_view(context, tournament)

        return once(context.keyed, 201, open_it)
