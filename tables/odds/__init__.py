"""Exact odds and basic strategy for blackjack. Nothing here knows Django."""

import os

# BLAS starts a thread for each core as NumPy loads. These matrices are small, and every worker would have its own pool.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
