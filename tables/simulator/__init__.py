"""Measures strategies and card counting by playing many rounds of blackjack. It needs no Django and no database.

`study` has the two entry points. A `plan.Plan` says how the players count, bet and play. `runner` plays it in batches,
either on the service's own engine (`table`) or in a much faster compiled loop (`fast_table`). `tally` adds the batches
up, and `summary` reports them.
"""

from tables.simulator.study import find_indices, simulate

__all__ = ["find_indices", "simulate"]
