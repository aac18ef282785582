"""/readyz and /metrics."""

import hmac
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import prometheus_client
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from prometheus_client import multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector, CollectorRegistry
from psycopg.errors import DiskFull

from blackjack_api import environment
from blackjack_api.core import telemetry
from blackjack_api.core.api.problems import problem_response
from blackjack_api.core.db.connections import STATEMENT_SECONDS, statement_timeout
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.server.proxies import is_direct_loopback
from blackjack_api.values.errors import ServiceError
from tables.play.services.deadlines import is_neglected, overdue_seconds

MAX_OVERDUE_SECONDS = 2
_MIN_FREE_BYTES = 1_000_000  # bytes


@lru_cache(1)
def _has_room(second: int) -> bool:
    """A beat rewrites one row in place, which works on a full disk too. Anyone may ask, so this runs once a second."""
    if not ON_POSTGRES:
        return shutil.disk_usage(environment.data_dir()).free >= _MIN_FREE_BYTES
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT generate_series(1, 1000)")
    except DatabaseError as error:
        return not isinstance(error.__cause__, DiskFull)  # the role may have no right to temporary tables
    return True


def readiness(request: HttpRequest) -> HttpResponse:
    """The gateway has already checked this worker's heartbeat."""
    try:
        with statement_timeout(STATEMENT_SECONDS):
            if not _has_room(int(time.monotonic())):
                return problem_response(ServiceError("busy", "The database's disk is full."))
            if is_neglected(MAX_OVERDUE_SECONDS):
                lag = overdue_seconds()
                return problem_response(ServiceError("busy", f"A deadline is {lag:.0f} s overdue. Is a clock running?"))
    except (DatabaseError, InterfaceError):
        return problem_response(ServiceError("busy", "The database is away."))
    return JsonResponse({"status": "ready"})


class _ClockLag(Collector):
    """Read from the database, so that it tells of a clock that runs elsewhere, or not at all."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with suppress(DatabaseError, InterfaceError):
            yield GaugeMetricFamily("blackjack_clock_lag_seconds", "The most overdue deadline.", overdue_seconds())


def metrics(request: HttpRequest) -> HttpResponse:
    given, wanted = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if wanted and not hmac.compare_digest(given.encode(), f"Bearer {wanted}".encode()):
        return problem_response(ServiceError("not_authenticated", "Send BLACKJACK_METRICS_TOKEN as a bearer token."))
    if not wanted and not is_direct_loopback(request.META):
        detail = "Without BLACKJACK_METRICS_TOKEN, metrics are served only to a direct caller on this machine."
        return problem_response(ServiceError("forbidden", detail))
    registry = CollectorRegistry()
    registry.register(_ClockLag())
    if telemetry.SHARED:
        telemetry.SHARED.folder.mkdir(mode=0o700, exist_ok=True)
        telemetry.SHARED.forget_dead_workers()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(prometheus_client.REGISTRY)
    return HttpResponse(prometheus_client.generate_latest(registry), "text/plain; version=0.0.4; charset=utf-8")
