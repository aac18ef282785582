"""Runs a simulation in batches. Each has its own table and seed, so the result is the same on any number of cores."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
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
from tables.simulator.trips import Trip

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
    fast_table: "FastTable | None" = None  # built from the same rules, chart and plan; if None, the engine plays
    traced: bool = False  # whether to keep the first seat's result of each round, for the plot
    trip: Trip | None = None

    def compiled(self) -> "Simulation":
        """Return this simulation set up for the compiled loop, which needs Numba."""
        from tables.simulator.fast_table import FastTable

        return replace(self, fast_table=FastTable(self.rules, self.chart, self.plan))

    @property
    def hands_a_round(self) -> int:
        return self.rules.seats * self.rules.boxes

    @property
    def batches(self) -> range:
        """The number of rounds before each batch, which also identifies it."""
        return range(0, self.rounds, (FAST_BATCH_HANDS if self.fast_table else BATCH_HANDS) // self.hands_a_round)

    def play_batch(self, start: int, say: Callable[[str], None] | None = None) -> Tally:
        seed, rounds = f"{self.seed}/{start}", min(self.batches.step, self.rounds - start)
        if self.fast_table and not say:
            results = self.fast_table.play(seed, rounds)
        else:
            # Only the engine can narrate. Dealt the compiled loop's shoes, it gets the same results.
            shoes = self.fast_table.shoes(seed) if self.fast_table else None
            table = ChartTable(self.rules, self.chart, seed, recording=say is not None, plan=self.plan, shoes=shoes)
            table.game.state.round = start
            for _ in range(rounds):
                table.play_round()
                if say:
                    say(self._narrate_round(table))
            results = table.results()
        return Tally.of_results(results, self.plan, max(TRACED_ROUNDS - start, 0) if self.traced else 0, self.trip)

    def _narrate_round(self, table: ChartTable) -> str:
        game, count = table.game, table.counts[-1]
        names = {seat.number: seat.name for seat in game.state.seats}
        sentences = [describe(msgspec.to_builtins(event), names) for event, _ in game.events]
        game.events.clear()
        if self.plan.tags:
            opening = f"The {count_kind(self.plan.tags, self.rules.deck())} count is {count}."
            if not self.plan.units_at(count):
                opening += " The players sit out, and this round is left out of their money."
            sentences.insert(0, opening)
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
    """Play all batches. `on_progress` gets the rounds done so far; `say` gets each round as text, on one core."""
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
        # Only a few batches are queued at a time, so that Ctrl-C ends the run quickly.
        waiting: deque[Future[Tally]] = deque()
        for start in simulation.batches:
            with _sigint_blocked():
                waiting.append(pool.submit(simulation.play_batch, start))
            if len(waiting) == 2 * workers:
                add(waiting.popleft().result())
        for batch in waiting:
            add(batch.result())
    return total


def _pool(simulation: Simulation, workers: int) -> Executor:
    if simulation.fast_table:
        return ThreadPoolExecutor(workers)  # the compiled loop and NumPy release the GIL
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forking is unsafe while the progress bar's thread is running.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _init_worker)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Block Ctrl-C. A worker that is started meanwhile inherits the block, so it is not interrupted while loading."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _init_worker() -> None:
    """Make a worker leave Ctrl-C to its parent, and exit if the parent is killed."""
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None, "only workers run this"

    def end_with_parent() -> None:
        parent.join()
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
