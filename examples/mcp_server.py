"""An MCP server through which a model can play: python examples/mcp_server.py URL

It needs `pip install mcp`, and talks over stdio. It plays with the token in BLACKJACK_TOKEN, or else as a new player.
"""

import os
import secrets
import sys
from contextlib import contextmanager
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from blackjack_api.client import ApiError, Client, TableView, Unreachable

INSTRUCTIONS = """Blackjack for play money. To play at once, call bet, and then move until the round is over.
A card is its rank and suit, such as TH for the ten of hearts, and ?? lies face down. Each result ends with what you
can do next. Other tables have other games and other players, and a clock that stands for you if you are slow."""

Table = Annotated[str, Field(min_length=1, description="An id from list_tables, or @me to play alone.")]

server = MCPServer("blackjack", instructions=INSTRUCTIONS, log_level="WARNING")
tool = server.tool(structured_output=False)
client = Client(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000", os.getenv("BLACKJACK_TOKEN"), patience=10)
shown: dict[str, TableView] = {}  # the latest view of each table, so that a late move is not played on a later turn


@contextmanager
def plain_errors():
    """Turn a refusal into a tool error, whose words the model gets to read."""
    try:
        if not client.token:
            client.register(f"model-{secrets.token_hex(4)}", bot=True)
        yield
    except (ApiError, Unreachable) as error:
        raise ToolError(str(error)) from None


def cards(held) -> str:
    return " ".join(card or "??" for card in held)


def next_steps(view: TableView) -> str:
    you = view.you
    if "bet" in you.actions:
        return f"bet {view.rules['min_bet']} to {you.max_bet}"
    if you.actions:
        legal = [each for each in you.options if each.legal]
        return "move " + ", ".join(each.action + f" (costs {each.cost})" * (each.cost != "0.00") for each in legal)
    if view.status != "open" and view.phase == "betting":
        return f"choose another table, since this one is {view.status}"
    if you.seat is None and you.queue_position is None and not view.rules["drop_in"]:
        return "join"
    funds = you.bankroll or next((seat.stake for seat in view.seats if seat.seat == you.seat), None)
    has_bet = any(seat.seat == you.seat and seat.bet != "0.00" for seat in view.seats)
    if view.phase == "betting" and not has_bet and funds and float(funds) < float(view.rules["min_bet"]):
        return "nothing, since you cannot afford the minimum bet here"
    return "look, with wait set, until it is your turn"


def show(table: str, view: TableView) -> str:
    """Describe a view in a few lines. Other players' names are left out: they could hold words meant for the model."""
    shown[table], you, lines = view, view.you, []
    seat = next((each for each in view.seats if each.seat == you.seat), None)
    if view.phase != "betting":
        lines.append(f"Dealer: {cards(view.dealer.cards)}")
        for index, hand in enumerate(seat.hands if seat else ()):
            total = f"{'soft ' * bool(hand.soft)}{hand.total}"
            lines.append(f"Your hand {index + 1}: {cards(hand.cards)} ({total}), bet {hand.bet}, {hand.status}")
    elif seat and seat.bet != "0.00":
        lines.append(f"Your bet of {seat.bet} is waiting for the deal.")
    if (result := you.last_result) and (view.phase == "betting" or result.round == view.round - 1):
        hands = ", ".join(f"{cards(hand.cards)} ({hand.total}, {hand.outcome})" for hand in result.hands)
        lines.insert(0, f"Round {result.round} is over: {hands} against {cards(result.dealer_cards)}. Net {result.net}")
    if you.bankroll or seat:
        lines.append(f"Bankroll: {you.bankroll}" if you.bankroll else f"Your chips here: {seat.stake}")
    return "\n".join([*lines, f"Next: {next_steps(view)}"])


@tool
def list_tables() -> str:
    """List up to 50 open tables, with their games and bet limits. You need none of them to play alone at @me."""
    with plain_errors():
        tables = client.request("GET", "/tables", status="open", limit=50)["results"]
    lines = (
        f"{each['id']}: {each['variant']}, bets {rules['min_bet']} to {rules['max_bet']},"
        f" {each['seated']} of {rules['seats']} seats taken, {'just bet' if rules['drop_in'] else 'join first'}"
        for each in tables
        for rules in [each["rules"]]
    )
    return "\n".join(["@me: alone against the house, just bet", *lines])


@tool
def look(
    table: Table = "@me",
    wait: Annotated[int, Field(ge=0, le=25, description="Seconds to wait until you can bet or move.")] = 0,
) -> str:
    """Show your cards, the dealer's, your last result and what you can do next. It changes nothing."""
    with plain_errors():
        return show(table, client.table(table).view(wait=wait or None))


@tool
def bet(amount: Annotated[float | str, Field(description='Such as 10, or "max".')], table: Table = "@me") -> str:
    """Bet on the next round. At @me the cards come at once, and elsewhere when the others have had time to bet."""
    with plain_errors():
        return show(table, client.table(table).bet(amount))


@tool
def move(
    action: Annotated[str, Field(description="One of the moves that the last result offered, such as hit or stand.")],
    table: Table = "@me",
    take: Annotated[bool | None, Field(description="For insurance: true takes it, and false declines it.")] = None,
    amount: Annotated[float | None, Field(description="For a buy in Pontoon, or a move for less.")] = None,
) -> str:
    """Make a move on your turn. It is for the hand whose status is `playing`."""
    with plain_errors():
        seen = shown.get(table) or client.table(table).view()
        if action not in [option.action for option in seen.you.options]:  # it becomes part of a URL
            raise ToolError(f"That move is not on offer. Next: {next_steps(seen)}")
        return show(table, client.table(table).move(action, seen, take=take, amount=amount))


@tool
def join(table: Table, buy_in: Annotated[float | None, Field(description="The chips to bring.")] = None) -> str:
    """Sit down at a table that says "join first". Your chips stay there until you leave."""
    with plain_errors():
        return show(table, client.table(table).join(buy_in))


@tool
def leave(table: Table) -> str:
    """Leave a table that you joined. Your chips go back to your bankroll, after any hand that you are in."""
    with plain_errors():
        shown[table] = client.table(table).leave()
        return f"You left {table}. Bankroll: {client.me()['bankroll']}"


if __name__ == "__main__":
    server.run()
