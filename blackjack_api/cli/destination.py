"""Works out which table or tournament a command is for: from a server and an id, or from a link."""

import re
from typing import NamedTuple

from blackjack_api.client import ApiError, RemoteTournament, TableLink, TournamentView, find_link, find_tournament_link
from blackjack_api.client.addresses import find_invite, server_url
from blackjack_api.values.errors import StartupError
from blackjack_api.values.ids import ME, TABLE_ID

# The server answers a wrong invite with `not_found`, so as not to reveal that a private table exists.
BAD_INVITE = "This invite does not work: it has been replaced, or the link was cut short. Ask for a new link."
_TOURNAMENT_ID = re.compile(rf"""[\s"'<]*({TABLE_ID})(?:\\?[?&].*|[\s"'>/]*)""", re.DOTALL)


class NamedTournament(NamedTuple):
    server: str | None  # None if neither argument gives one
    id: str
    invite: str | None


def is_own(table_id: str | None) -> bool:
    return (table_id or "").strip().lower() == ME


def link_among(url: str | None, table: str | None) -> TableLink | None:
    """Return the link that was given as either argument, if any. The other argument must agree with it."""
    if link := find_link(table or ""):
        if url and server_url(url) != link.server:
            raise StartupError(f"That link is for {link.server}, not for {server_url(url)}. Give only the link.")
    elif (link := find_link(url or "")) and table and table.strip().lower() != link.table:
        raise StartupError("A link names its table. Give only the link.")
    return link


def tournament_among(url: str | None, tournament: str | None) -> NamedTournament | None:
    """Return the tournament that the arguments name, if any: by a link as either, or by `ID` or `ID?invite=CODE`."""
    if link := find_tournament_link(tournament or ""):
        if url and server_url(url) != link.server:
            raise StartupError(f"That link is for {link.server}, not for {server_url(url)}. Give only the link.")
    elif link := find_tournament_link(url or ""):
        if tournament is not None and tournament.strip().lower() != link.tournament:
            raise StartupError("A link names its tournament. Give only the link.")
    elif tournament is None:
        return None
    elif (found := _TOURNAMENT_ID.fullmatch(tournament)) and not find_link(url or ""):
        return NamedTournament(url, found[1].lower(), find_invite(tournament))
    else:
        raise StartupError("Give a tournament's id, or its link, such as http://host/#/tournaments/ID?invite=CODE")
    return NamedTournament(link.server, link.tournament, link.invite)


def look_up(tournament: RemoteTournament) -> TournamentView:
    """Read a tournament, and blame the invite if it is not found with one."""
    try:
        return tournament.view()
    except ApiError as error:
        if error.code == "not_found" and tournament.invite:
            raise StartupError("That tournament's link does not work. It may have been cut short.") from None
        raise
