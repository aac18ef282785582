import re
import socket

import pytest

from benchmarks.chaos.__main__ import run_chaos
from benchmarks.chaos.clients import Acknowledged
from benchmarks.chaos.effects import mismatches
from benchmarks.chaos.fairness import injustices
from benchmarks.chaos.results import Outcome, money_faults, race_faults
from scripts.postgres import find_programs
from tests.support.receiver import Receiver


@pytest.mark.postgres
@pytest.mark.skipif(find_programs() is None, reason="needs Postgres's programs, to run one of its own")
@pytest.mark.slow
def test_play_survives_every_kind_of_fault():
    summary, failures = run_chaos(faults=8, clients=8, seed=1)
    assert not failures, "\n".join(failures)
    kinds = "1 worker, 1 node, 1 clock, 1 Postgres, 1 promotion, 1 silent node, 1 frozen database, 1 read-only database"
    assert summary.startswith(f"8 faults: {kinds}\n")
    assert re.search(r"\n[1-9]\d* knockouts and \d+ races paid out, .* [1-9]\d* of their shoes verified", summary)


@pytest.mark.parametrize(("sent", "accepted"), [(b"", []), (b"{", []), (b"{}", [b"{}"])])
def test_a_webhook_whose_sender_died_halfway_does_not_count_as_received(sent, accepted):
    with Receiver() as receiver, socket.create_connection(receiver.server_address) as sender:
        sender.sendall(b"POST /hook HTTP/1.1\r\nContent-Length: 2\r\n\r\n" + sent)
        sender.shutdown(socket.SHUT_WR)
        sender.recv(1000)
        assert [body for _, body in receiver.accepted()] == accepted


JOIN, TOP_UP = Acknowledged("join", None, 0, 1), Acknowledged("top-up", "2.00", 1, 2)
JOINED = {"type": "joined", "seat": 1, "player": "ada", "stake": "20.00"}
TOPPED_UP = {"type": "top_up", "seat": 1, "amount": "2.00"}


@pytest.mark.parametrize(
    ("top_up", "events", "transfers", "sound"),
    [
        pytest.param(TOP_UP, 1, 1, True, id="once"),
        pytest.param(TOP_UP, 0, 0, False, id="lost"),
        pytest.param(TOP_UP, 2, 2, False, id="doubled"),
        pytest.param(TOP_UP, 1, 2, False, id="doubled in the ledger"),
        pytest.param(TOP_UP._replace(amount="3.00"), 1, 1, False, id="another amount"),
        pytest.param(TOP_UP._replace(by=1), 1, 1, False, id="after its answer"),
    ],
)
def test_the_run_notices_a_request_without_exactly_one_effect(top_up, events, transfers, sound):
    log = [("table", number, event) for number, event in enumerate([JOINED] + [TOPPED_UP] * events, 1)]
    ledger = [("ada", "buy_in", 2000)] + [("ada", "top_up", 200)] * transfers
    assert any(mismatches({"ada": [JOIN, top_up]}, log, ledger)) != sound


TIMED_OUT = {"type": "timeout", "seat": 1}
UNSEATED = {"type": "left", "seat": 1, "player": "ada", "reason": "idle"}


@pytest.mark.parametrize(
    ("last", "idled", "house_deals", "fair"),
    [
        pytest.param(TIMED_OUT, {("table", 7)}, True, True, id="idled on that turn"),
        pytest.param(TIMED_OUT, {("other", 7)}, True, False, id="idled at another table"),
        pytest.param(TIMED_OUT, {("table", 6)}, True, False, id="idled on another turn"),
        pytest.param(UNSEATED, {("table", 7)}, True, False, id="unseated"),
        pytest.param(UNSEATED, set(), False, True, id="unseated, perhaps for want of a dealer"),
        pytest.param(UNSEATED | {"seat": None}, set(), False, False, id="dropped from the queue"),
        pytest.param(UNSEATED | {"reason": "left"}, set(), True, True, id="left"),
    ],
)
def test_the_run_notices_a_player_who_was_taken_for_idle(last, idled, house_deals, fair):
    events = [JOINED, {"type": "turn", "turn": {"id": 7}}, last]
    log = [("table", number, event | {"at": number}) for number, event in enumerate(events, 1)]
    assert any(injustices(log, {"ada": idled}, {"table"} if house_deals else set())) != fair


BET = {"type": "bet", "seat": 1, "amount": "2.00"}


@pytest.mark.parametrize(("events", "sound"), [([TIMED_OUT, BET, UNSEATED], True), ([BET], False)])
def test_only_a_time_out_explains_a_bet_in_a_tournament_that_nobody_asked_for(events, sound):
    log = [("table", number, event) for number, event in enumerate([JOINED, *events], 1)]
    assert any(mismatches({"ada": []}, log, [], tournament_tables={"table"})) != sound


FEES = [("ada", "buy_in", 300), ("bo", "buy_in", 300), ("bo", "cash_out", 300), ("bo", "buy_in", 300)]
PRIZE, REFUNDS = [("ada", "cash_out", 700)], [("ada", "cash_out", 300), ("bo", "cash_out", 300)]


@pytest.mark.parametrize(
    ("status", "was_cancelled", "prize", "transfers", "sound"),
    [
        pytest.param("finished", False, "7.00", PRIZE, True, id="paid"),
        pytest.param("finished", False, "7.00", [], False, id="not paid"),
        pytest.param("finished", False, "7.00", PRIZE * 2, False, id="paid twice"),
        pytest.param("finished", False, "6.99", [("ada", "cash_out", 699)], False, id="a cent short"),
        pytest.param("finished", False, "7.00", PRIZE + FEES[:1], False, id="a fee taken twice"),
        pytest.param("running", False, "7.00", PRIZE, False, id="stuck"),
        pytest.param("cancelled", True, None, REFUNDS, True, id="given back"),
        pytest.param("cancelled", True, None, REFUNDS[:1], False, id="a fee kept"),
        pytest.param("cancelled", False, None, REFUNDS, False, id="cancelled by nobody"),
    ],
)
def test_the_run_notices_a_pool_that_is_not_paid_whole_and_once(status, was_cancelled, prize, transfers, sound):
    view = {"status": status, "entry_fee": "3.00", "added": "1.00"}
    standings = [{"player": "ada", "prize": prize}, {"player": "bo", "prize": prize and "0.00"}]
    entries = {"ada": ["enter"], "bo": ["enter", "withdraw", "enter"]}
    assert any(money_faults(Outcome(view, standings, entries, FEES + transfers, was_cancelled))) != sound


@pytest.mark.parametrize(("outage", "ended", "fair"), [((5, 20), 25, True), ((5, 20), 21, False), ((2, 8), 10, True)])
def test_the_run_notices_a_race_whose_end_an_outage_took(outage, ended, fair):
    assert any(race_faults("1970-01-01T00:00:10Z", f"1970-01-01T00:00:{ended}Z", [outage])) != fair
