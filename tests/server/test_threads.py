import threading

import pytest

from blackjack_api.server.threads import RequestThreads


def test_a_spare_thread_takes_over_while_the_regular_ones_are_stuck():
    threads, release = RequestThreads(regular=2, spare=1), threading.Event()
    stuck = [threads.submit(release.wait) for _ in range(2)]
    assert threads.submit(abs, -7).result(20) == 7
    release.set()
    assert [each.result(20) for each in stuck] == [True, True]


def test_a_failure_reaches_its_caller_and_the_thread_goes_on():
    threads = RequestThreads(regular=1, spare=0)
    with pytest.raises(ValueError, match="invalid literal"):
        threads.submit(int, "x").result(20)
    assert threads.submit(int, "1").result(20) == 1
