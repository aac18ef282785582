import pytest
from django.db import connection, transaction

from accounts.ledger.services.bankrolls import mint
from accounts.models import Player, Transfer
from tables.audit import CHECKS, live_state, run_audit
from tables.audit.check import MAX_SHOWN
from tables.engine import management
from tables.models import Event, Hand, Table
from tables.play.services.changes import change_table
from tests.support.callers import sit_and_bet
from tests.support.servers import ON_POSTGRES
from tests.support.stored import real_table, stack_cards, table_id
from tests.support.tournaments import open_tournament

HOLE_CARD = "7C"


def execute(statements):
    with connection.cursor() as cursor:
        for statement in statements.split(";"):
            cursor.execute(statement)


def play(table, *moves):
    """Make these moves. The books must be sound after each."""
    for caller, action, *body in moves:
        caller.post(f"{table}/{action}", **dict(*body))
        assert run_audit() == []


def void(table):
    change_table(table_id(table), management.void)


@pytest.fixture
def unguarded_ledger(db):
    if ON_POSTGRES:
        execute("DROP FUNCTION accounts_refuse_change CASCADE")
    else:
        execute("DROP TRIGGER ledger_refuses_update; DROP TRIGGER ledger_refuses_delete")


@pytest.fixture
def books(unguarded_ledger, staff, player, other):
    """`test`: a win and a loss, a void after a surrender, and a running round. `test-2`: Pontoon. And practice."""
    table = real_table(staff, "KD 9D 9S KH 7D 9H", surrender="late")
    sit_and_bet(table, player, other)
    player.post(f"{table}/stand")
    other.post(f"{table}/stand")
    for cards in ("KD 9D 9S 6H 7D 9H", f"KD 9D 9S 6H 7D {HOLE_CARD}"):
        stack_cards(table, cards)
        for each in (player, other):
            each.post(f"{table}/again")
        if HOLE_CARD not in cards:
            player.post(f"{table}/surrender")
            void(table)

    open_tournament(staff, player)
    pontoon = real_table(staff, "KD 9S QD 9H", variant="pontoon")
    staff.post(f"{pontoon}/join", dealer=True, buy_in=500)
    sit_and_bet(pontoon, player)
    for caller, action in ((player, "hit"), (staff, "hit"), (player, "stand"), (staff, "stand")):
        caller.post(f"{pontoon}/{action}")
    practice = player.open_table("AS 9S KS 9H")
    sit_and_bet(practice, player)
    assert run_audit() == []
    return {each.username: each.pk for each in Player.objects.all()} | {"practice": table_id(practice)}


def test_blackjack_is_sound_after_every_move(staff, player, other):
    cards = "8D KD AS 8H 6D 7C 3S KH 9S" + " AD 9D AH KS 9C KC" + " KD 9D 9S KH 7D KS 4C"
    table = real_table(staff, cards, insurance=True, surrender="late")
    bets = (player, "bet", {"amount": "10.01"}), (other, "bet", {"amount": "5.55"})
    insure = (player, "insurance", {"take": True})
    play(table, (player, "join"), (other, "join"), *bets, insure, (other, "insurance", {"take": False}))
    play(table, (player, "split"), (player, "double"), (player, "stand"), (other, "surrender"))
    play(table, *bets, insure, (other, "insurance", {"take": True}))
    play(table, (other, "top-up", {"amount": 7}), *bets, (player, "leave"), (other, "hit"), (other, "stand"))
    play(table, (player, "join"), bets[0], (player, "leave"))
    for kind, amount in (("adjustment", 5), ("adjustment", -3), ("refill", 7)):
        mint(player=Player.objects.get(username=player.name), kind=kind, amount=amount)
    assert run_audit() == []
    assert set(Hand.objects.values_list("outcome", flat=True)) == {"win", "lose", "push", "surrender"}


def test_a_void_that_returns_insurance_and_a_bust_is_sound(staff, player, other):
    table = real_table(staff, "KD 9D AS 6H 7D 7C KH", insurance=True)
    sit_and_bet(table, player, other)
    play(table, *[(each, "insurance", {"take": True}) for each in (player, other)], (player, "hit"))
    void(table)
    assert Transfer.objects.filter(kind="void").count() == 3
    assert run_audit() == []


@pytest.mark.parametrize("voided", [False, True])
@pytest.mark.parametrize("practice", [False, True])
def test_pontoon_is_sound_after_every_move(staff, player, other, practice, voided):
    table = staff.open_table(variant="pontoon", practice=practice)
    stack_cards(table, "KD KC 2S 6D 9C 4H QH KS 8S")
    staff.post(f"{table}/join", dealer=True, buy_in=500)
    sit_and_bet(table, player, other)
    play(table, (player, "hit"), (other, "buy", {"amount": 5}), (staff, "hit"), (player, "hit"))
    if voided:
        void(table)
    else:
        play(table, (other, "stand"), (staff, "hit"), (staff, "hit"))
    play(table, (player, "bet", {"amount": 3}), (staff, "leave"))
    assert Hand.objects.get(kind="dealing").net == (0 if voided else -500)


def test_a_hot_seat_table_is_sound(player):
    table = player.open_table("KD KC 9S 9D 7C 9H", players=["north", "south"])
    play(table, *[(player, "bet", {"amount": 10})] * 2, *[(player, "stand")] * 2)


def test_pruned_events_are_no_fault(books):
    Event.objects.filter(table="test", number__lt=9).delete()
    Event.objects.filter(table="test-2").delete()
    assert run_audit() == []


WIN = "reference = 'test/1/1/hand/0'"
REVERSAL = "reference = 'test/2/1/hand/0/void'"
WINNER = "table_id = 'test' AND round = 1 AND seat = 1"
PAY_AGAIN = (
    'INSERT INTO accounts_transfer (at, kind, source_id, target_id, amount, "table", reason, reference)'
    ' SELECT at, kind, source_id, target_id, amount, "table", reason, {} FROM accounts_transfer WHERE ' + WIN
)
# What is done to the books, and the start of a fault that the audit must then report.
DAMAGE = [
    ("UPDATE accounts_account SET balance = balance + 1 WHERE key = 'mint'", "total: the accounts add up to 0.01,"),
    (
        "UPDATE accounts_account SET balance = 1 WHERE key = 'house:test'",
        "balances: account house:test holds 0.01, and its postings add up to 0.00",
    ),
    ("UPDATE accounts_transfer SET balance = 5 WHERE kind = 'grant'", "running balances: transfer"),
    ("UPDATE accounts_transfer SET balance = NULL WHERE kind = 'buy_in'", "running balances: transfer"),
    ("UPDATE accounts_transfer SET source_id = 'house:test' WHERE kind = 'grant'", "transfers: transfer"),
    ("UPDATE accounts_transfer SET kind = 'cash_out' WHERE kind = 'buy_in'", "transfers: transfer"),
    (PAY_AGAIN.format("NULL"), "transfers: transfer"),
    (f"""UPDATE accounts_transfer SET "table" = '{{practice}}' WHERE {WIN}""", "practice: transfer"),
    (
        "UPDATE tables_seat SET stake = 1 WHERE table_id = 'test-2' AND number = 0",
        "stakes: account chips:test-2:{boss} holds 490.00, for 0.01 in",
    ),
    ("DELETE FROM tables_seat", "stakes: account chips:test:{first} holds 110.00, for 0.00 in"),
    (
        "UPDATE tables_seat SET stake = stake + bet, bet = 0",
        "live bets: table test round 3 seat 1 has 0.00 at risk, and 10.00 on unpaid hands",
    ),
    (f"DELETE FROM tables_bet WHERE {WINNER}", "bets: table test round 1 seat 1 (player {first}) has bets of 0.00,"),
    ("UPDATE tables_seat SET bet = 1 WHERE table_id = 'test-2'", "bets: table test-2 round 2 seat 1"),
    (
        f"DELETE FROM accounts_transfer WHERE {WIN}",
        "payments: table test round 1 seat 1 hand 0 should bring chips:test:{first} 10.00 from house:test,"
        " and the ledger moves nothing",
    ),
    (f"UPDATE accounts_transfer SET amount = 999 WHERE {WIN}", "payments: table test round 1 seat 1"),
    (
        f"UPDATE accounts_transfer SET source_id = target_id, target_id = source_id WHERE {WIN}",
        "payments: table test round 1 seat 1",
    ),
    (
        f"UPDATE accounts_transfer SET target_id = 'chips:test:{{second}}' WHERE {WIN}",
        "payments: table test round 1 seat 1",
    ),
    (
        "UPDATE accounts_transfer SET source_id = 'house:test' WHERE reference = 'test-2/1/1/hand/0'",
        "payments: table test-2 round 1 seat 1 hand 0 should bring chips:test-2:{first} 10.00 from chips:test-2:{boss}",
    ),
    (PAY_AGAIN.format("'test/3/1/hand/0'"), "payments: table test round 3 seat 1"),
    (f"DELETE FROM accounts_transfer WHERE {REVERSAL}", "voids: table test round 2 seat 1 hand 0 is void, with 5.00"),
    (f"UPDATE accounts_transfer SET amount = 1 WHERE {REVERSAL}", "voids: table test round 2 seat 1"),
    ("DELETE FROM accounts_transfer WHERE reference = 'test/2/1/hand/0'", "voids: table test round 2 seat 1"),
    (PAY_AGAIN.format("'test/9/1/hand/0'"), "stray payments: transfer"),
    (PAY_AGAIN.format("reference || '/void'"), "stray payments: transfer"),
    ("DROP INDEX paid_once;" + PAY_AGAIN.format("reference"), "double payments: test/1/1/hand/0 was paid 2 times"),
    ("DELETE FROM tables_round WHERE number = 2", "hands: table test round 2 seat 1 hand 0 belongs to no round"),
    (f"UPDATE tables_hand SET net = NULL WHERE {WINNER}", "hands: table test round 1 seat 1 hand 0 is unpaid"),
    ("UPDATE tables_round SET void = FALSE", "hands: table test round 2 seat 1 hand 0 and its round differ on being"),
    ("UPDATE tables_round SET dealt_at = '2001-01-01'", "hands: table test round 1 seat 1 hand 0 and its round"),
    ("UPDATE tables_hand SET practice = TRUE", "hands: table test round 1 seat 1 hand 0 and its table"),
    (f"UPDATE tables_hand SET outcome = 'lose' WHERE {WINNER}", "results: table test round 1 seat 1"),
    ("UPDATE tables_hand SET net = -1 WHERE kind = 'dealing'", "dealers: table test-2 round 1 has a dealer's net"),
    ("UPDATE tables_playertally SET won = 2", "player tallies: table test player {first} has hands 1, won 2,"),
    ("DELETE FROM tables_playertally", "player tallies: table test-2 player {boss} has hands 0,"),
    ("UPDATE tables_daytally SET house_net = 1", "day tallies: table test day"),
    ("UPDATE tables_daytally SET day = '2001-01-01'", "day tallies: table test day 2001-01-01"),
    ("UPDATE tables_daytally SET wager = 'buster' WHERE wager = 'hand'", "day tallies: table test day"),
    ("UPDATE tables_daytally SET round = 99", "day tallies: table test day"),
    ("DELETE FROM tables_event WHERE number = 3", "events: table test is at"),
    ("DELETE FROM tables_event WHERE number > 3", "events: table test is at"),
    ("UPDATE tables_table SET version = 1", "live state: table test has version 1 stored"),
    ("UPDATE tables_table SET wake_at = NULL", "live state: table test has a deadline that the clock will never see"),
    ("UPDATE tables_seat SET stake = 1", "live state: table test seat 1 has stake 0.01 stored, and 100.00 in"),
    ("DELETE FROM tables_seat", "live state: table {practice} seat 1 has no row"),
    ("UPDATE tables_seat SET number = 5 WHERE number = 2", "live state: table test seat 5 has a row, and is not"),
    ("DELETE FROM tables_hand WHERE round = 3", "live state: table test round 3 seat 1 hand 0 has no row"),
    ("DELETE FROM tables_round WHERE number = 2", "live state: table test has rounds 2 stored, and 3 in"),
    ("UPDATE tables_round SET settled_at = dealt_at", "live state: table test has running_round none stored"),
    ("UPDATE tables_sums SET net = 1 WHERE span = 86400000", "sums by day: table test player"),
    ("DELETE FROM tables_sums WHERE span = 900000", "sums by quarter hour: table test player"),
    ("UPDATE tables_sums SET decisions = 1", "grades: table test player {first} has sums of"),
    ("UPDATE tables_visit SET ended_at = started_at", "visits: table test player {first} has a visit with a net of"),
    ("UPDATE accounts_transfer SET kind = 'pay_in' WHERE kind = 'buy_in'", "own currency: account chips:test"),
    ("UPDATE tables_table SET app_id = 7", "worlds: table test (app: 7) has money of player {first} (app: nothing)"),
    ("DELETE FROM tables_entrant", "tournaments: tournament cup-"),
]


def test_damage_is_named(books, subtests):
    connection.check_constraints()  # Postgres drops no index while checks are pending
    for damage, fault in DAMAGE:
        with subtests.test(damage), transaction.atomic():
            execute(damage.format(**books))
            faults = run_audit()
            transaction.set_rollback(True)
            assert any(found.startswith(fault.format(**books)) for found in faults), faults
    assert run_audit() == []


def test_every_check_has_damage_that_it_finds():
    assert {check.topic for check in CHECKS} <= {fault.partition(":")[0] for _, fault in DAMAGE}


def test_no_hidden_card_is_told(books):
    Hand.objects.filter(round=3, seat=1).update(cards=HOLE_CARD)
    assert run_audit() == ["live state: table test round 3 seat 1 hand 0 has other cards stored than in the state"]
    Table.objects.filter(pk="test").update(state=Table.objects.get(pk="test").state | {"status": HOLE_CARD})
    assert run_audit() == ["live state: table test has a state that cannot be read"]


def test_many_faults_of_a_kind_are_counted(staff, monkeypatch):
    monkeypatch.setattr(live_state, "TABLES_PER_BATCH", 4)
    for _ in range(MAX_SHOWN + 3):
        staff.post(f"{staff.open_table()}/join")
    Table.objects.update(version=99)
    faults = run_audit()
    assert len(faults) == 2 * (MAX_SHOWN + 1)
    for topic in ("events", "live state"):
        assert f"{topic}: and 3 more like these, {MAX_SHOWN + 3} in all" in faults


# After each of the audit's queries, another connection spoils the books a little more.
AUDIT_AMID_WRITES = """
from django.db import connection
from tables.audit import run_audit

writer = connection.copy()

def then_write(execute, sql, *rest):
    result = execute(sql, *rest)
    if sql.startswith("SELECT"):
        writer.cursor().execute("UPDATE accounts_account SET balance = balance + 1")
    return result

with connection.execute_wrapper(then_write):
    print("Faults:", run_audit())
"""


def test_the_command_says_when_there_are_no_books(empty_site):
    unmigrated = empty_site.run("manage", "audit")
    assert unmigrated.returncode == 2
    assert "The database is not set up" in unmigrated.stderr


def test_the_command_reads_one_snapshot_and_blocks_no_writer(site):
    sound = site.run("manage", "audit")
    assert (sound.returncode, sound.stdout) == (0, "The books are sound.\n")

    amid_writes = site.run("manage", "shell", "--command", AUDIT_AMID_WRITES)
    assert "Faults: []" in amid_writes.stdout, amid_writes.stderr
    spoilt = site.run("manage", "audit")
    assert spoilt.returncode == 1
    assert "balances: account mint holds" in spoilt.stdout
