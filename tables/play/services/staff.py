"""What staff do to a table, logged in the same transaction with who and why."""

from typing import Any

from msgspec.structs import asdict

from blackjack_api.core.action_log import LoggedAction, log_action
from blackjack_api.core.change_descriptions import from_and_to
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import isolated
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.models import Entrant, Table
from tables.play.presenters.side_bet_words import side_bets_in_words
from tables.play.services.changes import Command, change_table
from tables.play.services.presence import player_named

RENAMED = "Changed name from "  # how an entry begins if it quotes a table's names, which a deletion may have to erase


def _settings(state: State[Any]) -> dict[str, object]:
    rules = asdict(state.pending_rules or state.rules)
    rules = {name: side_bets_in_words(value) if isinstance(value, dict) else value for name, value in rules.items()}
    return {"name": f"“{isolated(state.name)}”", "status": state.status, **rules}


def run_and_describe(game: GameStep[Any], command: Command, what: str = "") -> str:
    """Run a command, and return `what` with the old and new values of the table's settings that it changed."""
    before = _settings(game.state)
    command(game)
    changes = "; ".join(from_and_to(before, _settings(game.state)))
    if not what:
        return f"Changed {changes or 'nothing'}"
    return f"{what}: {changes}" if changes else what


def logged(command: Command, actor: int, what: str | LoggedAction, reason: str = "") -> Command:
    """Wrap a command, so that it also writes an entry in the admin's log."""

    def run_and_log(game: GameStep[Any]) -> None:
        if (contest := game.state.tournament) and Entrant.objects.filter(tournament=contest.id, player=actor).exists():
            raise ServiceError("own_tournament")
        action: str | LoggedAction
        if isinstance(what, LoggedAction):  # look the player up first, since the command may remove them
            action = what._replace(player_id=player_named(game.state, what.name))
            command(game)
        else:
            action = run_and_describe(game, command, what)
        log_action(actor, Table, game.state.id, action, reason)

    return run_and_log


def change_table_as_staff(
    table_id: str, command: Command, *, actor: int, what: str | LoggedAction, reason: str = ""
) -> None:
    change_table(table_id, logged(command, actor, what, reason), caller=actor)
