"""Checks that the ledger, the history and the tables agree. It only reads, and from one database snapshot."""

from tables.audit import history, ledger, live_state, own_currency, payments, stakes, tallies, tenants, tournaments
from tables.audit.check import read_snapshot

CHECKS = [
    check
    for module in (ledger, stakes, payments, history, tallies, tenants, own_currency, tournaments)
    for check in module.CHECKS
]


def run_audit() -> list[str]:
    """Run every check, and return one line for each fault found."""
    with read_snapshot():
        return [fault for check in CHECKS for fault in check.faults()] + live_state.faults()
