"""The metrics for Prometheus. No label comes from a caller, so their number is bounded."""

from datetime import timedelta

from prometheus_client import Counter, Gauge, Histogram

JOB_STOPPED_AFTER = timedelta(minutes=5)  # without a success; deploy/alerts.yml has the same figure
_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10)

MOVES = Counter("blackjack_moves", "Bets, moves and time-outs that were committed.", ["action"])
REQUEST_SECONDS = Histogram(
    "blackjack_request_seconds", "From the arrival of a request to its response.", ["route", "status"], buckets=_SECONDS
)
WAIT_SECONDS = Histogram(
    "blackjack_wait_seconds", "How long a request waited for a thread.", ["lane"], buckets=_SECONDS
)
DEADLINE_LAG = Histogram(
    "blackjack_deadline_lag_seconds", "How late this node's clock applied a deadline.", buckets=_SECONDS
)
STREAMS = Gauge("blackjack_streams", "Open streams and long polls.", multiprocess_mode="livesum")

MOVES.labels("bet")  # with several workers, this opens the counters' file now, so that no move can fail on opening it
