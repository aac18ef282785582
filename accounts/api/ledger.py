"""A player's own ledger."""

from typing import Annotated

from msgspec import Meta, Struct

from accounts.api.statements import Statement, StatementQuery, download_operation, read_filters
from accounts.ledger import bankroll_change
from accounts.models import Transfer
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.paging import page_of
from blackjack_api.api.schema import reference
from blackjack_api.values.money import Money, format_money
from blackjack_api.values.times import Timestamp, format_datetime

LEDGER_KINDS = ("grant", "refill", "adjustment", "buy_in", "top_up", "cash_out")


class LedgerLine(Struct):
    """A change of the bankroll, signed, and the `balance` after it."""

    id: int
    at: Timestamp
    kind: Annotated[str, Meta(extra_json_schema=reference("LedgerKind"))]
    amount: Money
    balance: Money
    table: str | None
    reason: str


def ledger_line(transfer: Transfer) -> LedgerLine:
    amounts = format_money(bankroll_change(transfer)), format_money(transfer.balance or 0)
    return LedgerLine(
        transfer.pk, format_datetime(transfer.at), transfer.kind, *amounts, transfer.table, transfer.reason
    )


def _ledger_of(call: Call) -> Statement:
    filters = read_filters(call.data, "at")
    rows = Transfer.objects.filter(player=call.user, **filters)
    # Ids give the exact order of the balances. A filtered list goes by time instead, as its indexes do.
    return Statement(rows, ledger_line, LedgerLine, "ledger.csv", time_field="at" if filters else None)


class Ledger(Endpoint):
    @operation("list_ledger", "List the changes of your bankroll", query=StatementQuery, answer=page_of(LedgerLine))
    def get(self, call: Call) -> object:
        return _ledger_of(call).page(call)


class LedgerDownload(Endpoint):
    @download_operation("download_ledger", "Download the changes of your bankroll as CSV")
    def get(self, call: Call) -> object:
        return _ledger_of(call).download(call)
