"""The endpoint that lists a player's ledger. It adds the tables' names, which `accounts` does not know."""

from collections.abc import Iterator

from msgspec import UNSET

from accounts.ledger.api.statements import LedgerLine, StatementQuerySerializer, ledger_line, ledger_of
from accounts.models import Transfer
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import page_of
from tables.stats.services.played_tables import played_tables


class LedgerEndpoint(Endpoint):
    @operation(
        "list_ledger", "List the changes of your bankroll", query=StatementQuerySerializer, response=page_of(LedgerLine)
    )
    def get(self, context: RequestContext) -> object:
        def with_tables(transfers: list[Transfer]) -> Iterator[LedgerLine]:
            tables = played_tables(context.user, (transfer.table for transfer in transfers))
            for line in map(ledger_line, transfers):
                line.table_name, line.from_bankroll, tournament = tables[line.table]
                line.tournament = tournament or UNSET
                yield line

        return ledger_of(context).page(context, with_tables)
