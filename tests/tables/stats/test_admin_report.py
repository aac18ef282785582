from datetime import date

import pytest
from django.core.management import call_command

from accounts.models import Account
from tables.audit.verdicts import latest_audit_result
from tables.models import DayTally
from tables.stats.admin import report_sums
from tests.support.admin_pages import REPORT, download
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, table_id


def test_played_hands_add_up_and_names_stay_text(operator, staff, player):
    table = real_table(staff, "KS 9C QS 9H KS 9C 7S 9H")
    staff.patch(table, name="=1+1<script>x()</script>")
    sit_and_bet(table, player, amount=20)
    player.post(f"{table}/stand")
    player.post(f"{table}/bet", amount=10)
    player.post(f"{table}/stand")
    sit_and_bet(player.open_table("AS 9C KS 9H"), player)
    header, row = download(operator)
    assert header == ["Day", "Table", "Name", "Hands", "Wagered", "House result", "Hold %", "Expected hold %"]
    assert row[1:] == [table_id(table), "'=1+1<script>x()</script>", "2", "30.00", "-10.00", "-33.33", "0.36"]
    page = operator.get(REPORT).text
    assert all(part in page for part in ("=1+1&lt;script&gt;", "<dd>-33.33</dd>", 'class="loss"'))
    assert "<script>x()" not in page


def test_the_house_wins_nothing_where_a_player_deals(operator, staff, player):
    table = real_table(staff, "KD 9S 9C KH", variant="pontoon")
    staff.post(f"{table}/join", dealer=True, buy_in=500)
    sit_and_bet(table, player)
    for caller, move in ((player, "hit"), (staff, "hit"), (player, "stand"), (staff, "stand")):
        caller.post(f"{table}/{move}")
    assert download(operator)[1][3:] == ["1", "10.00", "0.00", "0.00", ""]


def test_filters_and_a_csv_of_several_pages(operator, staff, monkeypatch):
    monkeypatch.setattr(report_sums, "_ROWS_PER_QUERY", 3)
    tables = [table_id(real_table(staff)) for _ in range(2)]
    for table in tables:
        for day in range(1, 5):
            DayTally.objects.create(table_id=table, day=date(2020, 1, day), hands=day, wagered=0, house_net=0)
    assert "No hands were settled" in operator.get(REPORT).text
    rows = download(operator, first="", last="")[1:]
    assert sorted(row[:2] for row in rows) == [
        [f"2020-01-0{day}", each] for day in range(1, 5) for each in sorted(tables)
    ]
    query = {"first": "2020-01-02", "last": "2020-01-03", "table": tables[0]}
    assert [row[3] for row in download(operator, **query)[1:]] == ["3", "2"]
    assert operator.get(REPORT, query).context["totals"][0] == ("Hands", 5)
    assert operator.get(f"{REPORT}{DayTally.objects.first().pk}/change/").status_code == 200


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"first": "01/02/2020"}, "year-month-day"),
        ({"first": "2020-01-02", "last": "2020-01-01"}, "before the first"),
        ({"table": "nowhere", "format": "csv"}, "Table: Select a valid choice"),
    ],
)
def test_a_bad_filter_names_its_cause(operator, query, cause):
    assert cause in operator.get(REPORT, query).text


def test_the_button_and_the_command_store_the_verdict(operator):
    assert operator.get(f"{REPORT}audit/").status_code == 405
    assert "No audit has been run yet" in operator.get(REPORT).text
    assert "The books are sound" in operator.post(f"{REPORT}audit/", follow=True).text
    Account.objects.filter(key="mint").update(balance=0)
    assert "The books are sound" in operator.get(REPORT).text
    with pytest.raises(SystemExit):
        call_command("audit")
    assert "The books are NOT sound" in operator.get(REPORT).text
    assert any("mint" in fault for fault in latest_audit_result().faults)
