"""Checks that the ledger, the history and the tables agree. It only reads, and from one database snapshot."""

from tables.audit import history, ledger, live_state, payments, stakes, tallies, tenants
from tables.audit.check import read_snapshot

CHECKS = (*ledger.CHECKS, *stakes.CHECKS, *payments.CHECKS, *history.CHECKS, *tallies.CHECKS, *tenants.CHECKS)


def run_audit() -> list[str]:
    """Run every check, and return one line for each fault found."""
    with read_snapshot():
        return [fault for check in CHECKS for fault in check.faults()] + live_state.faults()
