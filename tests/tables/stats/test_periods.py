import csv
import io
import random
import zipfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from tables.stats.services.grader import grade_rounds
from tests.support.stored import let_pass, real_table, stack_cards, table_id
from tests.tables.stats.conftest import LOSS, WIN, play

pytestmark = pytest.mark.usefixtures("sound_books")

START = datetime(2031, 3, 27, tzinfo=UTC)  # Europe's clocks go forward on the 30th


def sheet(caller, path):
    return list(csv.reader(io.StringIO(b"".join(caller.send("GET", path)).decode())))


def visits(player):
    names = ("bought_in", "cashed_out", "hands", "wagered", "net")
    return [
        (each["ended_at"] is not None, *(each[name] for name in names)) for each in player.all_of("/me/visits?limit=1")
    ]


@pytest.fixture
def history(player, set_clock):
    """Thirty rounds over a week, as (when, net). Each loss is also a mistake."""
    chance, rounds = random.Random(1), []
    for minutes in sorted(chance.sample(range(7 * 24 * 60), 30)):
        set_clock(moment := START + timedelta(minutes=minutes))
        amount, wins = chance.randint(1, 20), chance.random() < 0.5
        play(player, WIN if wins else "2S TC 3H TD", amount=amount)
        rounds.append((moment, amount if wins else -amount))
    grade_rounds()
    return rounds


def test_any_period_adds_up_to_its_hands(player, history):
    chance, edges = random.Random(2), [at + timedelta(milliseconds=off) for at, _ in history for off in (-1, 0, 1)]
    for _ in range(40):
        since, until = sorted(chance.choices(edges, k=2))
        stats = player.get(f"/me/stats?since={since.isoformat()[:-6]}&until={until.isoformat()[:-6]}&table=@me")
        nets = [net for at, net in history if since <= at <= until]
        assert (stats["hands"], Decimal(stats["net"])) == (len(nets), sum(nets))
        assert (stats["decisions"], stats["mistakes"]) == (len(nets), sum(net < 0 for net in nets))
    for query in ("since=0001-01-01", "until=9999-12-31", "since=2000-01-01&until=2040-01-01"):
        assert player.get(f"/me/stats?{query}") == player.get("/me/stats")
        assert player.all_of(f"/me/days?{query}") == player.all_of("/me/days")
    assert player.get("/me/stats?table=classic")["hands"] == 0


@pytest.mark.parametrize("zone", ["UTC", "Europe/Paris", "Asia/Kathmandu", "Pacific/Honolulu"])
def test_days_are_those_of_the_zone(player, history, zone):
    worth, expected = 1000, {}
    for at, net in history:
        worth += net
        hands, sum_so_far, _ = expected.get(day := str(at.astimezone(ZoneInfo(zone)).date()), (0, 0, 0))
        expected[day] = hands + 1, sum_so_far + net, worth
    *played, granted = player.all_of(f"/me/days?tz={zone}&limit=2")
    assert [(each["date"], (each["hands"], Decimal(each["net"]), Decimal(each["worth"]))) for each in played] == [
        *expected.items()
    ][::-1]
    assert (granted["hands"], granted["worth"]) == (0, "1000.00")
    period = f"since={played[2]['date']}&until={played[2]['date']}&tz={zone}"
    assert player.all_of(f"/me/days?{period}") == [played[2]]
    assert len(player.all_of(f"/me/hands?{period}")) == player.get(f"/me/stats?{period}")["hands"] == played[2]["hands"]
    rows = sheet(player, f"/me/days.csv?tz={zone}")
    assert (rows[0], len(rows)) == (["date", "hands", "wagered", "net", "worth"], len(played) + 2)


@pytest.mark.parametrize("limit", [1, 50])
def test_days_follow_a_change_of_the_clocks(player, set_clock, limit):
    for day in (28, 29, 30, 31):  # London goes from UTC to an hour ahead on the 30th
        for time in ("00:10", "23:10"):
            set_clock(f"2031-03-{day}T{time}:00Z")
            play(player, WIN)

    def hands(query=""):
        days = player.all_of(f"/me/days?tz=Europe/London&limit={limit}{query}")
        return {each["date"][5:]: each["hands"] for each in days if each["hands"]}

    assert hands() == {"03-28": 2, "03-29": 2, "03-30": 1, "03-31": 2, "04-01": 1}
    assert hands("&until=2031-03-29") == {"03-28": 2, "03-29": 2}
    assert hands("&since=2031-03-30&until=2031-03-30") == {"03-30": 1}


def test_csv_has_local_times_and_none_of_the_fields_that_are_only_for_json(player, set_clock):
    set_clock("2031-01-01T23:30:00Z")
    play(player, WIN)
    header, row = sheet(player, "/me/hands.csv?tz=europe/paris")
    assert (header[-1], row[0]) == ("net", "2031-01-02T00:30:00.000+01:00")
    assert sheet(player, "/me/visits?format=csv&tz=Europe/Paris")[1][1:3] == [row[0]] * 2
    player.refused("invalid", "/me/ledger?since=0001-01-01&tz=Asia/Tokyo", method="GET")


def test_a_visit_runs_from_sitting_down_to_leaving_even_with_nothing(staff, player):
    table = real_table(staff)
    player.post(f"{table}/join", buy_in=10)
    play(player, LOSS, table=table)
    player.post(f"{table}/leave")
    player.post(f"{table}/join", buy_in=50)
    player.post(f"{table}/top-up", amount=5)
    play(player, WIN, table=table)
    broke = (True, "10.00", "0.00", 1, "10.00", "-10.00")
    assert visits(player) == [(False, "55.00", "0.00", 1, "10.00", "10.00"), broke]
    stack_cards(table, WIN)
    player.post(f"{table}/bet", amount=1)
    player.post(f"{table}/leave")
    assert visits(player) == [(True, "55.00", "66.00", 2, "11.00", "11.00"), broke]


def test_one_change_can_end_a_visit_and_begin_the_next(staff, player):
    table = real_table(staff, WIN, idle_rounds=1)
    player.post(f"{table}/join", buy_in=50)
    player.post(f"{table}/bet", amount=10)
    let_pass(table, 600)
    player.post(f"{table}/join", buy_in=20)
    assert visits(player) == [
        (False, "20.00", "0.00", 0, "0.00", "0.00"),
        (True, "50.00", "60.00", 1, "10.00", "10.00"),
    ]
    assert {each["table"] for each in player.all_of("/me/visits")} == {table_id(table)}


def test_rounds_alone_less_than_half_an_hour_apart_are_one_visit(player, set_clock):
    for moment in ("10:00:00", "10:29:59", "10:59:59"):
        set_clock(f"2031-01-01T{moment}Z")
        play(player, WIN)
    stack_cards(f"/tables/{player.get('/tables/@me')['id']}", WIN)
    player.post("/tables/@me/bet", amount=1)
    assert visits(player) == [
        (False, "11.00", "20.00", 1, "10.00", "10.00"),
        (True, "20.00", "40.00", 2, "20.00", "20.00"),
    ]


def test_the_export_has_the_players_own_records(player, other):
    for each in (player, other):
        play(each, "2S TC 3H TD")
    play(player, WIN, table=player.open_table(players=["North"]))
    grade_rounds()
    archive = zipfile.ZipFile(io.BytesIO(b"".join(player.send("GET", "/me/export"))))
    files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert '"username": "first"' in files.pop("account.json")
    rows = {name.removesuffix(".csv"): text.count("\n") - 1 for name, text in files.items()}
    assert rows == {"ledger": 2, "hands": 1, "visits": 1, "bets": 2, "practice-hands": 1, "days": 1, "mistakes": 1}


@pytest.mark.parametrize("path", ["days.csv?", "days?format=csv&", "visits.csv?", "hands.csv?", "ledger.csv?"])
@pytest.mark.parametrize("period", ["from=2030-01-01&since=2030-01-01", "since=yesteryear"])
def test_a_download_with_a_faulty_period_is_refused_before_it_begins(player, path, period):
    player.refused("invalid", f"/me/{path}{period}", method="GET")
