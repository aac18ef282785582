"""What the service tells of itself: counts for Prometheus, and logs as lines of JSON.

No label of a count comes from a caller, so their number is bounded.
"""

import logging
import os
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from prometheus_client import Counter, Gauge, Histogram, values
from pythonjsonlogger.json import JsonFormatter

from blackjack_api.core.logged_paths import message_without_addresses
from blackjack_api.values.times import format_instant

_KINDS = ("counter", "histogram", "gauge_livesum")


class SharedCounts:
    """Make it before any metric: it chooses how their values are kept."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self._renewals = 0
        self.folder.mkdir(mode=0o700, exist_ok=True)
        values.ValueClass = values.MultiProcessValue(self._name)  # type: ignore[no-untyped-call]

    def _name(self) -> str:
        return f"{os.getpid()}-{self._renewals}"

    def renew_if_cleaned(self) -> bool:
        """Under a new name this worker's counts start from zero in new files, as after a restart."""
        if all((self.folder / f"{kind}_{self._name()}.db").exists() for kind in _KINDS):
            return False
        self.folder.mkdir(mode=0o700, exist_ok=True)
        (self.folder / f"gauge_livesum_{self._name()}.db").unlink(missing_ok=True)
        self._renewals += 1
        return True

    def forget_dead_workers(self) -> None:
        for path in self.folder.glob("gauge_live*.db"):
            try:
                os.kill(int(path.stem.rpartition("_")[2].partition("-")[0]), 0)  # only asks whether it exists
            except OSError:
                path.unlink(missing_ok=True)


_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10)

SHARED = SharedCounts(folder) if (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")) else None
MOVES = Counter("blackjack_moves", "Bets, moves and time-outs that were committed.", ["action"])
REQUEST_SECONDS = Histogram(
    "blackjack_request_seconds", "From the arrival of a request to its answer.", ["route", "status"], buckets=_SECONDS
)
WAIT_SECONDS = Histogram(
    "blackjack_wait_seconds", "How long a request waited for a thread.", ["lane"], buckets=_SECONDS
)
DEADLINE_LAG = Histogram(
    "blackjack_deadline_lag_seconds", "How late this node's clock applied a deadline.", buckets=_SECONDS
)
STREAMS = Gauge("blackjack_streams", "Open streams and long polls.", multiprocess_mode="livesum")

MOVES.labels("bet")  # opens the counters' file now, so that no move can fail for want of its folder

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class LogFormatter(JsonFormatter):
    """It writes ASCII only, so a caller's text cannot steer a terminal."""

    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        at, level = format_instant(int(record.created * 1000)), record.levelname.lower()
        message = message_without_addresses(record)
        log_data.update(at=at, level=level, logger=record.name, message=message, **getattr(record, "fields", {}))
        if traceback := message_dict.get("exc_info"):
            log_data["traceback"] = traceback
        if current := request_id.get():
            log_data["request_id"] = current
