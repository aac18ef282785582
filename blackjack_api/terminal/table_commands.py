"""Commands that can be typed at any time: setting a name, listing the players, and running a private table."""

from collections.abc import Callable

from blackjack_api.client import RemoteTable
from blackjack_api.terminal.names import isolated, player_name
from blackjack_api.terminal.prompts import you_in
from blackjack_api.terminal.screen import Screen
from blackjack_api.values.views import TableView

HELP = """\
  name Kim   the name that others see, in any script
  who        who is here, with their usernames"""
OWNERS_HELP = """\
  link       the invite link; link new replaces it
  kick kim   remove a player, by username; the table gets a new link
  delete     close this table for good"""


def owns_private_table(view: TableView) -> bool:
    return view.private and you_in(view).owner and not view.tournament


def show_invite(screen: Screen, link: str) -> None:
    screen.say("Friends can open this link in a browser, or give it to blackjack play in quotes:")
    screen.show_link(link)


def _list_people(screen: Screen, view: TableView) -> None:
    people: list[tuple[str, str | None, object]] = [("Dealer", view.dealer.player, view.dealer.display_name)]
    people += [(f"Seat {seat.seat}", seat.player, seat.display_name) for seat in view.seats]
    people += [("Queue", *names) for names in zip(view.queue, view.queue_display_names, strict=True)]
    for place, username, display_name in people:
        if username:
            name, account = player_name(username, display_name), isolated(username)
            screen.say(f"  {place}: {account}" + ("" if name == account else f", shown as {name}"))


def run(screen: Screen, table: RemoteTable, view: TableView, answer: str, ask: Callable[[str], str]) -> bool:
    """Run the answer as one of these commands. Returns False if it is none of them."""
    word, _, rest = answer.strip().partition(" ")
    match word.lower(), rest.strip():
        case "name", name:
            name = table.client.set_display_name(name or ask("The name to show, or [Enter] for your username"))
            if you_in(view).seat is None or view.hot_seat:  # otherwise an event announces it
                screen.say(f"You are now called {isolated(name)}.")
        case "who", "":
            _list_people(screen, view)
        case "link" | "kick" | "delete", _ if not owns_private_table(view):
            raise ValueError("That is for the owner of a private table.")
        case "link", how if how.lower() in ("", "new"):
            show_invite(screen, table.renew_invite() if how else table.link())
        case "kick", "":
            raise ValueError("Type kick and a username. Type who to see them.")
        case "kick", username:
            table.kick(username)
            screen.say(f"{username} cannot come back: the old link has stopped working. Everyone else can stay.")
            show_invite(screen, table.link())
        case "delete", "":
            if ask("Close this table for good? [y]es [n]o").strip().lower() in ("y", "yes"):
                table.delete()
        case _:
            return False
    return True
