"""Keeping each worker to a processor core of its own, on Linux.

A worker's threads hand the interpreter to each other all the time, which is cheaper on one core than across two.
"""

import os
import sys
from contextlib import suppress

_SHARED_OUT = "_BLACKJACK_CORES"  # in the environment of the workers and of their child processes


def share_out_cores(workers: int) -> list[int]:
    """A core for each worker, or none at all: with fewer workers than cores, another node could pick the same ones."""
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    if len(cores) != workers:
        return []
    os.environ[_SHARED_OUT] = " ".join(map(str, cores))
    return cores


def keep_to_core(process_id: int, core: int) -> None:
    """The threads that it starts later inherit this."""
    with suppress(OSError):  # it has ended, or the core has been taken from us
        for thread_id in os.listdir(f"/proc/{process_id}/task"):
            os.sched_setaffinity(int(thread_id), [core])


def use_any_core() -> None:
    """For a worker's thread or child process that computes for long without the worker's interpreter."""
    if cores := os.environ.get(_SHARED_OUT):
        with suppress(OSError):
            os.sched_setaffinity(0, map(int, cores.split()))
