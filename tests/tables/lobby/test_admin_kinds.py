"""Copies, private tables and own tables in the admin."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Player
from tables.models import DayTally, Round
from tests.support.admin_pages import FLOOR, last_logged, words
from tests.support.forms import form_values, submit
from tests.support.operators import employ, player_page
from tests.support.servers import ON_POSTGRES
from tests.support.stored import real_table, stack_cards, stored_state, table_id
from tests.tables.stats.test_admin_report import REPORT, download

# These partial indexes hold no own table.
READS_EVERY_TABLE = (
    "(SCAN|Seq Scan on) tables_table(?! USING INDEX tables_(open_in_private|for_practice|of_tournament))"
)
CROWD = """
INSERT INTO tables_table (id, variant, practice, listed, solo, created_at, changed_at, state, name, status, version)
SELECT 'own--p0' || n, 'blackjack', false, false, true, now(), now(), '{}', '', 'open', 0
FROM generate_series(1, 20000) n
"""


@pytest.fixture
def ids(staff, player, other):
    """A table of each kind. The second player sits at the copy, and the first owns all that can be owned."""
    listed = real_table(staff, seats=1)
    staff.post(f"{listed}/join")
    return {
        "listed": table_id(listed),
        "copy": other.post(f"{listed}/join", overflow=True)["id"],
        "private": player.post("/tables", name="Friends", private=True, like="test")["id"],
        "own": player.patch("/tables/@me", like="test")["id"],
        "practice": table_id(player.open_table()),
    }


def test_players_tables_are_found_by_kind_owner_and_original_but_are_not_on_the_floor(operator, player, ids):
    def found(**query):
        shown = {table.pk for table in operator.get(FLOOR, query).context["cl"].result_list}
        return [kind for kind in ids if ids[kind] in shown]

    assert found() == found(kind="in use") == ["listed", "copy"]
    assert found(q="tes") == ["listed", "copy", "practice"]
    assert [found(kind=kind) for kind in ids] == [[kind] for kind in ids]
    owner = Player.objects.get(username="first").pk
    assert found(q=" First ") == found(owner__id__exact=owner) == ["private", "own", "practice"]
    assert found(q="first", kind="own") == found(q=ids["own"]) == ["own"]
    assert found(original__exact="test") == ["copy", "private"]
    assert f"{ids['own']} own first test Blackjack" in words(operator.get(FLOOR, {"kind": "own"}))
    assert f"{FLOOR}{ids['own']}/live/" in operator.get(player_page(player)).text
    assert "1 copy and 1 private table follow this table" in words(operator.get(f"{FLOOR}test/change/"))
    submit(operator, f"{FLOOR}{ids['copy']}/close/", reason="Quiet")
    assert (found(), found(kind="copy")) == (["listed"], ["copy"])


@pytest.mark.parametrize(
    "page",
    [
        *("/admin/", FLOOR, f"{FLOOR}?q=first", f"{FLOOR}test/change/", REPORT),
        *(f"/admin/tables/bet/?chips={chips}" for chips in ("", "practice", "tournament")),
    ],
)
def test_idle_own_tables_are_not_read(operator, ids, page):
    with connection.cursor() as cursor:
        if ON_POSTGRES:  # SQLite plans without statistics, so it needs no crowd
            cursor.execute(CROWD)
            cursor.execute("ANALYZE tables_table")
        with CaptureQueriesContext(connection) as queries:
            assert operator.get(page).status_code == 200
        for query in [each["sql"] for each in queries if '"tables_table"' in each["sql"]]:
            cursor.execute(f"EXPLAIN {'' if ON_POSTGRES else 'QUERY PLAN'} {query}")
            assert not re.search(READS_EVERY_TABLE, plan := str(cursor.fetchall())), (query, plan)


@pytest.mark.parametrize(
    ("kind", "actions", "rules"),
    [
        ("copy", "new-shoe unseat close", ""),
        ("own", "", ""),
        (
            "private",
            "pause close discard",
            "name seats min_bet max_bet turn_seconds bet_seconds idle_seconds idle_rounds pause_seconds",
        ),
    ],
)
def test_a_follower_offers_only_what_it_allows_and_never_its_invite(operator, ids, kind, actions, rules):
    table, invite = f"{FLOOR}{ids[kind]}/", stored_state(ids["private"]).membership.invite
    assert [each.name for each, _ in operator.get(f"{table}live/").context["buttons"]] == actions.split()
    page = operator.get(f"{table}change/")
    assert {name[8:] for name in form_values(page) if name.startswith("initial-")} == set(rules.split())
    assert "?clone=" not in page.text
    assert operator.post(f"{table}delete/", {"post": "yes"}).status_code == 403
    before = stored_state(ids[kind])
    for action in {"pause", "new-shoe", "close", "discard"} - set(actions.split()):
        assert operator.post(f"{table}{action}/", {"was": "open", "reason": "Anyway"}).context["why_not"]
    assert operator.post(f"{table}change/", {"name": "", "decks": 1}, follow=True).status_code == 200
    assert stored_state(ids[kind]) == before
    assert not any(invite in operator.get(f"{table}{part}/").text for part in ("live", "change", "history"))


def test_a_private_table_keeps_within_its_original_and_is_deleted_for_good(operator, staff, player, other, ids):
    table, path = f"{FLOOR}{ids['private']}/", f"/tables/{ids['private']}"
    assert "the original&#x27;s limits" in submit(operator, f"{table}change/", max_bet="9000").text
    submit(operator, f"{table}change/", max_bet="20", decks="1")
    assert [player.get(path)["rules"][name] for name in ("max_bet", "decks")] == ["20.00", 6]
    staff.patch("/tables/test", status="closed")
    assert "which is closed. Rules Close Delete" in words(operator.get(f"{table}live/"))
    assert employ(other, permissions=["change_table"]).get(f"{table}discard/").status_code == 403

    old = form_values(operator.get(f"{table}change/"))
    submit(operator, f"{table}discard/", reason="Abuse")
    assert (player.get("/tables?mine=true")["results"][0]["practice"], last_logged()[2]) == (
        True,
        "Deleted: status from paused to closed. Reason: Abuse",
    )
    assert "Nothing was saved. This table was deleted" in words(
        operator.get(submit(operator, f"{table}change/", old, name="Back").url)
    )
    assert operator.get(f"{table}live/").context["buttons"] == []
    assert "private, deleted" in operator.get(FLOOR, {"kind": "private"}).text


def test_a_round_played_alone_is_voided_and_told_under_its_own_game(operator, staff, player, ids):
    stack_cards(ids["own"], "KD 9S QD 9H")
    player.post("/tables/@me/bet", amount=10)
    submit(operator, f"{FLOOR}{ids['own']}/void/", reason="Misdeal")
    assert "10.00 goes back to the bankroll" in operator.get(f"{FLOOR}{ids['own']}/live/").text
    assert player.patch("/tables/@me", like=table_id(real_table(staff, variant="exposure")))["variant"] == "exposure"
    story = words(operator.get(f"/admin/tables/round/at/{ids['own']}/1/", follow=True))
    assert re.search("A round of Blackjack.*first bets 10.00.*is refunded.*Voided round 1", story)
    for model in ("hand", "round", "bet"):
        assert operator.get(f"/admin/tables/{model}/", {"q": ids["own"]}).context["cl"].result_list


def test_the_report_folds_followers_each_with_the_odds_of_its_rounds(operator, other, ids):
    for table in (*(ids[kind] for kind in ("listed", "copy", "private", "own")), other.get("/tables/@me")["id"]):
        rules = {"decks": 1 if table == ids["own"] else 6}
        Round.objects.create(table_id=table, number=99, rules=rules, dealt_at=timezone.now())
        sums = {"hands": 1, "wagered": 1000, "house_net": 100}
        DayTally.objects.create(table_id=table, day=timezone.now().date(), terms=rules["decks"], round=99, **sums)
    own = ["all--own", "All own tables", "2", "20.00", "2.00", "10.00", "0.10"]  # between -0.16 and 0.36
    assert [row[1:] for row in download(operator)[1:]] == [
        own,
        ["all--private", "All private tables", "1", "10.00", "1.00", "10.00", "0.36"],
        ["test", "Test", "2", "20.00", "2.00", "10.00", "0.36"],
    ]
    assert [row[1:] for row in download(operator, table="all--own")[1:]] == [own]
    page = operator.get(REPORT)
    assert [str(value) for _, value in page.context["totals"]] == ["5", "50.00", "5.00", "10.00", "0.25"]
    assert "leaves out" not in page.text
    assert re.findall('<option value="([^"]+)', page.text.partition('name="table"')[2]) == [
        "test",
        "all--private",
        "all--own",
        "all--tournaments",
    ]
