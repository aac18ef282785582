"""A request's work must not grow with data that it does not show. `benchmarks/growth.py` times it, on Postgres too.

SQLite plans without statistics, so the number of its instructions is the same in every run.
"""

import pytest
from django.db import connection

from tables.lobby.services.opening import open_table
from tables.models import Hand
from tables.players.services import deletion
from tables.stats.services.grader import grade_rounds
from tests.support.crowds import add_copies, add_hands, add_users, play_a_hand
from tests.support.stored import real_table, table_id

pytestmark = pytest.mark.sqlite

FEW, MORE = range(1, 101), range(101, 3001)
BOARDS = (
    *("", "by=worth", "by=accuracy&min_hands=0", "period=week", "period=day&tz=Asia/Kolkata", "table={table}"),
    *("table={table}&by=accuracy&min_hands=0", "since=2020-01-01T10:07:00Z"),
)


def instructions(action):
    counted = []
    connection.connection.set_progress_handler(lambda: counted.append(1), 1)
    try:
        action()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(counted)


def growing(actions, add):
    """The labels of the actions that do more work with thirty times the data."""
    work = []
    for numbers in (FEW, MORE):
        add(numbers)
        work.append({label: instructions(action) for label, action in actions.items()})
    # To pass over a row takes at least one instruction. Less than that is chance, such as a new shoe or a new minute.
    return {label: (few, work[1][label]) for label, few in work[0].items() if work[1][label] - few >= len(MORE)}


def reads(caller, paths):
    return {path: lambda path=path: caller.get(path) for path in paths}


def test_a_page_of_hands(player, staff):
    rare, usual = (table_id(real_table(staff)) for _ in range(2))
    for table in (rare, usual):
        play_a_hand(player, f"/tables/{table}")
    queries = ("", f"table={rare}", f"table={usual}", "since=2020-01-01", f"table={rare}&since=2020-01-01")
    paths = [*(f"/me/hands?{query}" for query in queries), player.get("/me/hands?limit=1")["next"].partition("/v1")[2]]
    paths += ["/me/stats?since=2001-01-01T10:07:00Z&until=2001-01-02T10:07:00Z"]
    assert growing(reads(player, paths), lambda numbers: add_hands(usual, numbers)) == {}


@pytest.mark.parametrize("practice", [False, True])
def test_an_export_does_the_same_work_for_each_hand(player, staff, monkeypatch, practice):
    monkeypatch.setattr("accounts.ledger.api.statements.CSV_PAGE", 20)
    table = player.open_table() if practice else real_table(staff)
    play_a_hand(player, table)
    work = []
    for numbers in (range(1, 201), range(201, 1001)):
        add_hands(table_id(table), numbers)
        work.append(instructions(lambda: list(player.send("GET", "/me/export").streaming_content)))
    assert Hand.objects.filter(practice=practice).count() == 1001
    assert work[0] < work[1] < 5.5 * work[0]


@pytest.mark.parametrize("dealer", [False, True])
@pytest.mark.parametrize("seats", [1, 2])
def test_an_overflow_join(visitor, seats, dealer):
    """With one seat every copy is full, so that a join opens another. With two, a player finds room in all."""

    def join():
        return visitor.register().post("/tables/pontoon/join", overflow=True, dealer=dealer)["id"]

    open_table(name="Pontoon", variant="pontoon", rules={"seats": seats})
    while join() != "pontoon--2":
        pass
    assert growing({"join": join}, lambda numbers: add_copies("pontoon--2", numbers)) == {}


def test_an_apps_users_and_groups(app, visitor, monkeypatch):
    monkeypatch.setattr(deletion, "ERASING_SECONDS", 60)
    table = real_table(app)
    for user in ("member", "stranger"):
        app.ok("PUT", f"/app/players/{user}", {"groups": [f"{user}s"]})
        play_a_hand(app.acting_for(user), table)
    grade_rounds()
    boards = [f"/leaderboard?group=members&{query}".format(table=table_id(table)) for query in BOARDS]
    actions = reads(app, [*boards, "/app/players", "/app/players?group=members"]) | {
        "a new user": lambda: app.ok("PUT", "/app/players/new", {"display_name": "New", "groups": ["new"]}),
        "a deletion": lambda: app.ok("DELETE", "/app/players/new"),
        "a sign-up outside the app": visitor.register,
    }
    assert growing(actions, lambda numbers: add_users("stranger", numbers)) == {}
    assert [each["external_id"] for each in app.all_of(boards[0])] == ["member"]
