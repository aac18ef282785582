"""Play many rounds by a strategy and a count, and measure what they win."""

import argparse
import json
import os
import secrets
import signal
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack_api.cli import simulate_options
from blackjack_api.cli.simulate_options import add_arguments as add_arguments
from blackjack_api.cli.simulate_options import large_integer, option
from blackjack_api.values.errors import StartupError
from tables.simulator.plan import INSURANCE_ROW

if TYPE_CHECKING:
    from tables.simulator.runner import Simulation

MAX_ROUNDS = 10**11


def _note(text: str) -> None:
    print(f"blackjack: note: {text}", file=sys.stderr)


def _plot_file(text: str) -> Path:
    path = Path(os.path.expanduser(text))
    if path.suffix.lower() != ".svg":
        raise ValueError("The plot is an SVG, so give a name that ends in .svg.")
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise ValueError(f"{text} cannot be written. Its folder must exist, and allow it.")
    return path


def _save_plot(path: Path, svg: str) -> None:
    try:
        path.write_text(svg, encoding="utf-8")
    except OSError as error:
        raise StartupError(f"--plot: {path} cannot be written: {error.strerror}.") from None


def _compiled_if_possible(simulation: "Simulation") -> "Simulation":
    # LLVM calls back into Python, where a KeyboardInterrupt would be printed and then ignored.
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    try:
        return simulation.compiled()
    except ImportError as error:
        _note(
            f"The engine plays, since Numba did not load ({error}). For a simulator some hundreds of times as fast,"
            " install the extra `fast`: pip install 'blackjack-api[fast]', or scripts/setup dev in a checkout."
        )
        return simulation
    finally:
        signal.signal(signal.SIGINT, on_interrupt)


def run(options: argparse.Namespace) -> None:
    from concurrent.futures import BrokenExecutor

    from tables.odds.analysis import analyse
    from tables.simulator.display import print_summary, progress_bar
    from tables.simulator.plot import draw_plot
    from tables.simulator.runner import Simulation, simulate
    from tables.simulator.summary import DEFAULT_BANKROLL, summarise

    default_rounds = simulate_options.NARRATED_ROUNDS if options.verbose else simulate_options.DEFAULT_ROUNDS
    rounds = option(options, "rounds", large_integer(1, MAX_ROUNDS), default_rounds)
    seed = option(options, "seed", large_integer(0, 2**64 - 1), secrets.randbelow(10**9))
    cores = option(options, "cores", large_integer(1, 1024), None)
    bankroll = option(options, "bankroll", large_integer(1, 10**9), DEFAULT_BANKROLL)
    plot_file = option(options, "plot", _plot_file, None)
    rules = simulate_options.read_rules(options)
    plan = simulate_options.read_plan(options, rules)
    if not rules.insurance and any(play.row == INSURANCE_ROW for play in plan.indices):
        _note("The index for insurance is not used, since the table offers none without --insurance.")

    exact = analyse(rules)
    simulation = Simulation(rules, exact.chart, rounds, seed, plan, traced=bool(plot_file))
    simulation = simulation if options.engine else _compiled_if_possible(simulation)
    say = partial(print, file=sys.stderr if options.json else sys.stdout) if options.verbose else None
    try:
        with progress_bar(rounds, shown=sys.stderr.isatty() and not options.verbose) as on_progress:
            started = time.perf_counter()
            tally = simulate(simulation, cores, on_progress=on_progress, say=say)
            seconds = time.perf_counter() - started
        rule_names = [rule.name for rule in simulate_options.rules_of_play(options.variant)]
        names = simulate_options.strategy_names(options)
        summary = {
            "variant": options.variant,
            **summarise(simulation, tally, exact.house_edge, rule_names, strategy_names=names, bankroll=bankroll),
            "compiled": simulation.fast_table is not None,
            "hands_per_second": round(rounds * simulation.hands_a_round / seconds),
        }
        try:
            if options.json:
                print(json.dumps(summary, indent=2), flush=True)
            else:
                print_summary(summary)
        finally:  # also if the reader has closed the pipe
            if plot_file:
                _save_plot(plot_file, draw_plot(summary, tally.trace))
    except BrokenExecutor:
        raise StartupError("A worker process was killed, so the simulation has no result.") from None
    except BrokenPipeError:
        # The reader, such as `head`, has closed the pipe. Redirect to /dev/null, or the flush at exit would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
