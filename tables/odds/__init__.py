"""Exact odds and basic strategy (the best move for each hand) for blackjack, without Django.

Nothing is sampled. `hands` lists every hand that has not bust, `dealer` gives the chance of each way that the dealer
ends, and `hand_values` works back from the longest hands to value every move. `analysis` is the entry point.
A value is an average win in opening bets. The house edge is the player's average loss, in percent of that bet.
"""

import os

# BLAS starts a thread for each core as NumPy loads. These matrices are small, and every worker would have its own pool.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
