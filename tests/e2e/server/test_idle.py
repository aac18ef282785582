"""A real server that has gone quiet, and must still notice outages, deadlines and other processes' writes."""

import time

import pytest

from scripts.postgres import Postgres, find_programs
from tests.e2e.server.test_outages import doubles, frozen, is_ready, on_eleven
from tests.support.callers import Caller
from tests.support.receiver import Receiver
from tests.support.servers import Site, eventually
from tests.support.streams import open_stream

pytestmark = pytest.mark.slow


def wait_until_quiet(site):
    """No beat has been written for longer than anything stays awake after one."""
    eventually(lambda: site.query("SELECT beat_at FROM core_pulse")[0][0] < 1000 * (time.time() - 2.5), 60)


def test_an_outage_in_a_quiet_spell_or_at_its_end_costs_no_time(site):
    server = site.serve()
    player = server.register()
    table, before = on_eleven(player, turn_seconds=600)
    hurried = player.open_table("5D 7C 6D TC 9C", turn_seconds=2)
    player.post(f"{hurried}/join")
    with open_stream(player, table, last_id=before["version"]):
        wait_until_quiet(site)
        assert is_ready(server)
        with frozen(server.popen.pid):
            time.sleep(1.5)
            thawed_at = time.time()
        state = f"SELECT state ->> 'deadline' FROM tables_table WHERE id = '{table.rpartition('/')[2]}'"
        eventually(lambda: int(site.query(state)[0][0]) >= 1000 * (thawed_at + 599.9))

    wait_until_quiet(site)
    view = player.post(f"{hurried}/bet", amount=10)
    server.kill()
    time.sleep(2.5)
    assert doubles(Caller(site.serve().http, token=player.token), hurried, view)


def test_a_clock_in_another_process_wakes_for_a_webhook_and_a_deadline(site):
    server = site.serve("--no-clock")
    site.start("clock").wait_for("running")
    with Receiver() as receiver:
        app, secret = server.add_app("--webhook", receiver.url)
        user = app.acting_for("ann")
        user.get("/me")
        player = server.register()
        table = player.open_table("5D 7C 6D TC 9C", turn_seconds=1)
        player.post(f"{table}/join")
        wait_until_quiet(site)
        player.post(f"{table}/bet", amount=10)
        app.post("/app/players/ann/adjustments", amount=5, reason="Daily")
        # Both limits are far below the quiet pause of the deadlines' job.
        eventually(lambda: any(each["data"].get("amount") == "5.00" for each in receiver.events(secret)), 15)
        eventually(lambda: player.get(table)["seats"][0]["last_action"] == "timeout", 15)


def test_a_stream_ends_when_another_program_revokes_its_token(site):
    player = site.serve().register()
    with open_stream(player, "/tables/classic") as frames:
        next(frames)
        wait_until_quiet(site)
        site.query("UPDATE accounts_token SET expires_at = 1")
        assert list(frames) == []


@pytest.mark.postgres
@pytest.mark.skipif(find_programs() is None, reason="needs Postgres's programs, to run one of its own")
def test_a_quiet_worker_is_not_ready_once_the_database_is_read_only(tmp_path):
    with Postgres(fsync="off") as postgres, Site(tmp_path, postgres.url()) as site:
        server = site.serve("--no-clock")  # so that only the heartbeat can notice
        for name, value in (("default_transaction_read_only", "on"), ("synchronous_standby_names", "absent")):
            wait_until_quiet(site)
            site.query(f"ALTER SYSTEM SET {name} = '{value}'")
            site.query("SELECT pg_reload_conf()")
            eventually(lambda: not is_ready(server))
            site.query(f"ALTER SYSTEM RESET {name}")
            site.query("SELECT pg_reload_conf()")
            eventually(lambda: is_ready(server))
