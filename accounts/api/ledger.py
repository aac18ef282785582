"""A player's own ledger."""

from msgspec import Struct

from accounts.api.statements import CSV_ANSWER, StatementQuery, read_filters, statement
from accounts.ledger import bankroll_change
from accounts.models import Transfer
from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.money import Money, format_money
from blackjack_api.core.paging import page_of
from blackjack_api.core.times import Timestamp, format_datetime


class LedgerLine(Struct):
    """A change of the bankroll: a `grant`, `refill`, `adjustment`, `buy_in`, `top_up` or `cash_out`."""

    id: int
    at: Timestamp
    kind: str
    amount: Money
    balance: Money
    table: str | None
    reason: str


def ledger_line(transfer: Transfer) -> LedgerLine:
    amounts = format_money(bankroll_change(transfer)), format_money(transfer.balance or 0)
    return LedgerLine(
        transfer.pk, format_datetime(transfer.at), transfer.kind, *amounts, transfer.table, transfer.reason
    )


class Ledger(Endpoint):
    @operation(
        "list_ledger",
        "List the changes of your bankroll",
        query=StatementQuery,
        answer=page_of(LedgerLine),
        other_answers=CSV_ANSWER,
    )
    def get(self, call: Call) -> object:
        filters = read_filters(call.data, "at")
        rows = Transfer.objects.filter(player=call.user, **filters)
        # Ids give the exact order of the balances. A filtered list goes by time instead, as its indexes do.
        time_field = "at" if filters else None
        return statement(call, rows, ledger_line, shape=LedgerLine, filename="ledger.csv", time_field=time_field)
