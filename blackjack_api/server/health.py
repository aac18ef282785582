"""/readyz and /metrics."""

import hmac
from collections.abc import Iterator
from contextlib import suppress

import prometheus_client
from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from prometheus_client import multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector, CollectorRegistry

from blackjack_api.api.problems import problem_response
from blackjack_api.core import telemetry
from blackjack_api.values.refusals import Refusal
from tables.services.clock import overdue_seconds

MOST_OVERDUE_SECONDS = 2


def readiness(request: HttpRequest) -> HttpResponse:
    try:
        lag = overdue_seconds()
    except (DatabaseError, InterfaceError):
        return problem_response(Refusal("busy", "The database is away."))
    if lag > MOST_OVERDUE_SECONDS:
        return problem_response(Refusal("busy", f"A deadline is {lag:.0f} s overdue. Is a clock running?"))
    return JsonResponse({"status": "ready"})


class _ClockLag(Collector):
    """Read from the database, so that it tells of a clock that runs elsewhere, or not at all."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with suppress(DatabaseError, InterfaceError):
            yield GaugeMetricFamily("blackjack_clock_lag_seconds", "The most overdue deadline.", overdue_seconds())


def metrics(request: HttpRequest) -> HttpResponse:
    given, wanted = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if wanted and not hmac.compare_digest(given.encode(), f"Bearer {wanted}".encode()):
        return problem_response(Refusal("not_authenticated", "Send BLACKJACK_METRICS_TOKEN as a bearer token."))
    registry = CollectorRegistry()
    registry.register(_ClockLag())
    if telemetry.SHARED:
        telemetry.SHARED.folder.mkdir(mode=0o700, exist_ok=True)
        telemetry.SHARED.forget_dead_workers()
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(prometheus_client.REGISTRY)
    return HttpResponse(prometheus_client.generate_latest(registry), "text/plain; version=0.0.4; charset=utf-8")
