import pytest

from benchmarks.chaos import run_chaos
from benchmarks.chaos_clients import Acknowledged
from benchmarks.chaos_effects import mismatches
from scripts.postgres import find_programs


@pytest.mark.postgres
@pytest.mark.skipif(find_programs() is None, reason="needs Postgres's programs, to run one of its own")
def test_play_survives_every_kind_of_fault():
    summary, failures = run_chaos(faults=4, clients=8, seed=1)
    assert not failures, "\n".join(failures)
    assert summary.startswith("4 faults: 1 worker, 1 node, 1 clock, 1 Postgres\n")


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
