import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tables.live.services.table_changes import read_changes
from tables.play.store.states import read_events
from tests.support.stored import table_id
from tests.support.streams import open_stream


class TestOnPostgres:
    @pytest.fixture
    def db(self, committing_db):
        """Queries are not shared inside a transaction."""

    @pytest.mark.postgres
    def test_tables_share_their_queries_and_one_that_is_gone_fails_alone(self, player, other):
        tables = [player.open_table() for _ in range(3)]
        for table, callers in zip(tables, [[player], [other, player], [other]], strict=True):
            for caller in callers:
                caller.post(f"{table}/join")
        versions = {table_id(table): player.get(table)["version"] for table in tables}
        with CaptureQueriesContext(connection) as queries:
            changes = read_changes(dict.fromkeys(versions, 0))
        assert len(queries) == 3
        assert {key: (each.snapshot.state.id, each.events) for key, each in changes.items()} == {
            key: (key, read_events(key, 0, version)) for key, version in versions.items()
        }
        assert set(read_changes(dict.fromkeys([*versions, "gone"], 0))) == set(versions)


def test_a_streams_largest_bet_is_within_the_viewers_own_limits(server):
    careful, bold, table = server.register(), server.register(), server.admin().open_table(practice=False)
    careful.ok("PUT", "/me/limits", {"max_bet": 5})
    with open_stream(careful, table, "?views=true") as first, open_stream(bold, table, "?views=true") as second:
        version = [each.post(f"{table}/join", buy_in=100)["version"] for each in (careful, bold)][-1]
        views = [
            next(data for name, number, data in frames if (name, number) == ("snapshot", version))
            for frames in (first, second)
        ]
    assert [view["you"]["max_bet"] for view in views] == ["5.00", "100.00"]
