from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.callers import Caller, sit_and_bet
from tests.support.forms import form_values
from tests.support.pgbouncer import PGBOUNCER, pgbouncer
from tests.support.servers import ADMIN_PASSWORD, eventually
from tests.support.streams import open_stream

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(PGBOUNCER is None, reason="needs PgBouncer")]

HERE = "datname = current_database()"
LOCKS = f"SELECT pid FROM pg_locks JOIN pg_database ON oid = database WHERE locktype = 'advisory' AND {HERE}"
LISTENERS = f"SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN%' AND {HERE}"


def test_two_nodes_migrate_play_and_leave_nothing_in_the_pooled_connections(empty_site):
    with pgbouncer(empty_site) as url:
        empty_site.environment |= {"DATABASE_URL": url, "BLACKJACK_PREPARED_STATEMENTS": "off"}
        polling = empty_site.serve()
        assert empty_site.query(LOCKS) == []
        listening = empty_site.serve(BLACKJACK_DIRECT_DATABASE_URL=empty_site.database_url)
        polling.wait_for("Set BLACKJACK_DIRECT_DATABASE_URL")
        assert len(eventually(lambda: empty_site.query(LISTENERS))) == 1

        player = polling.register()
        for mover, watcher in ((polling, listening), (listening, polling)):
            table, caller = player.open_table("KD 9S QD 9H"), Caller(mover.http, token=player.token)
            with open_stream(watcher.visitor, table) as frames:
                sit_and_bet(table, caller)
                caller.post(f"{table}/stand")
                assert next(data for name, _, data in frames if name == "settled")["results"][0]["net"] == "10.00"
        assert "pooler" not in listening.output
        assert empty_site.run("audit").returncode == 0


def test_a_pooler_that_refuses_startup_options_serves_every_admin_form(site):
    with pgbouncer(site, more="") as url:
        site.environment |= {"DATABASE_URL": url, "BLACKJACK_PREPARED_STATEMENTS": "off"}
        site.environment["BLACKJACK_DIRECT_DATABASE_URL"] = site.database_url
        assert "set BLACKJACK_STARTUP_OPTIONS=off" in site.run("audit").stderr
        server = site.serve(BLACKJACK_STARTUP_OPTIONS="off")
        assert "no lock_timeout" in server.output
        assert "SET jit = 'off'" in server.output
        login = form_values(server.http.get("/admin/login/")) | {"username": "admin", "password": ADMIN_PASSWORD}
        server.http.post("/admin/login/", data=login)
        forms = ["/admin/accounts/player/add/", "/admin/accounts/player/1/change/", "/admin/auth/group/1/change/"]
        with ThreadPoolExecutor(6) as pool:
            assert {page.status_code for page in pool.map(server.http.get, forms * 10)} == {200}
