"""A simulation in batches, each with a table and a seed of its own, so that any core can play any of them."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Thread
from typing import TYPE_CHECKING

import msgspec

from tables.engine.narration import describe
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Chart
from tables.simulator.counts import count_kind
from tables.simulator.plan import Plan
from tables.simulator.table import ChartTable
from tables.simulator.tally import TRACED_ROUNDS, Tally

if TYPE_CHECKING:
    from tables.simulator.fast_table import FastTable

BATCH_HANDS, FAST_BATCH_HANDS = 10_000, 200_000


@dataclass(frozen=True)
class Simulation:
    rules: BlackjackRules  # every seat is taken, and bets on every box and side bet
    chart: Chart  # for a plan without strategies
    rounds: int
    seed: int
    plan: Plan = field(default_factory=Plan)
    fast_table: "FastTable | None" = None  # of the same rules, chart and plan; without one the engine plays
    traced: bool = False

    def compiled(self) -> "Simulation":
        """The same for the compiled loop, which needs Numba."""
        from tables.simulator.fast_table import FastTable

        return replace(self, fast_table=FastTable(self.rules, self.chart, self.plan))

    @property
    def hands_a_round(self) -> int:
        return self.rules.seats * self.rules.boxes

    @property
    def batches(self) -> range:
        """Each batch goes by the number of rounds before it."""
        return range(0, self.rounds, (FAST_BATCH_HANDS if self.fast_table else BATCH_HANDS) // self.hands_a_round)

    def play_batch(self, start: int, say: Callable[[str], None] | None = None) -> Tally:
        seed, rounds = f"{self.seed}/{start}", min(self.batches.step, self.rounds - start)
        if self.fast_table and not say:
            results = self.fast_table.play(seed, rounds)
        else:
            # Only the engine has words for a round. Dealt the compiled loop's shoes, it comes to the same results.
            shoes = self.fast_table.shoes(seed) if self.fast_table else None
            table = ChartTable(self.rules, self.chart, seed, recording=say is not None, plan=self.plan, shoes=shoes)
            table.game.state.round = start
            for _ in range(rounds):
                table.play_round()
                if say:
                    say(self._narrate_round(table))
            results = table.results()
        return Tally.of_results(results, self.plan, max(TRACED_ROUNDS - start, 0) if self.traced else 0)

    def _narrate_round(self, table: ChartTable) -> str:
        game, count = table.game, table.counts[-1]
        names = {seat.number: seat.name for seat in game.state.seats}
        sentences = [describe(msgspec.to_builtins(event), names) for event, _ in game.events]
        game.events.clear()
        if self.plan.tags:
            sat_out = (
                "" if self.plan.units_at(count) else " The players sit out, and this round is left out of their money."
            )
            sentences.insert(0, f"The {count_kind(self.plan.tags, self.rules.deck())} count is {count}.{sat_out}")
        return "\n".join(filter(None, sentences)) + "\n"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def simulate(
    simulation: Simulation,
    cores: int | None = None,
    *,
    on_progress: Callable[[int], None] | None = None,
    say: Callable[[str], None] | None = None,
) -> Tally:
    """`on_progress` hears how many rounds are done. `say` hears each round in words, which keeps to one core."""
    workers = 1 if say else min(cores or usable_cores(), len(simulation.batches))
    total = Tally([0] * simulation.rules.seats)

    def add(tally: Tally) -> None:
        total.add(tally)
        if on_progress:
            on_progress(total.rounds)

    if workers == 1:
        for start in simulation.batches:
            add(simulation.play_batch(start, say))
        return total
    with _pool(simulation, workers) as pool:
        # Few batches are handed out ahead, so Ctrl-C has little to wait for.
        waiting: deque[Future[Tally]] = deque()
        for start in simulation.batches:
            with _interrupts_held():
                waiting.append(pool.submit(simulation.play_batch, start))
            if len(waiting) == 2 * workers:
                add(waiting.popleft().result())
        for batch in waiting:
            add(batch.result())
    return total


def _pool(simulation: Simulation, workers: int) -> Executor:
    if simulation.fast_table:
        return ThreadPoolExecutor(workers)  # the compiled loop and NumPy let go of the interpreter's lock
    # Not forked, since a progress bar has a thread running.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that is started in here inherits the hold, so Ctrl-C cannot hit it while it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None, "only workers run this"

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
