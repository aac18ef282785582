"""The views for /readyz and /metrics."""

import hmac
import os
import shutil
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import prometheus_client
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from prometheus_client import multiprocess
from prometheus_client.registry import CollectorRegistry
from psycopg.errors import DiskFull

from blackjack_api import environment
from blackjack_api.core import activity
from blackjack_api.core.api.problems import problem_response
from blackjack_api.core.api.routing import scheduled
from blackjack_api.core.db.connections import STATEMENT_SECONDS, statement_timeout
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.server.gauges import DatabaseGauges, clock_lag_seconds
from blackjack_api.server.proxies import is_direct_loopback
from blackjack_api.values.errors import ServiceError
from tables.play.services.deadlines import has_stuck_deadline, overdue_seconds

MAX_OVERDUE_SECONDS = 2
_MIN_FREE_BYTES = 1_000_000


@lru_cache(1)
def _has_room(second: int) -> bool:
    """Return whether the disk has room. `second` is a cache key, which limits this to one check a second."""
    if not ON_POSTGRES:
        return shutil.disk_usage(environment.data_dir()).free >= _MIN_FREE_BYTES
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT generate_series(1, 1000)")
    except DatabaseError as error:
        return not isinstance(error.__cause__, DiskFull)  # the role may have no right to temporary tables
    return True


@lru_cache(1)
def _recent_clock_lag(ten_seconds: int) -> float:
    """Return the clock's lag. `ten_seconds` is a cache key, since a proxy may ask every second."""
    return clock_lag_seconds()


def readiness(request: HttpRequest) -> HttpResponse:
    """Check the database and the deadlines. The gateway has already checked this worker's heartbeat."""
    try:
        with statement_timeout(STATEMENT_SECONDS):
            # On Postgres the check writes, so it is repeated only while the worker is in use, or after it has failed.
            if not _has_room(int(activity.last_use() if ON_POSTGRES else time.monotonic())):
                _has_room.cache_clear()
                return problem_response(ServiceError("disk_full"))
            if has_stuck_deadline(MAX_OVERDUE_SECONDS):
                lag = overdue_seconds()
                return problem_response(ServiceError("deadline_overdue", seconds=round(lag)))
            # Other lag is no 503: every node would give it, and the proxy would then stop all play.
            clock_lag = _recent_clock_lag(int(time.monotonic() / 10))
    except (DatabaseError, InterfaceError):
        return problem_response(ServiceError("database_away"))
    return JsonResponse({"status": "ready", "clock_lag_seconds": clock_lag})


def _forget_dead_workers(folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)  # in case it was deleted; the gauges from the database then still show
    for path in folder.glob("gauge_live*.db"):
        try:
            os.kill(process_id := int(path.stem.rpartition("_")[2]), 0)  # only asks whether it exists
        except OSError:
            with suppress(FileNotFoundError):  # another worker was quicker
                multiprocess.mark_process_dead(process_id)  # type: ignore[no-untyped-call]


# While the database is away, reads pile up in the general pool. Moves are refused at once, so theirs stays free.
@scheduled(pool="moves")
def metrics(request: HttpRequest) -> HttpResponse:
    given, wanted = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if wanted and not hmac.compare_digest(given.encode(), f"Bearer {wanted}".encode()):
        return problem_response(ServiceError("metrics_token_missing"))
    if not wanted and not is_direct_loopback(request.META):
        return problem_response(ServiceError("metrics_not_local"))
    registry = CollectorRegistry()
    registry.register(DatabaseGauges())
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):  # where several workers share their counts
        _forget_dead_workers(Path(folder))
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(prometheus_client.REGISTRY)
    return HttpResponse(prometheus_client.generate_latest(registry), "text/plain; version=0.0.4; charset=utf-8")
