"""What the service counts for Prometheus. No label comes from a caller, so their number is bounded."""

import os
from functools import cache

from prometheus_client import Counter, Gauge, Histogram

from blackjack_api.core.shared_counts import SharedCounts

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10)

SHARED = SharedCounts(folder) if (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")) else None
MOVES = Counter("blackjack_moves", "Bets, moves and time-outs that were committed.", ["action"])
REQUEST_SECONDS = Histogram(
    "blackjack_request_seconds", "Time to answer a request, waiting aside.", ["route", "status"], buckets=_SECONDS
)
DEADLINE_LAG = Histogram(
    "blackjack_deadline_lag_seconds", "How late this node's clock applied a deadline.", buckets=_SECONDS
)
STREAMS = Gauge("blackjack_streams", "Open streams and long polls.", multiprocess_mode="livesum")

# Finding a series by its labels costs more than counting in it.
moves_of = cache(MOVES.labels)
request_seconds_of = cache(REQUEST_SECONDS.labels)

moves_of("bet")  # opens the counters' file now, so that no move can fail for want of its folder
