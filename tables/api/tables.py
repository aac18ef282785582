"""Listing, opening, watching and changing tables."""

import re
from typing import Any, get_args

from blackjack_api.core import fields
from blackjack_api.core.bodies import read_json_object
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.idempotency import Answer, once
from blackjack_api.core.paging import PageQuery, SlugKey, TimeKey, page_of, paginate
from blackjack_api.core.refusal import Refusal
from blackjack_api.core.scalars import parse_choice
from tables.engine import management
from tables.engine.cards import parse_card
from tables.engine.game import Game
from tables.engine.shapes import TableStatus
from tables.engine.variants import VARIANTS
from tables.models import LONGEST_NAME, Table
from tables.services.changes import change_table, look_at_table
from tables.services.opening import open_table
from tables.shapes import TableSummary, TableView
from tables.store.states import state_of
from tables.view import table_summary, table_view

LONGEST_SCRIPT = 1000


def _parse_rules(value: object) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        return read_json_object(value.strip())
    if not isinstance(value, dict):
        raise ValueError('Give an object of rules, such as {"decks": 2}; in a form, rules.decks=2.')
    return value


def _rules_field() -> fields.Parsed:
    return fields.Parsed(
        _parse_rules, {"allOf": [{"$ref": "#/components/schemas/RuleChanges"}]}, "The rules to change."
    )


class NewTable(fields.Input):
    name = fields.text("The name on show. The id is made from it.", LONGEST_NAME, required=True)
    variant = fields.Parsed(
        lambda value: parse_choice(value, list(VARIANTS)), {"type": "string", "enum": list(VARIANTS)}, "The game."
    )
    rules = _rules_field()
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


class TableChanges(fields.Input):
    name = fields.text("The name on show.", LONGEST_NAME)
    rules = _rules_field()
    status = fields.choice("Pausing or closing lets the running round finish.", get_args(TableStatus))


class TableFilter(PageQuery):
    practice = fields.flag("List your own practice tables instead.")


def require_manager(call: Call, game: Game[Any]) -> None:
    if game.state.owner != call.user.pk:
        call.require_permission("tables.change_table")


class Tables(Endpoint):
    @operation("list_tables", "List the tables", query=TableFilter, answer=page_of(TableSummary), public=True)
    def get(self, call: Call) -> object:
        tables = Table.objects.filter(practice=False)
        if call.data.get("practice"):
            if call.user is None:
                raise Refusal("not_authenticated", "Sign in to list your practice tables.")
            tables = Table.objects.filter(owner=call.user)
        key = {"created_at": TimeKey, "id": SlugKey}
        return paginate(call, tables, lambda table: table_summary(table.variant, state_of(table)), key)

    @operation("open_table", "Open a table", body=NewTable, answer=TableView, status=201)
    def post(self, call: Call) -> Answer:
        """Anyone may open a practice table. Other tables are for staff with the permission to add them."""
        wanted = dict(call.data)
        owner = call.user if wanted.pop("practice", False) else None
        if owner is None:
            call.require_permission("tables.add_table", instead='Anyone may open one with "practice": true.')
        return once(call.receipt, 201, lambda: table_view(open_table(owner=owner, **wanted), call.viewer))


class OneTable(Endpoint):
    @operation("get_table", "Look at a table", answer=TableView, public=True)
    def get(self, call: Call, id: str) -> TableView:
        return table_view(look_at_table(id, call.viewer), call.viewer)

    @operation("change_table", "Change a table's name, rules or status", body=TableChanges, answer=TableView)
    def patch(self, call: Call, id: str) -> Answer:
        """For staff, or a practice table's owner. Once a bet is down, new rules wait in `pending_rules`."""

        def configure(game: Game[Any]) -> None:
            require_manager(call, game)
            management.configure(game, **call.data)

        return change_table(id, configure, caller=call.viewer)
