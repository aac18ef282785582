"""A simulation's result as plain data. Edges are in percent of the opening bets, and winnings in bets."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import Any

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
