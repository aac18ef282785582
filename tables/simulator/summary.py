"""A simulation's result, as JSON and for a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import NormalDist
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table

from tables.simulator.batches import Simulation
from tables.simulator.table import BET
from tables.simulator.tally import Tally

CONFIDENCE = 0.95


def summarise(simulation: Simulation, tally: Tally, calculated: float, rule_names: Iterable[str]) -> dict[str, Any]:
    edge, error = tally.house_edge, tally.standard_error
    reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    return {
        "rules": {name: getattr(simulation.rules, name) for name in rule_names},
        "seed": simulation.seed,
        "rounds": tally.rounds,
        "hands": tally.hands,
        "house_edge": edge,
        "standard_error": error,
        "confidence": CONFIDENCE,
        "confidence_interval": None if error is None else [edge - reach * error, edge + reach * error],
        "calculated_house_edge": calculated,
        "standard_deviation": tally.standard_deviation,
        "outcomes": [{"net": net / BET, "hands": hands} for net, hands in sorted(tally.outcomes.items())],
        "players": [
            {"seat": seat, "net": net / BET, "house_edge": -100 * net / (tally.rounds * BET)}
            for seat, net in enumerate(tally.nets, 1)
        ],
    }


@contextmanager
def progress_bar(rounds: int, *, shown: bool) -> Iterator[Callable[[int], None] | None]:
    if not shown:
        yield None
        return
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(f"Playing {rounds:,} rounds", total=rounds)
        yield lambda done: progress.update(task, completed=done)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    columns = (Column(header, justify="right") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    return table


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_summary(summary: dict[str, Any]) -> None:
    console = Console(highlight=False, markup=False)
    rules, hands, players = summary["rules"], summary["hands"], summary["players"]
    counts = (summary["rounds"], "round"), (len(players), "player"), (rules["decks"], "deck")
    console.print(f"{', '.join(_counted(*each) for each in counts)}, seed {summary['seed']}\n")
    spread = "one round gives no confidence interval"
    if interval := summary["confidence_interval"]:
        spread = f"{summary['confidence']:.0%} confidence: {interval[0]:.3f}% to {interval[1]:.3f}%"
    console.print(f"House edge  {summary['house_edge']:.3f}%  ({spread})", style="bold")
    caveat = "  (for a shuffle before every round: --penetration 0)" if rules["penetration"] else ""
    console.print(f"Calculator  {summary['calculated_house_edge']:.3f}%{caveat}")
    console.print(f"Standard deviation of a hand: {summary['standard_deviation']:.3f} bets\n")
    outcomes = (
        (f"{each['net']:+g}" if each["net"] else "0", f"{each['hands']:,}", f"{each['hands'] / hands:.3%}")
        for each in summary["outcomes"]
    )
    console.print(_table(("Bets won", "Hands", "Share"), outcomes), "")
    results = ((str(each["seat"]), f"{each['net']:+,.1f}", f"{each['house_edge']:.3f}%") for each in players)
    console.print(_table(("Player", "Bets won", "House edge"), results))
