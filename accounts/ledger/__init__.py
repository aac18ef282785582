"""The double-entry ledger, and the bankrolls in it."""
