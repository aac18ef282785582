"""Prints a simulation's result in a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table

from tables.simulator.strategies import BASIC
from tables.simulator.summary import Summary

_MAX_COUNTS, _MIN_SHARE = 31, 0.002
_HALF_BAR = 16  # characters
_MONEY_LINES = (
    ("Standard deviation", "standard_deviation_per_hour", "{:,.2f} in an hour"),
    ("Average bet", "average_bet", "{:,.2f}"),
    ("Bankroll", "bankroll", "{:,.2f}"),
    ("N0", "n0_hours", "{:,.0f} hours"),
    ("The trip", "trip_hours", "{:,.1f} hours"),
)


def common_counts(summary: Summary) -> list[Summary]:
    """Return the rows of the counts that come often enough for their edges to mean much, each with a `count` key."""
    counts = [
        each | {"count": each[f"{kind}_count"]} for kind in ("true", "running") for each in summary[f"by_{kind}_count"]
    ]
    commonest = sorted(counts, key=lambda each: -each["share"])[:_MAX_COUNTS]
    return [each for each in counts if each in commonest and each["share"] >= _MIN_SHARE]


def count_title(summary: Summary) -> str:
    return f"{summary['count']['kind'].capitalize()} count"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    columns = (Column(header, justify="right" if header else "left", overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    return table


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _figure(value: float | None, form: str = "{:.3f}%") -> str:
    return "none" if value is None else form.format(value)


def print_summary(summary: Summary) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    sizes = (summary["rounds"], "round"), (len(summary["players"]), "player"), (summary["rules"]["decks"], "deck")
    speed = f", {summary['hands_per_second']:,.0f} hands a second" if "hands_per_second" in summary else ""
    console.print(f"{', '.join(_counted(*each) for each in sizes)}, seed {summary['seed']}{speed}\n")
    if count := summary["count"]:
        tags = "  ".join(f"{card}:{tag:+}" if tag else f"{card}:0" for card, tag in count["tags"].items())
        start = f", from {count['start']}" if count["kind"] == "running" else ""
        console.print(f"{count_title(summary)}{start}, with the tags\n{tags}\n")
    if summary["ramp"]:
        console.print(f"Ramp, as COUNT:UNITS\n{summary['ramp']}\n")
    if summary["hands"]:
        _print_edge(console, summary)
        _print_win_rate(console, summary)
        _print_trip_and_money(console, summary)
        _print_tables(console, summary)
    else:
        console.print("The players sat out every round, since the count never came up to theirs.")
    if common := common_counts(summary):
        console.print("", _edge_by_count(count_title(summary), common, "#" if console.options.ascii_only else "█"))


def _print_edge(console: Console, summary: Summary) -> None:
    confidence = "one round gives no confidence interval"
    if interval := summary["confidence_interval"]:
        confidence = f"{summary['confidence']:.0%} confidence: {interval[0]:.3f}% to {interval[1]:.3f}%"
    console.print(f"House edge  {summary['house_edge']:.3f}%  ({confidence})", style="bold")
    caveat = "  (for a shuffle before every round: --penetration 0)" if summary["rules"]["penetration"] else ""
    console.print(f"Calculator  {summary['calculated_house_edge']:.3f}%{caveat}")
    if (exact := summary["strategy_house_edge"]) is not None:
        console.print(f"            {exact:.3f}%  (by the charts played, in place of the best play)")
    console.print(f"Standard deviation of a hand: {summary['standard_deviation']:.3f} units\n")


def _print_win_rate(console: Console, summary: Summary) -> None:
    error = _figure(summary["win_per_100_error"], "{:.3f}")
    console.print(f"Win per 100 rounds  {summary['win_per_100']:+.3f} units  (standard error {error})", style="bold")
    if summary["risk_of_ruin"] is None:
        console.print("Too few rounds to tell a win from a loss, so no lifetime risk of ruin, N0 or SCORE.")
        return
    risk = (
        f"Risk of ruin        {summary['risk_of_ruin']:.2%} in a lifetime, with {_counted(summary['bankroll'], 'unit')}"
    )
    if summary["n0"] is None:
        console.print(risk)
        return
    low, high = summary["risk_of_ruin_interval"]
    console.print(f"{risk}\n{'':20}({summary['confidence']:.0%} confidence: {low:.2%} to {high:.2%})")
    console.print(f"N0                  {summary['n0']:,.0f} rounds  (standard error {summary['n0_error']:,.0f})")
    console.print(f"SCORE               {summary['score']:.2f}  (standard error {summary['score_error']:.2f})")


def _print_trip_and_money(console: Console, summary: Summary) -> None:
    if trip := summary["trip"]:
        console.print(f"\nA trip of {_counted(trip['rounds'], 'round')}, with {_counted(summary['bankroll'], 'unit')}")
        console.print(f"Risk of ruin        {trip['risk_of_ruin']:.1%}\nEnds ahead          {trip['ahead']:.1%}")
    if money := summary["money"]:
        console.print(
            f"\nWith a unit of {money['unit']:,.2f}, at {_counted(money['rounds_per_hour'], 'round')} an hour"
        )
        error = _figure(money["win_per_hour_error"], "{:,.2f}")
        console.print(f"Win per hour        {money['win_per_hour']:+,.2f}  (standard error {error})", style="bold")
        for title, name, form in _MONEY_LINES:
            if money[name] is not None:
                console.print(f"{title:20}{form.format(money[name])}")


def _print_tables(console: Console, summary: Summary) -> None:
    hands, players = summary["hands"], summary["players"]
    outcomes = (
        (f"{each['net']:+g}" if each["net"] else "0", f"{each['hands']:,}", f"{each['hands'] / hands:.3%}")
        for each in summary["outcomes"]
    )
    console.print("", _table(("Bets won", "Hands", "Share"), outcomes))
    headers = ["Player", "Units won", "House edge"]
    results = [[str(each["seat"]), f"{each['net']:+,.1f}", f"{each['house_edge']:.3f}%"] for each in players]
    if any(each["strategy"] != BASIC for each in players):
        headers += ["Strategy", "Cost against basic"]
        for row, each in zip(results, players, strict=True):
            row += [each["strategy"], f"{each['cost_against_basic']:.3f}%"]
    console.print("", _table(headers, results))
    edges = ("house_edge", "house_edge_error", "calculated_house_edge")
    bets = [(bet["name"], f"{bet['net']:+,.1f}", *(_figure(bet[key]) for key in edges)) for bet in summary["side_bets"]]
    if bets:
        console.print("", _table(("Side bet", "Units won", "House edge", "Standard error", "Calculator"), bets))


def _edge_by_count(title: str, counts: Sequence[Summary], block: str) -> Table:
    largest = max(abs(each["player_edge"]) for each in counts) or 1

    def bar(edge: float) -> str:
        blocks = block * round(_HALF_BAR * abs(edge) / largest)
        return f"{blocks * (edge < 0):>{_HALF_BAR}}|{blocks * (edge > 0)}"

    rows = (
        (str(each["count"]), f"{each['share']:.1%}", f"{each['player_edge']:+.2f}%", bar(each["player_edge"]))
        for each in counts
    )
    return _table((title, "Rounds", "Player's edge", ""), rows)
