"""The whole of `simulate` and of `indices`, from their options to their results. NumPy loads only when one runs."""

import os
import secrets
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from blackjack_api.values.scalars import parse_boolean, parse_number
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.simulator.counts import COUNTS, count_kind
from tables.simulator.options import OptionError, Options, large_integer, rules_of_play
from tables.simulator.plan import INSURANCE_ROW, IndexPlay, Plan
from tables.simulator.reading.betting import MAX_UNITS
from tables.simulator.reading.indices import AUTO, MAX_PLAYS, is_for_hi_lo, read_indices
from tables.simulator.reporter import Reporter

if TYPE_CHECKING:
    from tables.simulator.index_finder import ValuedPlay
    from tables.simulator.runner import Simulation

DEFAULT_ROUNDS, NARRATED_ROUNDS, MAX_ROUNDS = 1_000_000, 10, 10**11
DEFAULT_BANKROLL, DEFAULT_ROUNDS_PER_HOUR = 1000, 100
SIMULATE_OPTIONS = (
    *("rounds", "players", "seed", "cores", "engine", "plot", "verbose", "strategy", "count", "start_count", "ramp"),
    *("best_ramp", "indices", "wong", "side_stake", "side_from", "bankroll", "trip", "unit", "rounds_per_hour"),
)
INDICES_OPTIONS = ("count", "start_count", "top")
# The rounds that the compiled loop plays to choose a ramp. With fewer, luck would move its steps.
_MIN_RAMP_ROUNDS, _MAX_RAMP_ROUNDS = 30_000_000, 300_000_000

Rules = BlackjackRules | Mapping[str, object] | None


def find_indices(rules: Rules = None, *, reporter: Reporter | None = None, **options: object) -> list[dict[str, Any]]:
    """Return the index plays that `blackjack indices --json` prints. The command's options are keywords."""
    given = Options(options, INDICES_OPTIONS)
    top = given.read("top", large_integer(1, MAX_PLAYS), None)
    _, rules = given.game(rules)
    if "count" not in given:
        raise OptionError("Indices go by a count. Add one, such as --count hi-lo.")
    return [
        {
            "play": play.line,
            "hand": play.hand,
            "dealer": play.dealer,
            "move": play.move,
            "index": play.threshold,
            "below": play.below,
            "gain_per_100": gain,
        }
        for play, gain in _find_plays(rules, given.plan(rules), reporter or Reporter())[:top]
    ]


def titled_indices(
    rules: BlackjackRules, reporter: Reporter, indices: str | None, count: str | None, start_count: str | None
) -> tuple[str, tuple[IndexPlay, ...]]:
    """Return index plays for a printed card, with a title that says which count they go by."""
    if indices and count is None and is_for_hi_lo(indices):
        count = "hi-lo"
    given = Options({"indices": indices or AUTO, "count": count, "start_count": start_count}, SIMULATE_OPTIONS)
    if count is None and not given.finds_indices:
        return "Indices", given.read("indices", read_indices, ())
    plan = _with_auto_indices(given, rules, given.plan(rules), reporter)
    start = f" from {plan.start_count}" if plan.start_count else ""
    tags = " ".join(f"{tag:g}" for tag in plan.tags)
    name = next((name for name, each in COUNTS.items() if each == plan.tags), f"A to T: {tags}")
    title = f"Indices, by the {count_kind(plan.tags, rules.deck())} count{start} ({name})"
    return f"{title}. A total's index never replaces a split, nor stand a surrender.", plan.indices


def _with_auto_indices(given: Options, rules: BlackjackRules, plan: Plan, reporter: Reporter) -> Plan:
    return (
        replace(plan, indices=tuple(play for play, _ in _find_plays(rules, plan, reporter)))
        if given.finds_indices
        else plan
    )


def _find_plays(rules: BlackjackRules, plan: Plan, reporter: Reporter) -> "list[ValuedPlay]":
    from tables.simulator.index_finder import STEPS, find_plays

    with reporter.progress("Finding the indices", STEPS) as on_progress:
        return find_plays(rules, plan.tags, plan.start_count, on_progress)


def simulate(rules: Rules = None, *, reporter: Reporter | None = None, **options: object) -> dict[str, Any]:
    """Play many rounds, and return the result that `blackjack simulate --json` prints.

    The command's options are keywords, as in `simulate({"decks": 2}, rounds=1e7, count="hi-lo", best_ramp=12)`.
    `rules` is a dict or a variant's rules object. A bad option raises a `ValueError` that names it.
    """
    given, reporter = Options(options, SIMULATE_OPTIONS), reporter or Reporter()
    verbose, engine = (given.read(name, parse_boolean, False) for name in ("verbose", "engine"))
    rounds = given.read("rounds", large_integer(1, MAX_ROUNDS), NARRATED_ROUNDS if verbose else DEFAULT_ROUNDS)
    seed = given.read("seed", large_integer(0, 2**64 - 1), secrets.randbelow(10**9))
    cores = given.read("cores", large_integer(1, 1024), None)
    bankroll = given.read("bankroll", large_integer(1, 10**9), DEFAULT_BANKROLL)
    trip = given.read("trip", large_integer(1, MAX_ROUNDS), 0)
    spread = given.read("best_ramp", large_integer(1, MAX_UNITS), 0)
    unit = given.read("unit", partial(parse_number, low=0.01, high=10**6), 1.0)
    rounds_per_hour = given.read("rounds_per_hour", large_integer(1, 100_000), DEFAULT_ROUNDS_PER_HOUR)
    plot_file = given.read("plot", _plot_file, None)
    variant, rules = given.game(rules)
    plan = _with_auto_indices(given, rules, given.plan(rules), reporter)
    if not rules.insurance and any(play.row == INSURANCE_ROW for play in plan.indices):
        reporter.note("The index for insurance is not used, since the table offers none without --insurance.")

    from tables.odds.analysis import analyse
    from tables.simulator import runner
    from tables.simulator.summary import in_money, summarise
    from tables.simulator.trips import Trip

    exact = analyse(rules)
    simulation = runner.Simulation(rules, exact.chart, rounds, seed, plan)
    simulation = simulation if engine else _compiled_if_possible(simulation, reporter)
    simulation = _with_best_ramp(simulation, spread, cores, reporter) if spread else simulation
    simulation = replace(simulation, traced=bool(plot_file), trip=Trip(trip, bankroll) if trip else None)
    with reporter.progress(f"Playing {rounds:,} rounds", rounds) as on_progress:
        started = time.perf_counter()
        tally = runner.simulate(simulation, cores, on_progress=on_progress, say=reporter.narrate if verbose else None)
        seconds = time.perf_counter() - started
    rule_names, names = [rule.name for rule in rules_of_play(variant)], given.strategy_names
    summary = {
        "variant": variant,
        **summarise(simulation, tally, exact.house_edge, rule_names, strategy_names=names, bankroll=bankroll),
        "compiled": simulation.fast_table is not None,
        "hands_per_second": round(rounds * simulation.hands_a_round / seconds),
    }
    summary["money"] = (
        in_money(summary, unit, rounds_per_hour) if "unit" in given or "rounds_per_hour" in given else None
    )
    if plot_file:
        from tables.simulator.plot import draw_plot

        try:
            plot_file.write_text(draw_plot(summary, tally.trace), encoding="utf-8")
        except OSError as error:  # the result of a long run must not be lost over its picture
            reporter.note(f"The plot cannot be written to {plot_file}: {error.strerror}.")
    return summary


def _plot_file(text: str) -> Path:
    path = Path(os.path.expanduser(text))
    if path.suffix.lower() != ".svg":
        raise ValueError("The plot is an SVG, so give a name that ends in .svg.")
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise ValueError(f"{text} cannot be written. Its folder must exist, and allow it.")
    return path


def _compiled_if_possible(simulation: "Simulation", reporter: Reporter) -> "Simulation":
    try:
        with reporter.compiling():
            return simulation.compiled()
    except ImportError as error:
        reporter.note(
            f"The engine plays, since Numba did not load ({error}). For a simulator some hundreds of times as fast,"
            " install the extra `fast`: pip install 'blackjack-api[fast]', or scripts/setup dev in a checkout."
        )
        return simulation


def _with_best_ramp(simulation: "Simulation", spread: int, cores: int | None, reporter: Reporter) -> "Simulation":
    """Choose the ramp on other shoes than those that will be played, where it would be fitted to their luck."""
    from tables.simulator import runner
    from tables.simulator.ramps import best_ramp

    rounds = simulation.rounds
    if simulation.fast_table:
        rounds = min(max(rounds, _MIN_RAMP_ROUNDS // simulation.hands_a_round), _MAX_RAMP_ROUNDS)
    trial = replace(simulation, rounds=rounds, seed=-1 - simulation.seed)  # no user's seed is negative
    with reporter.progress("Finding the best ramp", rounds) as on_progress:
        by_count = runner.simulate(trial, cores, on_progress=on_progress).by_count
    # The compiled loop plays every round for one unit, so its table serves any ramp.
    return replace(
        simulation, plan=replace(simulation.plan, ramp=best_ramp(by_count, spread, simulation.plan.plays_from))
    )
