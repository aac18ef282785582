"""Works out which table a command is for: from a server and an id, or from a link."""

from blackjack_api.client import TableLink, find_link
from blackjack_api.client.addresses import server_url
from blackjack_api.values.errors import StartupError
from blackjack_api.values.ids import ME

# The server answers a wrong invite with `not_found`, so as not to reveal that a private table exists.
BAD_INVITE = "This invite does not work: it has been replaced, or the link was cut short. Ask for a new link."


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
