"""A table at which the compiled loop plays the rounds. It raises ImportError without Numba."""

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.strategy import Chart
from tables.simulator.compiled import play_rounds
from tables.simulator.compiled_setup import CompiledOrder, new_game, new_shoe, new_workspace
from tables.simulator.lookups.moves import move_lookup
from tables.simulator.lookups.situations import Situations
from tables.simulator.native import BoundCall
from tables.simulator.plan import Plan
from tables.simulator.results import Results
from tables.simulator.shoes import SeededShoes


class FastTable:
    """Builds the lookups for some rules and a plan once. Any number of threads may then call `play` at once."""

    def __init__(self, rules: BlackjackRules, chart: Chart, plan: Plan) -> None:
        self._rules, self._plan, situations = rules, plan, Situations(rules)
        self._game = new_game(situations, move_lookup(situations, plan.for_seats(rules.seats, chart), plan), plan)
        self.play("", 0)  # compiles the loop now, so that the time is not counted as play

    def play(self, seed: str, rounds: int) -> Results:
        rules = self._rules
        shoe = new_shoe(rules, self._plan, CompiledOrder(rules, seed))
        results = Results.blank(rounds, rules.seats, rules.boxes, len(rules.side_bets))
        BoundCall(play_rounds, shoe, self._game, new_workspace(rules), results)()
        return results

    def shoes(self, seed: str) -> SeededShoes:
        """Return the shoes that `play` deals with this seed, in a form that the engine can use."""
        return SeededShoes(self._rules, seed, CompiledOrder(self._rules, seed))
