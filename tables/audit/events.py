"""A table's events run without a gap up to its version. The oldest may have been pruned, even all of them."""

from tables.audit.check import Check

CHECKS = (
    Check(
        "events",
        "table {table_id} is at version {version}, and has {kept} events from {oldest} to {newest}",
        """
        SELECT log.*, t.version FROM (
            SELECT table_id, count(*) AS kept, min(number) AS oldest, max(number) AS newest
            FROM tables_event GROUP BY table_id
        ) AS log JOIN tables_table AS t ON t.id = log.table_id
        WHERE newest <> t.version OR kept <> newest - oldest + 1 OR oldest < 1
        """,
    ),
)
