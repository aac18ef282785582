"""Listing and opening tables."""

import re

from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.idempotency import Answer, once
from blackjack_api.api.paging import PageQuery, SlugKey, TimeKey, page_of, paginate
from blackjack_api.core.action_log import log_action
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.scalars import parse_choice
from tables.api.rule_changes import rules_field, without_nulls
from tables.engine.cards import parse_card
from tables.engine.variants import VARIANTS
from tables.models import LONGEST_NAME, Table
from tables.presenters.table_view import table_summary, table_view
from tables.presenters.types import TableSummary, TableView
from tables.services.opening import DEFAULT_VARIANT, open_table

LONGEST_SCRIPT = 1000


class NewTable(fields.Input):
    name = fields.text("The name on show. The id is made from it.", LONGEST_NAME, required=True)
    variant = fields.Parsed(
        lambda value: parse_choice(value, list(VARIANTS)), {"type": "string", "enum": list(VARIANTS)}, "The game."
    )
    rules = rules_field()
    practice = fields.flag("An unlisted table with free chips, which any player may open.")
    script = fields.list_of(
        "Cards to deal first, in this order. For practice tables.",
        fields.Parsed(parse_card, {"type": "string", "pattern": "^([A2-9TJQK]|10)[SHDC]$"}, ""),
        LONGEST_SCRIPT,
        split=lambda text: re.findall(r"[^\s,]+", text),
    )
    players = fields.list_of(
        "Names for a hot-seat game, in which you move for everyone. For practice tables.",
        fields.text("", 32),
        50,
        split=lambda text: text.split(","),
    )
    dealer = fields.text("Who deals a hot-seat game of Pontoon, from a stake that is never topped up unasked.", 32)
    buy_in = fields.money("Each stake in a hot-seat game; 1000.00 unless given.")
    example = {"name": "Lesson", "practice": True, "rules": {"turn_seconds": 120}}


class TableFilter(PageQuery):
    practice = fields.flag("List your own practice tables instead.")


class Tables(Endpoint):
    @operation("list_tables", "List the tables", query=TableFilter, answer=page_of(TableSummary), public=True)
    def get(self, call: Call) -> object:
        tables = Table.objects.filter(listed=True)
        if call.data.get("practice"):
            if call.user is None:
                raise Refusal("not_authenticated", "Sign in to list your practice tables.")
            tables = Table.objects.filter(owner=call.user, practice=True)
        key = {"created_at": TimeKey, "id": SlugKey}
        return paginate(call, tables, lambda table: table_summary(table), key)

    @operation("open_table", "Open a table", body=NewTable, answer=TableView, status=201)
    def post(self, call: Call) -> Answer:
        """Anyone may open a practice table. Other tables are for staff with the permission to add them."""
        wanted = dict(call.data)
        variant = VARIANTS[wanted.get("variant", DEFAULT_VARIANT)]
        wanted["rules"] = without_nulls(wanted.get("rules", {}), variant, hot_seat=bool(wanted.get("players")))
        if is_practice := wanted.get("practice"):
            wanted |= {"owner": call.user, "listed": False}
        else:
            call.credential.require("tables.add_table", instead='Anyone may open one with "practice": true.')

        def open_it() -> TableView:
            snapshot = open_table(**wanted)
            if not is_practice:
                log_action(call.user.pk, Table, snapshot.state.id, "Opened")
            return table_view(snapshot, call.viewer)

        return once(call.keyed, 201, open_it)
