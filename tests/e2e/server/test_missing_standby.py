"""A Postgres whose commits wait for a synchronous standby that is not there."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from scripts.postgres import Postgres, find_programs
from tests.e2e.server.test_outages import doubles, is_ready, on_eleven
from tests.support.callers import Caller, expect_problem
from tests.support.servers import Site, eventually

pytestmark = [
    pytest.mark.postgres,
    pytest.mark.skipif(find_programs() is None, reason="needs Postgres's programs, to run one of its own"),
]
NOTICED = "Commits wait for a synchronous standby"


@pytest.fixture(scope="module")
def own_site(tmp_path_factory):
    """The setting is the whole server's, so no other test may share this one."""
    with Postgres(fsync="off") as postgres, Site(tmp_path_factory.mktemp("standby"), postgres.url()) as site:
        yield site


@contextmanager
def standby_missing(site):
    def configure(names):
        site.query(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        site.query("SELECT pg_reload_conf()")

    configure("absent")
    try:
        yield
    finally:
        configure("")


def waiting_commits(site):
    return set(site.query("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))


def test_writes_are_refused_reads_go_on_and_no_more_backends_wait(own_site):
    server, clock = own_site.serve("--no-clock"), own_site.start("clock")
    clock.wait_for("running")
    player, newcomer = server.register(), server.register()
    table, view = on_eleven(player, turn_seconds=4)
    full = player.open_table(seats=1)
    player.post(f"{full}/join")
    newcomer.post(f"{full}/join")

    def register(name):
        return server.visitor.send("POST", "/players", {"username": name})

    with standby_missing(own_site), ThreadPoolExecutor(8) as pool:
        eventually(lambda: waiting_commits(own_site))
        caught = list(pool.map(register, [f"caught{number}" for number in range(8)]))  # more than there are threads
        assert {expect_problem(each, "busy")["status"] for each in caught} == {503}
        clock.wait_for(NOTICED)
        server.wait_for(NOTICED)
        waiting = waiting_commits(own_site)
        for number in range(10):
            for refused in (register(f"refused{number}"), player.send("POST", f"{table}/double")):
                assert "Nothing was done" in expect_problem(refused, "busy")["detail"]
            expect_problem(newcomer.send("GET", "/tables/@me"), "busy")  # a read that would create the table
            assert player.get(table)["turn"] == view["turn"]
            assert newcomer.get(full)["queue"] == [newcomer.name]  # which would otherwise note that they are there
            time.sleep(0.3)
        assert (player.send("POST", "/odds", {"rules": {"decks": 0}}).status_code, is_ready(server)) == (400, False)
        assert waiting_commits(own_site) == waiting  # none was added, and none was cancelled
        assert own_site.query("SELECT username FROM accounts_player WHERE username LIKE 'caught%'") == []

    assert doubles(player, table, view)
    eventually(lambda: is_ready(server))
    assert own_site.query("SELECT username FROM accounts_player WHERE username LIKE 'refused%'") == []
    assert "Traceback" not in server.output + clock.output
    server.kill()
    clock.kill()


def test_a_start_without_the_standby_costs_nobody_a_turn(own_site):
    """The commit that waits is then the note of the outage itself, which goes on long after that note was written."""
    server = own_site.serve()
    player = server.register()
    table, view = on_eleven(player, turn_seconds=2)
    server.kill()
    with standby_missing(own_site):
        time.sleep(1)
        server = own_site.serve()
        server.wait_for(NOTICED)
        time.sleep(1.5)
        ((still_missing_at,),) = own_site.query("SELECT extract(epoch FROM clock_timestamp()) * 1000")
    assert doubles(Caller(server.http, token=player.token), table, view)
    assert own_site.query("SELECT max(ended) FROM core_outage WHERE table_id = ''")[0][0] > still_missing_at
    server.kill()
