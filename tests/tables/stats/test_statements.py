"""A player's ledger, hands and statistics agree with each other and with the bankroll."""

import csv
import io
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from accounts.models import Player
from tables.engine import management
from tables.models import Hand
from tables.play.services.changes import change_table
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, table_id

WIN, LOSE = "KD 9S QD 9H", "KD 9S 7D 9H"


def total(lines, field):
    return sum(Decimal(line[field]) for line in lines)


def nets(*players):
    """Each player's net, once the books are seen to agree."""
    found = []
    for player in players:
        me, net = player.get("/me"), player.get("/me/stats")["net"]
        ledger = player.all_of("/me/ledger")
        given = [line for line in ledger if line["kind"] in ("grant", "refill", "adjustment")]
        assert Decimal(me["bankroll"]) + Decimal(me["in_play"]) == total(given, "amount") + Decimal(net)
        assert total(player.all_of("/me/hands?limit=2"), "net") == Decimal(net)
        assert total(ledger, "amount") == Decimal(me["bankroll"])
        found.append(net)
    return found


def void(table):
    change_table(table_id(table), management.void)


def visit(staff, player, cards, amount=10, practice=False):
    table = player.open_table(cards) if practice else real_table(staff, cards)
    sit_and_bet(table, player, amount=amount)
    player.post(f"{table}/stand")
    player.post(f"{table}/leave")
    return table_id(table)


def read_csv(player, path):
    response = player.send("GET", path)
    assert (response.streaming, response.headers["Content-Type"]) == (True, "text/csv; charset=utf-8")
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode())))


@pytest.mark.parametrize(("voided", "in_the_end"), [(False, ["-15.00", "20.50"]), (True, ["0.00", "0.00"])])
def test_the_books_agree_at_each_step_of_blackjack(staff, player, other, voided, in_the_end):
    table = real_table(staff, "KD KC AS 6D QC 7H QH", insurance=True)
    staff.post("/players/first/adjustments", amount="0.37", reason="A gift")
    for each in (player, other):
        each.post(f"{table}/join", buy_in=100)
    player.post(f"{table}/bet", amount=10)
    other.post(f"{table}/bet", amount="20.50")
    player.post(f"{table}/insurance", take=True)
    assert nets(player, other) == ["0.00", "0.00"]
    other.post(f"{table}/insurance", take=False)
    assert nets(player, other) == ["-5.00", "0.00"]
    player.post(f"{table}/hit")
    assert nets(player, other) == ["-15.00", "0.00"]
    assert other.all_of("/me/hands") == []
    void(table) if voided else other.post(f"{table}/stand")
    assert nets(player, other) == in_the_end
    counted = {"hands": 0, "lost": 0, "wagered": "0.00"} if voided else {"hands": 1, "lost": 1, "wagered": "15.00"}
    expected = {"won": 0, "pushed": 0, "blackjacks": 0, "net": in_the_end[0], **counted}
    assert expected.items() <= player.get("/me/stats").items()
    outcome = "void" if voided else "lose"
    assert {line["kind"]: (line["cards"], line["outcome"]) for line in player.all_of("/me/hands")} == {
        "hand": (["KD", "6D", "QH"], outcome),
        "insurance": ([], outcome),
    }


@pytest.mark.parametrize(("voided", "in_the_end"), [(False, ["-5.00", "-10.00", "15.00"]), (True, ["0.00"] * 3)])
def test_the_books_agree_at_each_step_of_pontoon(staff, player, other, visitor, voided, in_the_end):
    table = real_table(staff, "KD KC 2S 6D 9C 4H QH KS 8S", variant="pontoon")
    staff.post(f"{table}/join", dealer=True, buy_in=500)
    sit_and_bet(table, player, other)
    player.post(f"{table}/hit")
    other.post(f"{table}/buy", amount=5)
    staff.post(f"{table}/hit")
    player.post(f"{table}/hit")
    assert nets(staff, player, other) == ["10.00", "-10.00", "0.00"]
    other.post(f"{table}/stand")
    void(table) if voided else [staff.post(f"{table}/hit") for _ in range(2)]
    assert nets(staff, player, other) == in_the_end
    assert visitor.all_of("/leaderboard") == []


def test_a_buy_in_can_be_followed_through_its_hands_to_the_cash_out(staff, player):
    visit(staff, player, LOSE)
    visit(staff, player, WIN, practice=True)
    table = real_table(staff, f"AD 9S KD 9H {LOSE}")
    sit_and_bet(table, player, amount="10.50")
    player.post(f"{table}/bet", amount=3)
    player.post(f"{table}/stand")
    player.post(f"{table}/leave")
    cash_out, buy_in = player.all_of(f"/me/ledger?limit=1&table={table_id(table).upper()}")
    hands = player.all_of(f"/me/hands?table={table_id(table)}&since={buy_in['at']}&until={cash_out['at']}")
    assert [(hand["round"], hand["net"]) for hand in hands] == [(2, "-3.00"), (1, "15.75")]
    assert (buy_in["amount"], cash_out["amount"]) == ("-100.00", "112.75")
    assert nets(player) == ["2.75"]


def test_dates_include_both_ends(staff, player, monkeypatch):
    for amount, moment in enumerate(["01T23:59:59.999", "02T00:00", "02T23:59:59.999", "03T00:00"], 1):
        at = datetime.fromisoformat(f"2001-01-{moment}Z")
        Hand.objects.filter(table=visit(staff, player, WIN, amount)).update(dealt_at=at)
        with monkeypatch.context() as patch:
            patch.setattr("django.utils.timezone.now", lambda at=at: at)
            staff.post("/players/first/adjustments", amount=amount, reason="A gift")
    for path, field in (("/me/hands", "net"), ("/me/ledger", "amount")):
        for query in ("since=2001-01-02&until=2001-01-02", "from=2001-01-02T02:00:00+02:00&to=2+Jan+2001"):
            assert [line[field] for line in player.all_of(f"{path}?limit=1&{query}")] == ["3.00", "2.00"]
            assert [line[field] for line in read_csv(player, f"{path}?format=csv&{query}")] == ["3.00", "2.00"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("since=01/02/2027", "ambiguous"),
        ("since=2027-01-02&to=2027-01-01", "ends before"),
        ("since=2027-01-02&from=2027-01-01", "only one"),
        ("table=High+Rollers", "table's id"),
        ("format=xml", "json, csv"),
    ],
)
def test_a_bad_filter_is_refused_with_its_cause(player, query, cause):
    assert cause in player.refused("invalid", f"/me/hands?{query}", method="GET")["detail"]


def test_csv_has_every_row_with_numbers_as_numbers_and_text_as_text(staff, player, monkeypatch):
    monkeypatch.setattr("accounts.ledger.api.statements.CSV_PAGE", 2)
    for amount in (1, 2, 3):
        visit(staff, player, LOSE, amount)
    Hand.objects.update(dealt_at=datetime(2001, 1, 1, tzinfo=UTC))
    staff.post("/players/first/adjustments", amount="-0.05", reason='=1+1,"é"')
    hands, ledger = (read_csv(player, f"/me/{name}?format=CSV") for name in ("hands", "ledger"))
    assert [(hand["cards"], hand["net"]) for hand in hands] == [("KD 7D", f"-{lost}.00") for lost in (3, 2, 1)]
    assert [int(line["id"]) for line in ledger] == [line["id"] for line in player.all_of("/me/ledger")]
    assert (ledger[0]["amount"], ledger[0]["table"], ledger[0]["reason"]) == ("-0.05", "", '\'=1+1,"é"')
    assert [read_csv(player, f"/me/{name}.csv") for name in ("hands", "ledger")] == [hands, ledger]
    assert read_csv(player, "/me/hands.csv?since=2002-01-01") == []


def test_the_leaderboard_sums_over_tables_and_leaves_out_bots(staff, player, other, visitor):
    visit(staff, player, WIN, 30)
    visit(staff, player, LOSE, 10)
    visit(staff, other, LOSE, 5)
    visit(staff, visitor.register("tied"), WIN, 20)
    visit(staff, visitor.register("robot", bot=True), WIN, 50)
    visit(staff, visitor.register("banned"), WIN, 50)
    Player.objects.filter(username="banned").update(is_active=False)
    assert [tuple(line.values())[:3] for line in visitor.all_of("/leaderboard?limit=1")] == [
        ("tied", "20.00", 1),
        ("first", "20.00", 2),
        ("second", "-5.00", 1),
    ]


def test_a_download_for_a_spreadsheet_has_a_mark_and_local_times(staff, player):
    visit(staff, player, LOSE, 1)
    Hand.objects.update(dealt_at=datetime(2001, 7, 1, 23, 30, tzinfo=UTC))
    plain, local = (
        b"".join(player.send("GET", f"/me/hands.csv{query}").streaming_content).decode()
        for query in ("", "?spreadsheet=europe/paris")
    )
    assert (plain[:9], "\r\n2001-07-01T23:30:00.000Z," in plain) == ("at,table,", True)
    assert (local.startswith("\ufeffat (Europe/Paris),table,"), "\r\n2001-07-02 01:30:00," in local) == (True, True)
    for zone in ("Paris", "../etc/passwd", "Europe"):
        assert (
            "such as Europe/Paris"
            in player.refused("invalid", f"/me/hands.csv?spreadsheet={zone}", method="GET")["detail"]
        )
