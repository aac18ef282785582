"""The table that a command is pointed at: by a server and an id, or by a link."""

from blackjack_api.client import TableLink, find_link
from blackjack_api.client.addresses import server_url
from blackjack_api.values.errors import StartupError
from blackjack_api.values.ids import ME


def is_own(table_id: str | None) -> bool:
    return (table_id or "").strip().lower() == ME


def link_among(url: str | None, table: str | None) -> TableLink | None:
    """A link may be given for either. Whatever is given for the other must agree with it."""
    if link := find_link(table or ""):
        if url and server_url(url) != link.server:
            raise StartupError(f"That link is for {link.server}, not for {server_url(url)}. Give only the link.")
    elif (link := find_link(url or "")) and table and table.strip().lower() != link.table:
        raise StartupError("A link names its table. Give only the link.")
    return link


def why_not_found(table_id: str, invite: str | None) -> str | None:
    """The server does not say that a private table exists. None where its own answer is all that is known."""
    if is_own(table_id):
        return f"This server has no {ME}. Choose one of its tables."
    if invite:
        return "This invite does not work: it has been replaced, or the link was cut short. Ask for a new link."
    return None
