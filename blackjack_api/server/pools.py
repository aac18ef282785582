"""Threads for each kind of request, so that no kind can take those of another."""

import asyncio
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from django.conf import settings

from blackjack_api.core.db.connections import SLOW_STATEMENT_SECONDS, STATEMENT_SECONDS, statement_timeout
from blackjack_api.core.db.group_commit.groups import run_convoy
from blackjack_api.core.db.sql import ON_POSTGRES, drop_broken_connection
from blackjack_api.values.ids import ME, TABLE_ID_OR_ME
from tables.engine.variants import VARIANTS

T = TypeVar("T")
Job = tuple[asyncio.Future[Any], Callable[[], object]]
Outcome = tuple[asyncio.Future[Any], Callable[[], None]]  # the second settles the first

STUCK_SECONDS = 0.1
YIELD_SECONDS = 0.05  # the longest that a heavy job waits for a pause in the moves
PASS_SECONDS = 0.15  # the longest that any work waits for a lone move; giving up sooner would slow a slow one further
_GLANCE_SECONDS = 0.004  # each glance takes the interpreter from the move

_OF_A_TABLE = re.compile(rf"/api/v1/tables/({TABLE_ID_OR_ME})(/|$)")
_HEAVY = re.compile(r"/api/v1/(schema|odds|leaderboard|me/days|tables/[^/]+/(rounds|shoes))/?")
_TAKES_A_PASSWORD = re.compile(r"/api/v1/(players|tokens|sessions|me/password)/?|/admin/login/")
_MAY_NAME_ONE = re.compile(rb"password|[%\\\0]", re.IGNORECASE)  # in escapes, too


class Lane:
    """Spare threads step in only while all regular ones are stuck: behind a locked table, say."""

    def __init__(
        self,
        name: str,
        *,
        regular: int = 1,
        spare: int = 0,
        room: int,
        statement_seconds: float = SLOW_STATEMENT_SECONDS,
        yields_to: "Lane | None" = None,
        part_of: "Lane | None" = None,
    ) -> None:
        self.name = name
        self._whole = part_of or self  # in which its jobs are counted
        self.unfinished = 0
        self._finished = 0
        self._room, self._statement_seconds, self._yields_to = room, statement_seconds, yields_to
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._last_taken = self._last_given = time.monotonic()
        self._watch = threading.Lock()  # one spare keeps watch, and the others sleep
        for take in [self._next_job] * regular + [self._neglected_job] * spare:
            threading.Thread(target=self._work, args=[take], name=name, daemon=True).start()

    @property
    def is_full(self) -> bool:
        return self._whole.unfinished >= self._room

    async def run(self, call: Callable[[], T]) -> T:
        self._whole.unfinished += 1
        self._whole._last_given = time.monotonic()
        try:
            return await self.run_uncounted(call)
        finally:
            self._whole.unfinished -= 1
            self._whole._finished += 1

    def run_uncounted(self, call: Callable[[], T]) -> asyncio.Future[T]:
        """Nothing gives way to such a job, and a move beside it still counts as alone."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put((future, call))
        return future

    def _lone_job(self) -> Callable[[], bool]:
        """Whether it still runs. Where jobs queue up or one is stuck, waiting for them would starve the waiter."""
        finished, until = self._finished, self._last_given + PASS_SECONDS
        return lambda: self.unfinished == 1 and self._finished == finished and time.monotonic() < until

    def let_pass(self) -> None:
        """For another lane's thread, between the steps of a long job."""
        if not self.unfinished:
            return
        runs = self._lone_job()
        while runs():
            time.sleep(_GLANCE_SECONDS)

    async def let_pass_on_loop(self) -> None:
        await asyncio.sleep(0)
        runs = self._lone_job()
        while runs():
            await asyncio.sleep(_GLANCE_SECONDS)

    def _work(self, take: Callable[[], Job]) -> None:
        with statement_timeout(self._statement_seconds):
            while True:
                job = take()
                with suppress(Exception):  # the job then meets the trouble itself, and reports it
                    drop_broken_connection()
                _settle(self._run_from(job))

    def _run_from(self, first: Job) -> list[Outcome]:
        return [_run(*first)]

    def _next_job(self) -> Job:
        job = self._jobs.get()
        self._last_taken = time.monotonic()
        # Not the system's priorities: a thread that they held back could be holding the interpreter's lock.
        while self._yields_to and self._yields_to.unfinished and time.monotonic() < self._last_taken + YIELD_SECONDS:
            time.sleep(_GLANCE_SECONDS)
        return job

    def _neglected_job(self) -> Job:
        with self._watch:
            while True:
                if time.monotonic() - self._last_taken > STUCK_SECONDS:
                    with suppress(queue.Empty):
                        return self._jobs.get_nowait()
                time.sleep(STUCK_SECONDS)


class ConvoyLane(Lane):
    """A thread takes along the other jobs that wait."""

    def _run_from(self, first: Job) -> list[Outcome]:
        taken = [first]

        def next_call() -> Callable[[], Outcome] | None:
            with suppress(queue.Empty):
                return partial(_run, *(taken.pop() if taken else self._jobs.get_nowait()))
            return None

        return run_convoy(next_call)


def _run(future: asyncio.Future[Any], call: Callable[[], object]) -> Outcome:
    try:
        return future, partial(future.set_result, None if future.cancelled() else call())
    except Exception as error:
        return future, partial(future.set_exception, error)


def _settle(outcomes: list[Outcome]) -> None:
    def settle_all() -> None:
        for future, settle in outcomes:
            if not future.cancelled():
                settle()

    with suppress(RuntimeError):  # the loop has closed, so nobody waits
        outcomes[0][0].get_loop().call_soon_threadsafe(settle_all)


def is_write(environ: dict[str, Any]) -> bool:
    is_safe = environ["REQUEST_METHOD"] in ("GET", "HEAD", "OPTIONS")
    return not is_safe and environ["PATH_INFO"].removesuffix("/") != "/api/v1/odds"  # a POST that only asks


def table_changed_by(environ: dict[str, Any]) -> str | None:
    found = is_write(environ) and _OF_A_TABLE.match(environ["PATH_INFO"])
    if not found:
        return None
    if (table_id := found[1].lower()) != ME:
        return table_id
    # Whose it is takes the database to say, so each credential has a line.
    caller = environ.get("HTTP_AUTHORIZATION") or environ.get("HTTP_COOKIE"), environ.get("HTTP_BLACKJACK_PLAYER")
    return f"{ME}{hash(caller):x}"


class Lanes:
    def __init__(self) -> None:
        threads, spare = settings.REQUEST_THREADS, settings.SPARE_THREADS
        self.moves = Lane("moves", regular=threads, spare=spare, room=2000, statement_seconds=STATEMENT_SECONDS)
        self.convoys = ConvoyLane("moves", spare=1, room=2000, statement_seconds=STATEMENT_SECONDS, part_of=self.moves)
        self._plays = {"bet", "again", *(move for variant in VARIANTS.values() for move in variant.moves)}
        self.general = Lane("general", regular=threads, spare=spare, room=10_000)
        self.heavy = Lane("heavy", room=64, yields_to=self.moves)
        self.passwords = Lane("passwords", room=24)

    def may_ride(self, environ: dict[str, Any]) -> bool:
        """Whether a change of a table is of the kind that can do without its lock."""
        is_play = environ["PATH_INFO"].rstrip("/").rpartition("/")[2] in self._plays
        return ON_POSTGRES and is_play and "HTTP_AUTHORIZATION" in environ

    def for_request(self, environ: dict[str, Any]) -> Lane:
        """For one that changes no table."""
        path, body = environ["PATH_INFO"], environ["wsgi.input"].getvalue()
        if _TAKES_A_PASSWORD.fullmatch(path) and _MAY_NAME_ONE.search(body):
            return self.passwords
        return self.heavy if _HEAVY.fullmatch(path) else self.general
