"""Proves the books. It only reads, and all that it reads is from one instant."""

from tables.audit import history, ledger, live_state, payments, stakes, tallies, tenants
from tables.audit.check import read_snapshot

CHECKS = (*ledger.CHECKS, *stakes.CHECKS, *payments.CHECKS, *history.CHECKS, *tallies.CHECKS, *tenants.CHECKS)


def run_audit() -> list[str]:
    """What is wrong, a line for each fault. Empty if the books are sound."""
    with read_snapshot():
        return [fault for check in CHECKS for fault in check.faults()] + live_state.faults()
