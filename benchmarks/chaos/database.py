"""A Postgres primary with a synchronous standby, run as Patroni would run them."""

import time
from contextlib import ExitStack, contextmanager

import psycopg

from benchmarks.chaos.cluster import wait_until
from scripts.postgres import Postgres

SETTINGS = {"fsync": "on", "wal_keep_size": "128MB", "wal_retrieve_retry_interval": "100ms", "max_connections": "200"}
_OWN_SESSION = "-c default_transaction_read_only=off -c statement_timeout=60s"
_IS_SYNCHRONOUS = "SELECT 1 FROM pg_stat_replication WHERE state = 'streaming' AND sync_state = 'sync'"


class Pair:
    def __init__(self, primary, standby):
        self.primary, self.standby = primary, standby

    def url(self):
        return f"{self.primary.url().removesuffix('/postgres')},127.0.0.1:{self.standby.port}/postgres"

    def _run(self, *statements):
        """On the primary. Returns the rows of the last."""
        with psycopg.connect(self.primary.url(), autocommit=True, options=_OWN_SESSION) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _configure(self, change):
        self._run(f"ALTER SYSTEM {change}", "SELECT pg_reload_conf()")
        time.sleep(0.1)  # each process reads it for itself

    def promote(self):
        """The standby was copied while commits waited for nobody, so they do not wait now."""
        self.standby.promote()
        self.primary, self.standby = self.standby, self.primary

    def rebuild_standby(self):
        self.standby.follow(self.primary)
        self._configure("SET synchronous_standby_names = '*'")
        self.wait_for_standby()

    def wait_for_standby(self):
        wait_until("the standby streams", lambda: self._run(_IS_SYNCHRONOUS))
        # Once this commit returns, the standby also has all that was committed without it.
        self._run("SELECT pg_logical_emit_message(true, 'chaos', '')")

    @contextmanager
    def read_only(self, name, *, cut_sessions):
        """Open sessions turn read-only, and back. Those made meanwhile stay so, by the database's own setting."""
        try:
            self._run(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
            self._configure("SET default_transaction_read_only = on")
            if cut_sessions:
                self._run(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
            yield
        finally:
            self._run(f"ALTER DATABASE {name} RESET default_transaction_read_only")
            self._configure("RESET default_transaction_read_only")


@contextmanager
def replicated_postgres():
    with ExitStack() as stack:
        primary, standby = stack.enter_context(Postgres(**SETTINGS)), Postgres(**SETTINGS)
        stack.push(standby)  # not entered: its data is a copy
        pair = Pair(primary, standby)
        pair.rebuild_standby()
        yield pair
