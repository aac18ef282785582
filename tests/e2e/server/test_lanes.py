import asyncio
import threading

import pytest

from blackjack_api.server.pools import Lane


def in_a_loop(scenario):
    async def with_patience():
        return await asyncio.wait_for(scenario(), 20)

    return asyncio.run(with_patience())


def test_spare_threads_take_over_while_the_regular_ones_are_stuck():
    threads, release = Lane("test", room=10, regular=2, spare=3), threading.Event()

    async def scenario():
        stuck = [asyncio.create_task(threads.run(release.wait)) for _ in range(4)]
        await asyncio.sleep(0)
        answer = await threads.run(lambda: 7)
        release.set()
        return answer, await asyncio.gather(*stuck)

    assert in_a_loop(scenario) == (7, [True] * 4)


def test_a_failure_reaches_its_caller_and_the_thread_goes_on():
    threads = Lane("test", room=10, regular=1, spare=0)
    with pytest.raises(ValueError, match="invalid literal"):
        in_a_loop(lambda: threads.run(lambda: int("x")))
    assert in_a_loop(lambda: threads.run(lambda: int("1"))) == 1


def test_a_job_that_nobody_waits_for_any_more_is_skipped():
    threads, release, done = Lane("test", room=10, regular=1, spare=0), threading.Event(), []

    async def scenario():
        jobs = [asyncio.create_task(threads.run(call)) for call in (release.wait, lambda: done.append("unwanted"))]
        await asyncio.sleep(0)
        for job in jobs:
            job.cancel()
        release.set()
        await threads.run(lambda: done.append("wanted"))

    in_a_loop(scenario)
    assert done == ["wanted"]
