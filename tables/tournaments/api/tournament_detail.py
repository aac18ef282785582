"""Endpoints that read one tournament, enter it, and run it."""

from collections.abc import Callable
from functools import partial

from msgspec import UNSET

from blackjack_api.core.action_log import MAX_REASON_LENGTH, log_action
from blackjack_api.core.api import fields, paging
from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.core.api.idempotency import BankrollChange, once
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.money import format_money, format_optional
from blackjack_api.values.tournaments import StandingView, TournamentView
from tables.models import Tournament
from tables.play.api.access import INVITE_SCHEMA, parse_invite
from tables.play.services.season_change import bring_into_season
from tables.tournaments.api.access import PARAMETERS, TournamentEndpoint, is_host, is_operator
from tables.tournaments.api.views import tournament_view
from tables.tournaments.services import ending, entries
from tables.tournaments.services.progress import take_step
from tables.tournaments.services.standings import Cursor, read_standings

_operation = partial(operation, headers=PARAMETERS)


class EntrySerializer(fields.InputSerializer):
    invite = fields.Parsed(parse_invite, INVITE_SCHEMA, "For a private tournament.")


class TournamentReasonSerializer(fields.InputSerializer):
    reason = fields.text("Why. What staff do is logged with it.", MAX_REASON_LENGTH)


def _log_for_staff(context: RequestContext, tournament: Tournament, what: str) -> None:
    if context.user and not is_host(context, tournament):
        log_action(context.user.pk, Tournament, tournament.pk, what, context.data.get("reason", ""))


class TournamentDetailEndpoint(TournamentEndpoint):
    @_operation("get_tournament", "Look at a tournament", response=TournamentView, public=True)
    def get(self, context: RequestContext, id: str) -> TournamentView:
        return tournament_view(context, self.find(context, id))

    @_operation(
        "cancel_tournament",
        "Cancel a tournament",
        query=TournamentReasonSerializer,
        body=TournamentReasonSerializer,
        response=None,
        status=204,
        callers=("player", "app"),
    )
    def delete(self, context: RequestContext, id: str) -> None:
        """All fees go back, and its series ends. For its host until the start, and its app or staff until the end."""
        found = self.find_to_run(context, id)
        with write_transaction():
            ending.cancel(id, by=context.viewer, may_interrupt=is_operator(context.credential, found.app_id))
            if found.status != "cancelled":
                _log_for_staff(context, found, "Cancelled")
            take_step(id)  # so that the fees of a small one are back by the time of the response


class StandingsEndpoint(TournamentEndpoint):
    @_operation(
        "list_standings",
        "List a tournament's entrants, the best first",
        query=paging.PageQuerySerializer,
        response=paging.page_of(StandingView),
        public=True,
    )
    def get(self, context: RequestContext, id: str) -> object:
        """They change after each hand. Rank goes by the stage reached, then chips, then a knockout's hands lasted."""
        tournament, limit = self.find(context, id), context.data.get("limit", paging.DEFAULT_PAGE_SIZE)
        given = context.data.get("cursor")
        after = Cursor(*paging.read_cursor(given, [paging.IntegerKey] * len(Cursor._fields))) if given else None
        rows = list(read_standings(tournament.pk, after, limit + 1))
        for_app = context.credential and context.user is None
        results = [
            StandingView(
                rank=cursor.rank,
                player=entrant.player.username,
                display_name=entrant.player.shown_name,
                chips=format_money(entrant.chips),
                prize=format_optional(entrant.prize),
                stage=entrant.stage,
                hands=entrant.hands,
                status=entrant.status,  # type: ignore[arg-type]
                table=entrant.table_id,
                external_id=entrant.player.external_id if for_app else UNSET,
            )
            for entrant, cursor in rows[:limit]
        ]
        return {"results": results, "next": paging.next_url(context, rows[limit - 1][1]) if rows[limit:] else None}


class _EntryEndpoint(TournamentEndpoint):
    def change_entry(
        self, context: RequestContext, id: str, change: Callable[[Tournament], Tournament]
    ) -> StoredResponse:
        def run() -> object:
            # Looked up in here, so that the repeat of a withdrawal is answered although it has lost access.
            view = tournament_view(context, tournament := change(self.find(context, id)))
            return BankrollChange(None, view) if tournament.entry_fee else view

        return once(context.keyed, 200, run, lambda: tournament_view(context, self.find(context, id)))


class EnterEndpoint(_EntryEndpoint):
    @_operation("enter_tournament", "Enter a tournament", body=EntrySerializer, response=TournamentView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """The fee is taken from your bankroll. A knockout can be entered until it starts, and a race until it ends."""
        bring_into_season(context.user)
        return self.change_entry(context, id, lambda found: entries.enter(found, context.user))


class WithdrawEndpoint(_EntryEndpoint):
    @_operation("withdraw_from_tournament", "Withdraw before the start", response=TournamentView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """Your fee comes back. After the start you can only leave your table, with a stack of 0."""
        return self.change_entry(context, id, lambda found: entries.withdraw(found.pk, context.user.pk))


class StartEndpoint(TournamentEndpoint):
    @_operation(
        "start_tournament",
        "Start a tournament now",
        body=TournamentReasonSerializer,
        response=TournamentView,
        callers=("player", "app"),
    )
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """For its host, its app, or staff. A knockout with fewer than two entrants is cancelled instead."""

        def start() -> TournamentView:
            tournament = entries.start(self.find_to_run(context, id).pk)
            _log_for_staff(context, tournament, "Started")
            return tournament_view(context, tournament)

        return once(context.keyed, 200, start)
