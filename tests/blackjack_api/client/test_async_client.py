import asyncio
import subprocess
import sys
import threading
from contextlib import aclosing

import httpx
import pytest

from blackjack_api.client import ApiError, AsyncApp, AsyncClient, Client, Unreachable
from tests.support.servers import ROOT


def test_it_retries_streams_pages_and_raises_as_the_blocking_one_does(server):
    to_lose = []

    async def lose(response):
        if to_lose and to_lose.pop():
            raise httpx.ReadError("lost on the way back")

    async def play():
        async with AsyncClient(server.url, server.register().token) as client:
            client._transport.http.event_hooks["response"] = [lose]
            table = await client.open_table("T", practice=True, script=2 * ["TS", "9C", "KH", "9D"])
            await table.join(100)
            to_lose.append(1)
            async with aclosing(table.stream()) as frames:
                assert (await anext(frames)).name == "snapshot"
                to_lose.append(1)
                assert ((await table.top_up(5)).seats[0].stake, to_lose) == ("105.00", [])
                assert (await anext(frames)).data["stake"] == "105.00"
            for _ in range(2):
                await table.move("stand", await table.bet(10))
            assert [each["number"] async for each in client.pages(f"{table.path}/rounds", limit=1)] == [2, 1]
            with pytest.raises(ApiError) as error:
                await anext(client.table("nowhere").stream())
            assert error.value.code == "not_found"
        async with AsyncClient(server.url.replace("http", "https")) as client:
            with pytest.raises(Unreachable, match="not speak HTTPS"):
                await client.tables()

    asyncio.run(play())


def test_long_polls_take_no_threads_keep_no_move_waiting_and_can_be_cancelled(server, app_key):
    async def wait():
        async with AsyncApp(server.url, app_key) as app:
            player, threads = app.act_for("patient"), threading.active_count()
            await player.me()
            polls = [asyncio.create_task(player.turns(wait=30)) for _ in range(105)]  # httpx's own cap is 100
            await asyncio.sleep(0)
            assert (await app.adjust("patient", 1, "Tip")).bankroll == "1001.00"
            assert (any(poll.done() for poll in polls), threading.active_count()) == (False, threads)
            for poll in polls:
                poll.cancel()
            await asyncio.wait(polls)
            assert all(poll.cancelled() for poll in polls)
            assert await player.turns() == []

    asyncio.run(wait())


def test_the_blocking_client_works_inside_a_loop_and_through_an_overridden_request(server):
    paths = []

    class Noting(Client):
        def request(self, method, path, body=None, **query):
            paths.append(path)
            return super().request(method, path, body, **query)

    async def as_in_a_notebook():
        with Noting(server.url) as client:
            assert next(client.table("classic").stream()).data["id"] == client.table("classic").view().id

    asyncio.run(as_in_a_notebook())
    assert paths == ["/tables/classic"]


@pytest.mark.slow
def test_callers_of_both_twins_get_their_types(tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\nstrict = True\nfollow_imports = silent")
    (tmp_path / "caller.py").write_text("""
from typing import assert_type
from blackjack_api.client import App, AppEvent, AsyncApp, AsyncRemoteTable, RemoteTable, TableView

async def use(app: App, twin: AsyncApp) -> None:
    assert_type(app.act_for(1).open_table("T"), RemoteTable)
    assert_type(await twin.act_for(1).open_table("T"), AsyncRemoteTable)
    assert_type(app.act_for(1).own_table().bet(1), TableView)
    assert_type(await twin.table("t").kick("ana"), TableView)
    assert_type(next(app.follow()), AppEvent)
    assert_type(await anext(twin.follow()), AppEvent)
    app.adjust("ana", 1.5, "Tip")  # type: ignore[arg-type]
    twin.delete_player("ana")  # type: ignore[unused-coroutine]
""")
    options = [f"--config-file={tmp_path / 'mypy.ini'}", f"--cache-dir={tmp_path / 'cache'}"]
    command = [sys.executable, "-m", "mypy", *options, tmp_path / "caller.py", "examples/chat_bot.py"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
