"""An exception that nobody expected is logged, and the work goes on."""

import asyncio
from unittest import mock

from blackjack_api.server import heartbeat, pools
from tables.live.services import hub, table_changes
from tables.live.services.waits import Watcher


def logged(caplog):
    return [record.exc_info[0] for record in caplog.records]


def test_the_heartbeat_goes_on(monkeypatch, caplog):
    monkeypatch.setattr(pools, "drop_broken_connection", mock.Mock(side_effect=ValueError))  # nor may its thread die
    monkeypatch.setattr(heartbeat, "_beat", mock.Mock(side_effect=[ZeroDivisionError, 60]))
    beating = heartbeat.Heartbeat(pools.WorkerPool("moves", 1, capacity=10))

    async def scene():
        task = asyncio.create_task(beating.keep_beating())
        async with asyncio.timeout(20):
            while not beating.is_steady:
                await asyncio.sleep(0.01)
        task.cancel()

    asyncio.run(scene())
    assert logged(caplog) == [ZeroDivisionError]


def test_the_hub_goes_on_polling(monkeypatch, caplog):
    monkeypatch.setattr(hub, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(hub, "ON_POSTGRES", False)
    monkeypatch.setattr(hub.wakeups, "local_listeners", [])
    monkeypatch.setattr(hub, "revoked_among", lambda credentials: set())
    monkeypatch.setattr(hub, "is_under_maintenance", lambda: False)
    monkeypatch.setattr(table_changes, "_read_change", mock.Mock(side_effect=KeyError))
    monkeypatch.setattr(hub, "_read_versions", mock.Mock(side_effect=[ZeroDivisionError, {}]))  # then it is deleted

    async def scene():
        watching = hub.Hub()
        watching.start()
        with watching.listen(Watcher("classic", None, None, lambda state: False)) as listener:
            await asyncio.wait_for(listener.wakeup.wait(), 20)
            is_closed = listener.closed
        watching.close()
        return is_closed

    assert (asyncio.run(scene()), set(logged(caplog))) == (True, {KeyError, ZeroDivisionError})
