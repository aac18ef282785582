"""Who may see a table and sit at it. Only private and solo tables keep anyone out."""

import hmac
from typing import Any

from blackjack_api.values.errors import ServiceError
from tables.engine.flow import announce_settings
from tables.engine.state import QueueEntry, State
from tables.engine.variant import GameStep

MAX_MEMBERS = 200  # more than seats and queue hold, so there is always an absent member to drop


def _is_present(state: State[Any], player: int) -> bool:
    return bool(state.seats_of(player) or state.queue_entry(player))


def admits(state: State[Any], player: int | None, invite: str | None = None) -> bool:
    if (membership := state.membership) is None:
        return not state.policies.access.owner_only or player == state.owner
    if player is not None and (player == state.owner or player in membership.members or _is_present(state, player)):
        return True
    if state.tournament and any(each.player == player for each in state.tournament.standings):
        return True
    return invite is not None and hmac.compare_digest(invite.encode(errors="replace"), membership.invite.encode())


def enrol(state: State[Any], entry: QueueEntry) -> None:
    """Make a player who has joined a private table a member, who needs no invite again."""
    if (membership := state.membership) is None or entry.player == state.owner:
        return
    membership.members[entry.player] = entry.name
    if len(membership.members) > MAX_MEMBERS:
        del membership.members[next(player for player in membership.members if not _is_present(state, player))]


def expel(game: GameStep[Any], player: int, new_invite: str) -> None:
    """End a membership, and replace the invite so that it cannot be used to watch or return. Other members stay."""
    # A tournament's table has no owner.
    if (membership := game.state.membership) and game.state.owner not in (None, player):
        membership.members.pop(player, None)
        membership.invite = new_invite
        announce_settings(game)  # this event ends the streams of whoever has lost access


def renew_invite(game: GameStep[Any], invite: str) -> None:
    """Replace the invite. Only the members who are seated or queued stay members."""
    state = game.state
    if (membership := state.membership) is None:
        raise ServiceError("table_has_no_invite")
    membership.members = {player: name for player, name in membership.members.items() if _is_present(state, player)}
    membership.invite = invite
    announce_settings(game)
