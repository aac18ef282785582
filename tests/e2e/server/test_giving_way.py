import asyncio
import threading

from blackjack_api.server import pools
from blackjack_api.server.heartbeat import Heartbeat


def test_other_work_waits_for_a_lone_move_although_the_heart_beats_meanwhile(monkeypatch):
    monkeypatch.setattr(pools, "PASS_SECONDS", 60)
    monkeypatch.setattr(pools, "drop_broken_connection", lambda: None)
    monkeypatch.setattr("blackjack_api.server.heartbeat._beat", lambda: 1)
    moves, move_may_end = pools.Lane("moves", regular=2, room=10), threading.Event()

    async def scene():
        move = asyncio.create_task(moves.run(move_may_end.wait))
        other_work = asyncio.create_task(moves.let_pass_on_loop())
        await asyncio.sleep(0.02)
        await Heartbeat(moves).beat()
        await asyncio.sleep(0.02)
        has_waited = not other_work.done()
        move_may_end.set()
        await asyncio.wait_for(asyncio.gather(move, other_work), 10)
        return has_waited

    assert asyncio.run(scene())
