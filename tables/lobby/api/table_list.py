"""Listing tables, and opening one."""

from typing import get_args

from django.db.models import Count, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from accounts.players.services.user_rights import require_right
from blackjack_api.core.action_log import log_action
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.idempotency import once
from blackjack_api.core.api.paging import PageQuerySerializer, SlugKey, TimeKey, page_of, paginate
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.events import TableStatus
from blackjack_api.values.views import TableSummary, TableView
from tables.engine.state import DEALER
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.lobby.services import private
from tables.lobby.services.copies import counted_copies, with_copies_counted
from tables.lobby.services.opening import open_table
from tables.models import MAX_NAME_LENGTH, Member, Seat, Stay, Table
from tables.models.policies import AT_DROP_IN_TABLE, LISTED, MIRRORS_PARENT, OWNER_ONLY, PRACTICE
from tables.play.api.game_fields import cards_field, like_field, rules_field, variant_field, without_nulls
from tables.play.presenters.table_view import table_summary, table_view
from tables.play.store.states import Snapshot

MAX_SCRIPT_LENGTH = 1000


class NewTableSerializer(fields.InputSerializer):
    name = fields.text("The table's name. The id is made from it.", MAX_NAME_LENGTH, required=True)
    variant = variant_field("The game.")
    rules = rules_field()
    practice = fields.boolean("An unlisted table with free chips, which any player may open.")
    private = fields.boolean("A table for friends, played for bankrolls, which any player may open.")
    like = like_field("The listed table whose game a private one follows. Without it: the operator's default table.")
    script = cards_field("Cards to deal first, in this order. For practice tables.", MAX_SCRIPT_LENGTH)
    players = fields.list_of(
        "Names for a hot-seat game, in which you move for everyone. For practice tables.",
        fields.text("", 32),
        50,
        split=lambda text: text.split(","),
    )
    dealer = fields.text("Who deals a hot-seat game of Pontoon, from a stake that is never topped up unasked.", 32)
    buy_in = fields.money("Each stake in a hot-seat game; 1000.00 unless given.")
    example = {"name": "Lesson", "practice": True, "rules": {"turn_seconds": 120}}


class TableFilterSerializer(PageQuerySerializer):
    mine = fields.boolean(
        "List instead those that you own, sit or queue at, or are a member of, practice tables included."
    )
    practice = fields.boolean("List your own practice tables instead.")
    variant = variant_field("Only tables of this game.")
    status = fields.choice("Only tables with this status.", get_args(TableStatus))
    free_seats = fields.boolean("Only open tables with a free seat.")
    copies = fields.boolean("False leaves out the copies of listed tables, and sums them up in each one's `copies`.")


def _lists_own_tables(context: RequestContext) -> bool:
    return bool(context.data.get("mine") or context.data.get("practice"))


def _tables_for(context: RequestContext) -> QuerySet[Table]:
    tables = Table.objects.filter(deleted=False)
    if not _lists_own_tables(context):
        tables = tables.filter(app=context.tenant)
        if context.user and context.tenant:
            tables = tables.filter(Q(group=None) | Q(group__in=context.user.app_groups.values("name")))
        return tables.filter(LISTED).exclude(MIRRORS_PARENT, status="closed")
    if context.user is None:
        raise ServiceError("sign_in_to_list")
    # An expression has no index. Given the plain column, SQLite would go through all of the tenant's tables.
    tables = tables.alias(tenant=Coalesce("app", 0, output_field=IntegerField())).filter(tenant=context.tenant or 0)
    if not context.data.get("mine"):
        return tables.filter(PRACTICE, owner=context.user)
    joined = [each.objects.filter(player=context.user).values("table") for each in (Seat, Member)]
    # A queue has no rows but its stays. At a drop-in table, which has no queue, a stay outlasts the seat.
    staying = Stay.objects.filter(~AT_DROP_IN_TABLE, player=context.user, last_event=None).values("table")
    mine = tables.filter(
        ~OWNER_ONLY, pk__in=Table.objects.filter(owner=context.user).values("pk").union(*joined, staying)
    )
    return mine.filter(PRACTICE) if context.data.get("practice") else mine


def _with_free_seats(tables: QuerySet[Table]) -> QuerySet[Table]:
    seats = Seat.objects.filter(table=OuterRef("pk"), number__gt=DEALER).values("table")
    taken = Coalesce(Subquery(seats.annotate(taken=Count("pk")).values("taken")), 0)
    return tables.alias(room=Cast(KT("state__rules__seats"), IntegerField()) - taken).filter(status="open", room__gt=0)


def _open_private(context: RequestContext) -> Snapshot:
    wanted = {name: value for name, value in context.data.items() if value and name != "private"}
    if unexpected := wanted.keys() - {"name", "like", "rules"}:
        raise combined(ServiceError("private_table_is_fixed", field=name) for name in sorted(unexpected))
    wanted["rules"] = without_nulls(wanted.get("rules", {}), VARIANTS[DEFAULT_VARIANT], hot_seat=False)
    return private.open_private_table(owner=context.user, **wanted)


def _open_with_own_rules(context: RequestContext) -> Snapshot:
    wanted = {name: value for name, value in context.data.items() if name != "private"}
    if wanted.pop("like", None):
        raise ServiceError("like_needs_private", field="like")
    variant = VARIANTS[wanted.get("variant", DEFAULT_VARIANT)]
    wanted["rules"] = without_nulls(wanted.get("rules", {}), variant, hot_seat=bool(wanted.get("players")))
    if wanted.get("practice"):
        return open_table(**wanted, owner=context.user, app_id=context.tenant, listed=False)
    snapshot = open_table(**wanted, app_id=context.tenant)
    if context.user:
        log_action(context.user.pk, Table, snapshot.state.id, "Opened")
    return snapshot


class TableListEndpoint(Endpoint):
    @operation(
        "list_tables", "List the tables", query=TableFilterSerializer, response=page_of(TableSummary), public=True
    )
    def get(self, context: RequestContext) -> object:
        filters = {name: value for name, value in context.data.items() if name in ("variant", "status")}
        tables = _tables_for(context).filter(**filters)
        if context.data.get("free_seats"):
            tables = _with_free_seats(tables)
        sums_up_copies = context.data.get("copies") is False
        if sums_up_copies:
            is_own_list = _lists_own_tables(context)
            # In the lobby, the plain test lets an index pass over the copies.
            tables = with_copies_counted(
                tables.exclude(MIRRORS_PARENT) if is_own_list else tables.filter(original=None)
            )

        def show(table: Table) -> TableSummary:
            summary = table_summary(table, context.viewer)
            if sums_up_copies:
                summary.copies = counted_copies(table)
            return summary

        return paginate(context, tables, show, {"created_at": TimeKey, "id": SlugKey})

    @operation(
        "open_table", "Open a table", body=NewTableSerializer, response=TableView, status=201, callers=("player", "app")
    )
    def post(self, context: RequestContext) -> StoredResponse:
        """Anyone may open a private or a practice table. Listed ones are for staff, and for an app's key alone."""
        needs_owner = context.data.get("private") or context.data.get("practice")
        if needs_owner and context.user is None:
            raise ServiceError("table_needs_owner")
        if context.user and not needs_owner:
            instead = 'Anyone may open one with "private": true or "practice": true.'
            context.credential.require("tables.add_table", instead=instead)
        require_right(context.credential, "open_tables")
        if context.data.get("like"):
            require_right(context.credential, "pick_game")
        open_it = _open_private if context.data.get("private") else _open_with_own_rules
        return once(context.keyed, 201, lambda: table_view(open_it(context), context.viewer))
