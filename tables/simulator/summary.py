"""Turns a simulation's tally into the dict that `--json` prints and the display and plot read."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from math import exp
from statistics import NormalDist, fmean
from typing import Any

from tables.odds.analysis import analyse
from tables.simulator.counts import count_kind
from tables.simulator.plan import BET
from tables.simulator.runner import Simulation
from tables.simulator.strategies import basic
from tables.simulator.tally import Sample, Tally
from tables.simulator.trips import MIN_TRIPS, Trip

CONFIDENCE = 0.95
MIN_ROUNDS_FOR_RISK = 100  # with fewer bets, the standard error itself is too uncertain to judge a win by
_Z_SCORE = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)

Summary = dict[str, Any]


def summarise(
    simulation: Simulation,
    tally: Tally,
    calculated: float,
    rule_names: Iterable[str],
    *,
    strategy_names: Sequence[str],
    bankroll: int,
) -> Summary:
    exact_edges = _exact_edges(simulation)
    edge, error = (tally.house_edge, tally.standard_error) if tally.hands else (None, None)  # none, if they sat out
    margin = _Z_SCORE * (error or 0)
    return {
        "rules": {name: getattr(simulation.rules, name) for name in rule_names},
        "seed": simulation.seed,
        "rounds": tally.rounds,
        "hands": tally.hands,
        "house_edge": edge,
        "standard_error": error,
        "confidence": CONFIDENCE,
        "confidence_interval": None if edge is None or error is None else [edge - margin, edge + margin],
        "calculated_house_edge": calculated,
        "strategy_house_edge": fmean(exact_edges[1:]) if exact_edges else None,
        "standard_deviation": tally.standard_deviation if tally.hands else None,
        **_win_rate(simulation, tally, bankroll),
        "outcomes": [{"net": net / BET, "hands": hands} for net, hands in sorted(tally.outcomes.items())],
        "players": _players(tally, strategy_names, exact_edges),
        "side_bets": _side_bets(simulation, tally),
        **_counting(simulation, tally),
    }


def _counting(simulation: Simulation, tally: Tally) -> Summary:
    plan = simulation.plan
    kind = count_kind(plan.tags, simulation.rules.deck()) if plan.tags else "true"
    tags = dict(zip("A23456789T", plan.tags, strict=False))
    return {
        "count": {"tags": tags, "kind": kind, "start": plan.start_count} if tags else None,
        "ramp": ",".join(f"{count}:{units}" for count, units in plan.ramp) or None,
        "by_true_count": [],
        "by_running_count": [],
        f"by_{kind}_count": [
            {f"{kind}_count": count, "share": sample.size / tally.rounds, "units": plan.units_at(count)}
            | _percent("player_edge", sample, simulation.hands_a_round * BET)
            for count, sample in sorted(tally.by_count.items())
        ],
    }


def _percent(name: str, sample: Sample, whole: int) -> Summary:
    """Return the sample's mean as a percentage of `whole`, with its standard error."""
    error = sample.standard_error
    return {
        name: 100 * sample.mean / whole if sample.size else None,
        f"{name}_error": None if error is None else 100 * error / abs(whole),
    }


def _win_rate(simulation: Simulation, tally: Tally, bankroll: int) -> Summary:
    """Return the average seat's win rate, its spread, and the long-run figures that follow from them."""
    seats = len(tally.nets)
    mean = tally.table_wins.mean / (seats * BET)
    variance = fmean(each.deviation**2 for each in tally.seat_wins) / BET**2
    is_enough = tally.hands >= MIN_ROUNDS_FOR_RISK * simulation.hands_a_round
    error = (tally.table_wins.standard_error or 0) / (seats * BET) if is_enough else 0
    return {
        **_percent("win_per_100", tally.table_wins, seats * BET),
        "round_standard_deviation": variance**0.5,
        "average_bet": tally.wagered / (tally.hands * BET) if tally.hands else None,
        "bankroll": bankroll,
        **_long_run(mean, error, variance, bankroll),
        "trip": simulation.trip and _trip(simulation.trip, tally, mean, variance),
    }


def _trip(trip: Trip, tally: Tally, win: float, variance: float) -> Summary:
    played, ruined, ahead = tally.trips
    chances = (ruined / played, ahead / played) if played >= MIN_TRIPS else trip.by_formula(win, variance**0.5)
    return {"rounds": trip.rounds, "risk_of_ruin": chances[0], "ahead": chances[1]}


def in_money(summary: Summary, unit: float, rounds_per_hour: int) -> Summary:
    """Return the main figures for a unit of that much money, and in hours of play."""

    def times(figure: float | None, factor: float) -> float | None:
        return None if figure is None else figure * factor

    return {
        "unit": unit,
        "rounds_per_hour": rounds_per_hour,
        "bankroll": summary["bankroll"] * unit,
        "average_bet": times(summary["average_bet"], unit),
        "win_per_hour": times(summary["win_per_100"], unit * rounds_per_hour / 100),
        "win_per_hour_error": times(summary["win_per_100_error"], unit * rounds_per_hour / 100),
        "standard_deviation_per_hour": times(summary["round_standard_deviation"], unit * rounds_per_hour**0.5),
        "n0_hours": times(summary["n0"], 1 / rounds_per_hour),
        "trip_hours": summary["trip"] and summary["trip"]["rounds"] / rounds_per_hour,
    }


def _long_run(win: float, error: float, variance: float, bankroll: int) -> Summary:
    """Return the long-run figures of a winning player. They are null while the win could be luck.

    The risk of ruin is the chance of ever losing the bankroll, as for a Brownian motion with drift. N0 is the number
    of rounds after which the expected win equals one standard deviation; SCORE is a million over N0. Their errors are
    the win's, carried through each formula to first order; the variance is known far better than the win.
    """
    unknown = dict.fromkeys(
        ("risk_of_ruin", "risk_of_ruin_error", "risk_of_ruin_interval", "n0", "n0_error", "score", "score_error")
    )
    if not error or abs(win) <= 2 * error:
        return unknown
    if win < 0:
        return unknown | {"risk_of_ruin": 1.0, "risk_of_ruin_error": 0.0, "risk_of_ruin_interval": [1.0, 1.0]}
    n0, decay, margin = variance / win**2, 2 * bankroll / variance, _Z_SCORE * error
    return {
        "risk_of_ruin": exp(-decay * win),
        "risk_of_ruin_error": exp(-decay * win) * decay * error,
        # The risk is exponential in the win, so its upper bound is much higher than its standard error suggests.
        "risk_of_ruin_interval": [exp(-decay * (win + margin)), exp(-decay * (win - margin))],
        "n0": n0,
        "n0_error": n0 * 2 * error / win,
        "score": 10**6 / n0,
        "score_error": 10**6 / n0 * 2 * error / win,
    }


def _exact_edges(simulation: Simulation) -> list[float]:
    """Return the exact edge of basic strategy, then of each seat's. This is slow, so it is skipped if unused."""
    rules, usual = simulation.rules, basic(simulation.rules)
    strategies = simulation.plan.for_seats(rules.seats, simulation.chart)
    if rules.penetration and all(each == usual for each in strategies):
        return []
    from tables.simulator.exact import house_edges

    return house_edges(rules, [usual, *strategies])


def _players(tally: Tally, strategy_names: Sequence[str], exact_edges: Sequence[float]) -> list[Summary]:
    wagered = tally.wagered // len(tally.nets)
    return [
        {
            "seat": seat,
            "net": net / BET,
            "house_edge": -100 * net / wagered if wagered else None,
            "strategy": name,
            "strategy_house_edge": exact_edges[seat] if exact_edges else None,
            "cost_against_basic": exact_edges[seat] - exact_edges[0] if exact_edges else 0.0,
            **_percent("win_per_100", wins, BET),
        }
        for seat, (net, wins, name) in enumerate(zip(tally.nets, tally.seat_wins, cycle(strategy_names)), 1)
    ]


def _side_bets(simulation: Simulation, tally: Tally) -> list[Summary]:
    return [
        {
            "name": name,
            "bets": sample.size * simulation.hands_a_round,
            "net": sample.total * simulation.plan.side_stake / BET,
            **_percent("house_edge", sample, -simulation.hands_a_round),
            "calculated_house_edge": analyse(simulation.rules).side_bets[name],
        }
        for name, sample in zip(simulation.rules.side_bets, tally.side_bets, strict=True)
    ]
