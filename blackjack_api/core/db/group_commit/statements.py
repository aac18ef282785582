"""The SQL that reads, or conditionally writes, for all requests of a group in one Postgres statement."""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db import DatabaseError, OperationalError

from blackjack_api.core.db.batches import Batch, Write
from blackjack_api.core.db.group_commit.groups import in_group, shared
from blackjack_api.core.db.sql import fetch_all, to_json

Parameters = Sequence[str | int]  # their SQL types follow from their Python types

_SHORT_LOCK_TIMEOUT = "(SELECT set_config('lock_timeout', '100ms', true)) IS NOT NULL"  # for this transaction only
_LOCK_NOT_AVAILABLE = "55P03"


def _per_request(sql: str, types: tuple[type, ...]) -> tuple[str, str]:
    """Return a table `request` with a numbered row of parameters for each, and `sql` with its parameters from there."""
    columns = ", ".join(f'"{number}" {"text" if kind is str else "bigint"}' for number, kind in enumerate(types))
    requests = f"ROWS FROM (json_to_recordset(%s::json) AS ({columns})) WITH ORDINALITY AS request"
    return requests, sql % tuple(f'request."{number}"' for number in range(len(types)))


def _as_json(parameter_lists: Iterable[Parameters]) -> str:
    return to_json([dict(enumerate(parameters)) for parameters in parameter_lists])


@cache
def _reader(sql: str, types: tuple[type, ...]) -> Callable[[list[Parameters]], list[list[Any]]]:
    requests, query = _per_request(sql, types)
    # OFFSET keeps the planner from joining whole tables: it looks up each request's rows by index.
    statement = f"SELECT request.ordinality, found.* FROM {requests}, LATERAL ({query} OFFSET 0) AS found"

    def read_for_all(parameter_lists: list[Parameters]) -> list[list[Any]]:
        found: list[list[Any]] = [[] for _ in parameter_lists]
        for row in fetch_all(statement, [_as_json(parameter_lists)]):
            found[row[0] - 1].append(row[1:])
        return found

    return read_for_all


def read(sql: str, parameters: Parameters) -> list[Any]:
    """Return a query's rows. In a group, all requests that run the same query share one statement."""
    if not in_group():
        return fetch_all(sql, parameters)
    return shared(_reader(sql, tuple(map(type, parameters))), parameters)


class Condition(NamedTuple):
    """An SQL expression that locks the rows named by `subjects` if it is true. All in a group have one `sql`."""

    sql: str
    parameters: Parameters
    subjects: Set[Hashable]


class ConditionFailed(Exception):
    """Nothing of the batch was written."""


class _PendingWrite(NamedTuple):
    condition: Condition
    rows: dict[Write, str]  # as JSON


@lru_cache(maxsize=256)
def _conditional_statement(writes: tuple[Write, ...], condition: str, types: tuple[type, ...]) -> str:
    """Each write's parameter has a list of rows for every request. It returns the requests whose rows it wrote."""
    requests, holds = _per_request(condition, types)
    allowed = f"allowed AS MATERIALIZED (SELECT ordinality FROM {requests} WHERE {_SHORT_LOCK_TIMEOUT} AND {holds})"
    parts = "allowed JOIN jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS part USING (ordinality)"
    steps = (write.on_postgres(f"{parts}, {write.records_in('part.value')}") for write in writes)
    return f"WITH {allowed}{''.join(f', step{number} AS ({sql})' for number, sql in enumerate(steps))} TABLE allowed"


def _write_for_all(pending: list[_PendingWrite]) -> list[bool]:
    # The parts of one statement cannot see each other, so of two writes that share a subject only the first is tried.
    chosen: list[_PendingWrite] = []
    taken: set[Hashable] = set()
    for each in pending:
        if taken.isdisjoint(each.condition.subjects):
            chosen.append(each)
            taken |= each.condition.subjects
    writes = sorted({write for each in chosen for write in each.rows}, key=lambda write: write.order)
    sql, parameters, _ = chosen[0].condition
    statement = _conditional_statement(tuple(writes), sql, tuple(map(type, parameters)))
    rows = [f"[{','.join([each.rows.get(write, '[]') for each in chosen])}]" for write in writes]
    try:
        allowed = fetch_all(statement, [_as_json(each.condition.parameters for each in chosen), *rows])
    except DatabaseError as error:
        if isinstance(error, OperationalError) and getattr(error.__cause__, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
            raise  # it may have been committed
        allowed = []  # the request at fault gets the error when it tries again under the lock
    written = {id(chosen[number - 1]) for (number,) in allowed}
    return [id(each) in written for each in pending]


class ConditionalBatch(Batch):
    """A batch that is written only if its condition holds. In a group, all such batches share one commit."""

    def __init__(self, build_condition: Callable[[], Condition]) -> None:
        super().__init__()
        self._build_condition = build_condition

    def execute(self, sql: str, parameters: Sequence[Any]) -> None:
        raise ConditionFailed  # the condition cannot be applied to a statement of free form

    def flush(self) -> None:
        rows = {write: to_json(rows) for write, rows in self._rows.items()}
        if not shared(_write_for_all, _PendingWrite(self._build_condition(), rows), is_commit=True):
            raise ConditionFailed
