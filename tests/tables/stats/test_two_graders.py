from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

import psycopg
import pytest
from django.db import connection

from blackjack_api.core.db.sql import fetch_all, own_connection_parameters
from blackjack_api.core.db.transactions import write_transaction
from tables.models import Round
from tables.stats.services import grader
from tables.stats.services.grader import grade_rounds
from tests.tables.stats.conftest import WIN, play

pytestmark = [pytest.mark.postgres, pytest.mark.usefixtures("sound_books")]


@pytest.fixture
def db(committing_db):
    """The other grader must see the rounds."""


@contextmanager
def while_studying(action):
    """Has another connection act once, while a grader is at work on its rounds. Yields a list of the result."""
    results, rules_with_odds = [], grader.rules_with_odds

    def act():
        try:
            return action()
        finally:
            connection.close()

    def interrupted(*arguments):
        if not results:
            results.append(None)
            with ThreadPoolExecutor(1) as another:
                results[0] = another.submit(act).result()
        return rules_with_odds(*arguments)

    with patch.object(grader, "rules_with_odds", interrupted):
        yield results


def stages():
    return dict(Round.objects.values_list("number", "stage"))


def test_a_grader_passes_over_the_rounds_that_another_has_taken(player):
    for _ in range(2):
        play(player, WIN)
    with while_studying(lambda: (grade_rounds(), stages())) as seen:
        grade_rounds(1)
    assert seen == [(False, {1: Round.GRADED, 2: Round.UNGRADED})]
    assert (player.get("/me/stats")["decisions"], player.get("/me/stats")["ungraded_hands"]) == (2, 0)


def test_a_grader_at_work_lets_postgres_clear_away_old_versions_of_rows(player):
    play(player, WIN)
    holds = "SELECT state, backend_xid, backend_xmin FROM pg_stat_activity WHERE pid = %s"
    [(own,)] = fetch_all("SELECT pg_backend_pid()")
    with while_studying(lambda: fetch_all(holds, [own])) as seen:
        grade_rounds()
    assert seen == [[("idle in transaction", None, None)]]


def test_a_round_that_is_being_changed_is_graded_afterwards_and_once(player):
    for _ in range(2):
        play(player, WIN)
    with psycopg.connect(**own_connection_parameters()) as another:
        another.execute("SELECT 1 FROM tables_round WHERE number = 2 FOR NO KEY UPDATE")
        grade_rounds()
        assert stages()[2] == Round.UNGRADED
    grade_rounds()
    assert (player.get("/me/stats")["decisions"], player.get("/me/stats")["ungraded_hands"]) == (2, 0)


def test_rounds_are_claimed_along_the_index_of_those_that_wait(db):
    with write_transaction():
        fetch_all("SELECT set_config('enable_seqscan', 'off', true)")
        assert "rounds_to_grade" in str(fetch_all(f"EXPLAIN {grader._CLAIM}", [80, 40]))
