"""A simulation in a terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table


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
