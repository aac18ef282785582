"""A table's history."""

from django.db.models import QuerySet

from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.paging import PageQuery, WholeKey, page_of, paginate
from blackjack_api.core.refusal import Refusal
from tables.history import RoundView, round_views
from tables.models import Round
from tables.services.changes import look_at_table


def _settled(call: Call, table_id: str) -> QuerySet[Round]:
    look_at_table(table_id, call.viewer)
    return Round.objects.filter(table=table_id, settled_at__isnull=False)


class Rounds(Endpoint):
    @operation("list_rounds", "List a table's settled rounds", query=PageQuery, answer=page_of(RoundView), public=True)
    def get(self, call: Call, id: str) -> object:
        page = paginate(call, _settled(call, id), lambda row: row, {"number": WholeKey})
        return page | {"results": round_views(page["results"], call.viewer)}


class OneRound(Endpoint):
    @operation("get_round", "Read a settled round, move by move", answer=RoundView, public=True)
    def get(self, call: Call, id: str, number: int) -> RoundView:
        if found := list(_settled(call, id).filter(number=number)):
            return round_views(found, call.viewer)[0]
        raise Refusal("not_found", f"This table has no settled round {number}.")
