"""Workers that are as many as the cores each keep to one."""

import os
import signal
import subprocess
import sys

import pytest

from blackjack_api.core.cores import share_out_cores
from scripts.postgres import children_of
from tests.support.servers import BLACKJACK, eventually

CORES = sorted(os.sched_getaffinity(0))[:2] if sys.platform == "linux" else []
ONE_EACH = [[core] for core in CORES]

pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs Linux and two cores")


def serve_two(site, **environment):
    on_two_cores = ("taskset", "--cpu-list", ",".join(map(str, CORES)), BLACKJACK, "serve")
    return site.serve("--workers", "2", command=on_two_cores, **environment)


def cores_of(tasks):
    return sorted(sorted(os.sched_getaffinity(int(task))) for task in tasks)


@pytest.mark.postgres
def test_each_worker_has_its_own_core_which_passes_to_its_replacement(site):
    server = serve_two(site)
    eventually(lambda: cores_of(server.workers()) == ONE_EACH)

    server.admin()
    threads = cores_of(thread for pid in server.workers() for thread in os.listdir(f"/proc/{pid}/task"))
    assert threads.count(CORES) == 1  # the one that hashed the password

    os.kill(first := server.workers()[0], signal.SIGKILL)
    eventually(lambda: first not in children_of(server.popen.pid))
    eventually(lambda: cores_of(server.workers()) == ONE_EACH)


@pytest.mark.postgres
def test_an_operator_can_turn_it_off(site):
    server = serve_two(site, BLACKJACK_PIN_WORKERS="off")
    os.kill(first := server.workers()[0], signal.SIGKILL)  # its replacement shows that the supervisor has looked
    eventually(lambda: first not in children_of(server.popen.pid) and len(server.workers()) == 2)
    assert cores_of(server.workers()) == [CORES, CORES]


@pytest.mark.parametrize("spare", [-1, 1])
def test_with_more_or_fewer_workers_than_cores_none_gets_one(spare):
    assert share_out_cores(len(os.sched_getaffinity(0)) + spare) == []


def test_a_workers_child_may_use_all_the_cores_again():
    child = "from blackjack_api.core.cores import *; use_any_core(); print(*sorted(os.sched_getaffinity(0)))"
    worker = "from blackjack_api.core.cores import *; share_out_cores(2); keep_to_core(os.getpid(), int(sys.argv[1]))"
    worker += f"; os.execv(sys.executable, [sys.executable, '-c', {child!r}])"
    command = ["taskset", "--cpu-list", ",".join(map(str, CORES)), sys.executable, "-c", worker, str(CORES[0])]
    assert list(map(int, subprocess.check_output(command).split())) == CORES
