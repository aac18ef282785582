"""Parses pasted server addresses and links. An invite is a secret, so no message repeats one."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

import httpx

from blackjack_api.values.errors import StartupError
from blackjack_api.values.ids import TABLE_ID, TABLE_ID_OR_ME

BASE_PATH = "/api/v1"
_TABLE = re.compile(rf"(?:#\s*/?|{BASE_PATH}/)tables/\s*({TABLE_ID_OR_ME})", re.IGNORECASE)
_TOURNAMENT = re.compile(rf"(?:#\s*/?|{BASE_PATH}/)tournaments?/\s*({TABLE_ID})", re.IGNORECASE)
# Matches the last URL, since a mail filter may have wrapped the link in its own.
_SERVER = re.compile(r".*(https?://\S+)|.*?((?:\w|\[:)\S*)", re.IGNORECASE | re.DOTALL)
# The first alternative matches an invite with a line break in it.
_INVITE = re.compile(r"[?&;]\s*invite\s*=\s*((?:[0-9a-f]\s*){31}[0-9a-f]|[0-9a-z]*)", re.IGNORECASE)
_INVITE_IN_ANY_ENCODING = re.compile(r"(invite\\?(?:=|%(?:25)*3D))[^&]*", re.IGNORECASE)


@dataclass(frozen=True)
class TableLink:
    """A table's address. `str` gives the link that the browser and `blackjack play` take."""

    server: str
    table: str
    invite: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.server}/#/tables/{quote(self.table, safe='@')}{_query(self.invite)}"


@dataclass(frozen=True)
class TournamentLink:
    """A tournament's address. `str` gives the link that the browser and `blackjack play` take."""

    server: str
    tournament: str
    invite: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.server}/#/tournaments/{quote(self.tournament, safe='')}{_query(self.invite)}"


def _query(invite: str | None) -> str:
    return f"?invite={quote(invite, safe='')}" if invite else ""


def without_invite(text: object) -> str:
    return _INVITE_IN_ANY_ENCODING.sub(r"\1...", str(text))


def _unescaped(pasted: str) -> str:
    return unquote(unquote(pasted)).replace("\\", "")


def find_invite(pasted: str) -> str | None:
    """Return the code that follows `?invite=` in a text, if any."""
    found = _INVITE.search(_unescaped(pasted))
    return "".join(found[1].split()) or None if found else None


def _find(route: re.Pattern[str], pasted: str) -> tuple[str, str, str | None] | None:
    """Return the server, the id and the invite of a link to this route."""
    text = _unescaped(pasted)
    if (found := route.search(text)) and (server := _SERVER.fullmatch(text[: found.start()].rstrip())):
        return _address((server[1] or server[2]).partition("?")[0]), found[1].lower(), find_invite(pasted)
    return None


def find_tournament_link(pasted: str) -> TournamentLink | None:
    """Find a tournament's link in a text, as `find_link` finds a table's, or return None."""
    return TournamentLink(*parts) if (parts := _find(_TOURNAMENT, pasted)) else None


def find_link(pasted: str) -> TableLink | None:
    """Find a table's link in a text, whatever a chat, a mail or a shell has put around it, or return None."""
    if parts := _find(_TABLE, pasted):
        return TableLink(*parts)
    if _INVITE.search(_unescaped(pasted)) and not find_tournament_link(pasted):
        raise StartupError("That link is not whole. It should look like http://host/#/tables/ID?invite=CODE")
    return None


def server_url(typed: str) -> str:
    """Normalise a server's address. It may lack a scheme, end in the API's or the docs' path, or be a link."""
    return link.server if (link := find_link(typed) or find_tournament_link(typed)) else _address(typed)


def _address(typed: str) -> str:
    text = typed.partition("#")[0].strip().rstrip("/").removesuffix(BASE_PATH).removesuffix("/docs")
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text if "://" in text else f"http://{text}")
        if url.scheme in ("http", "https") and url.host:
            return str(url)
    raise StartupError(f"{without_invite(typed)!r} is no address of a server, such as http://127.0.0.1:8000.")


def _hide_invites(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            without_invite(each) if isinstance(each, httpx.URL) and "invite" in each.params else each
            for each in record.args
        )
    return True


logging.getLogger("httpx").addFilter(_hide_invites)  # it logs each request's URL
