"""A switchover, a killed primary and a frozen node, and how long each keeps a player from moving."""

import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

from benchmarks.chaos.clients import Prober
from benchmarks.chaos.cluster import PATIENCE_SECONDS, frozen

FREEZE_TURNS = 2  # long enough that a request which is left to wait on the frozen node costs its turn
PROBE_SECONDS = 0.2


class Faults:
    kinds = ("switchover", "killed primary", "frozen node")
    outages = ()  # only Patroni knows just when each begins and ends

    def __init__(self, cluster, database, turn_seconds):
        self._cluster, self._database, self._turn_seconds = cluster, database, turn_seconds
        self._prober, self._victims = Prober(cluster.ports[0], "prober"), cycle(cluster.nodes)
        self._times = defaultdict(list)

    def summary(self):
        return "\n".join(
            f"{what}: {', '.join(f'{each:.1f}' for each in times)} s" for what, times in sorted(self._times.items())
        )

    def _longest_pause(self, is_over):
        """The most seconds between two acknowledged moves of a player who moves all the time."""
        longest, last = 0, time.monotonic()
        while True:
            was_over = is_over.wait(PROBE_SECONDS)
            moved = self._prober.move(PATIENCE_SECONDS).status == 200
            longest = max(longest, time.monotonic() - last)
            if moved:
                last = time.monotonic()
            if was_over and (moved or longest > PATIENCE_SECONDS):
                return longest

    def cause(self, kind):
        causes = dict(zip(self.kinds, [self._switch_over, self._kill_primary, self._freeze_node], strict=True))
        with ThreadPoolExecutor() as pool:
            pause = pool.submit(self._longest_pause, is_over := threading.Event())
            try:
                causes[kind]()
                self._database.wait_for_standby()
                self._cluster.wait_until_whole()
            finally:
                is_over.set()
        self._times[f"{kind.capitalize()}, longest pause between moves"].append(pause.result())
        time.sleep(self._turn_seconds + 1)  # so that the next outage cannot restart a turn that this fault has doomed

    def _switch_over(self):
        self._database.primary.hand_over_to(self._database.standby)
        self._database.wait_for_promotion()

    def _kill_primary(self):
        old = self._database.primary
        old.kill()
        self._database.wait_for_promotion()
        old.start()

    def _freeze_node(self):
        port, since = next(self._victims), time.monotonic()
        with frozen(self._cluster.nodes[port]):
            self._cluster.wait_until_dropped(port)
            self._times["Frozen node, until HAProxy dropped it"].append(time.monotonic() - since)
            time.sleep(max(0, since + FREEZE_TURNS * self._turn_seconds - time.monotonic()))
