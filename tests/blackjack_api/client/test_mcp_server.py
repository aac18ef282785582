"""The MCP example, driven over stdio by the SDK's client."""

import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support.servers import ROOT
from tests.support.stored import table_id

pytestmark = pytest.mark.slow


def session(server, script, **environment):
    """Run `script(call, tools)`. A call gives its text, and an error's starts with "Error"."""

    async def run():
        arguments = [str(ROOT / "examples" / "mcp_server.py"), server.url]
        inherited = os.environ | {"no_proxy": "127.0.0.1", "BLACKJACK_TOKEN": ""}
        program = StdioServerParameters(command=sys.executable, args=arguments, env=inherited | environment)
        async with Client(program, read_timeout_seconds=60) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                (text,) = (each.text for each in result.content)
                assert result.is_error == text.startswith("Error"), text
                assert "bj_" not in text  # a token
                return text

            await script(call, (await client.list_tools()).tools)

    asyncio.run(run())


def test_a_model_plays_a_round_and_reads_its_refusals(server):
    player = server.register()
    table = table_id(player.open_table("5S 9C 6H 9D 9H"))

    async def script(call, tools):
        described = [each.name for each in tools if each.description]
        assert described == ["list_tables", "look", "bet", "move", "join", "leave"]
        assert await call("look", table=table) == "Next: join"
        assert await call("join", table=table, buy_in=100) == "Your chips here: 100.00\nNext: bet 1.00 to 100.00"
        assert "500.00" in await call("bet", table=table, amount=600)
        assert (await call("bet", table=table, amount=10)).splitlines() == [
            "Dealer: 9C ??",
            "Your hand 1: 5S 6H (11), bet 10.00, playing",
            "Your chips here: 90.00",
            "Next: move hit, stand, double (costs 10.00)",
        ]
        assert (await call("move", table=table, action="split")).startswith("Error")
        assert "not on offer. Next: move hit" in await call("move", table=table, action="../../me/tokens")
        over = await call("move", table=table, action="double")
        assert over.startswith("Round 1 is over: 5S 6H 9H (20, win) against 9C 9D. Net 20.00\n")
        assert player.get(f"/tables/{table}")["seats"][0]["stake"] == "120.00"
        assert await call("leave", table=table) == f"You left {table}. Bankroll: 1000.00"
        assert "nowhere" in await call("look", table="nowhere")

    session(server, script, BLACKJACK_TOKEN=player.token)


def test_without_a_token_it_plays_alone_and_at_a_drop_in_table(server):
    table = table_id(server.admin().open_table(practice=False, drop_in=True, bet_seconds=1))

    async def script(call, _):
        assert "\nclassic: blackjack, bets 1.00 to 500.00" in await call("list_tables")
        assert await call("look") == "Bankroll: 1000.00\nNext: bet 1.00 to 500.00"
        assert "Your bet of 2.50 is waiting" in await call("bet", table=table, amount=2.5)
        for place, text in ((table, await call("look", table=table, wait=20)), ("@me", await call("bet", amount=5))):
            last = await call("move", table=place, action="stand") if "Next: move" in text else text
            assert last.startswith("Round 1 is over")

    session(server, script)
