import asyncio
import threading

import pytest

from blackjack_api.server.bridge import RequestThreads


def in_a_loop(scenario):
    async def with_patience():
        return await asyncio.wait_for(scenario(), 20)

    return asyncio.run(with_patience())


def test_spare_threads_take_over_while_the_regular_ones_are_stuck():
    threads, release = RequestThreads(regular=2, spare=3), threading.Event()

    async def scenario():
        stuck = [threads.run(release.wait) for _ in range(4)]
        answer = await threads.run(lambda: 7)
        release.set()
        return answer, await asyncio.gather(*stuck)

    assert in_a_loop(scenario) == (7, [True] * 4)


def test_a_failure_reaches_its_caller_and_the_thread_goes_on():
    threads = RequestThreads(regular=1, spare=0)
    with pytest.raises(ValueError, match="invalid literal"):
        in_a_loop(lambda: threads.run(lambda: int("x")))
    assert in_a_loop(lambda: threads.run(lambda: int("1"))) == 1


def test_a_job_that_nobody_waits_for_any_more_is_skipped():
    threads, release, done = RequestThreads(regular=1, spare=0), threading.Event(), []

    async def scenario():
        jobs = [threads.run(release.wait), threads.run(lambda: done.append("unwanted"))]
        for job in jobs:
            job.cancel()
        release.set()
        await threads.run(lambda: done.append("wanted"))

    in_a_loop(scenario)
    assert done == ["wanted"]
