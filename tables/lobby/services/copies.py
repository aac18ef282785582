"""Counts the copies of listed tables and their players, at a cost that does not grow with the copies."""

from django.db.models import IntegerField, OuterRef, QuerySet, Subquery

from blackjack_api.values.views import Copies
from tables.engine.state import DEALER
from tables.models import Seat, Table
from tables.models.policies import MIRRORS_PARENT

MAX_COUNTED = 20


class _RowCount(Subquery):
    """The number of rows of a subquery. Unlike `Count`, it can count a slice."""

    template = "(SELECT count(*) FROM (%(subquery)s) counted)"
    output_field = IntegerField()


def _copies_of(parent: OuterRef) -> QuerySet[Table]:
    # The statuses are named, so that the index passes over closed copies.
    return Table.objects.filter(MIRRORS_PARENT, original=parent, status__in=["open", "paused"])


def with_copies_counted(tables: QuerySet[Table]) -> QuerySet[Table]:
    """Annotate tables with what `counted_copies` reads."""
    counted = _copies_of(OuterRef(OuterRef("pk"))).values("pk")[:MAX_COUNTED]
    return tables.annotate(
        copy_count=_RowCount(_copies_of(OuterRef("pk")).values("pk")[: MAX_COUNTED + 1]),
        seated_at_copies=_RowCount(Seat.objects.filter(table__in=counted, number__gt=DEALER).values("number")),
    )


def counted_copies(table: Table) -> Copies:
    count, seated = vars(table)["copy_count"], vars(table)["seated_at_copies"]
    return Copies(min(count, MAX_COUNTED), seated, more=count > MAX_COUNTED)
