"""Group commit: moves that wait at the same time share their database statements and one commit.

A round trip to Postgres costs far more than the rows that it carries, so this doubles the moves a second. A request
uses it through two calls, `read` and `ConditionalBatch.flush`. Outside a group both simply run their own statement.

A request in a group shares its thread and its connection with the others, so it must keep two rules:

1. It writes nothing except by its `ConditionalBatch`, because it may be started again from the beginning.
2. It waits for no lock, because the whole group would wait with it.

Code that needs to do either calls `leave_group` first, as `write_transaction` does. Any other statement that writes
or locks is logged as an error, and its request then runs alone.
"""

from blackjack_api.core.db.group_commit.groups import RetryAlone, leave_group, run_group, shared
from blackjack_api.core.db.group_commit.statements import Condition, ConditionalBatch, ConditionFailed, read

__all__ = [
    "Condition",
    "ConditionFailed",
    "ConditionalBatch",
    "RetryAlone",
    "leave_group",
    "read",
    "run_group",
    "shared",
]
