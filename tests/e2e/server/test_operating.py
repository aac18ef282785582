import fcntl
import json
import os
import re
import shutil
import subprocess

import pytest
from dotenv import dotenv_values

from scripts.postgres import find_programs
from tests.support.callers import Caller, expect_problem, sit_and_bet
from tests.support.metrics import samples
from tests.support.servers import ON_POSTGRES, ROOT, Site, eventually
from tests.support.streams import open_stream

ELSEWHERE = "https://play.example.org"
VIA_PROXY = {"Host": "blackjack.example.org", "X-Forwarded-Proto": "https"}


def production_settings():
    """The shipped settings, without those that name a server's own paths."""
    shipped = dotenv_values(ROOT / "deploy/blackjack.env")
    return {name: value for name, value in shipped.items() if "/" not in value} | {"BLACKJACK_METRICS_TOKEN": "secret"}


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    """The documented settings, with no clock."""
    more = {
        "BLACKJACK_CORS_ORIGINS": f"{ELSEWHERE}/",
        "BLACKJACK_RATE_LIMITS": "on",
    }
    with Site(tmp_path_factory.mktemp("production")) as site:
        site.environment |= production_settings() | more | {"BLACKJACK_REGISTRATIONS_PER_MINUTE": "3"}
        yield site.serve("--no-clock", "--workers", "2" if ON_POSTGRES else "1", headers=VIA_PROXY)


def test_the_deployment_check_is_clean(production):
    result = production.site.run("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stdout) == (0, "System check identified no issues (2 silenced).\n"), result.stderr


def test_only_probes_are_served_without_https_or_a_known_host(production):
    plain = {"X-Forwarded-Proto": "http"}
    assert production.http.get("/docs", headers=plain).headers["Location"] == "https://blackjack.example.org/docs"
    assert production.http.get("/healthz", headers=plain | {"Host": "node-7"}).status_code == 200
    expect_problem(production.http.get("/metrics", headers=plain | {"Host": "node-7"}), "not_authenticated")
    token = production_settings()["BLACKJACK_METRICS_TOKEN"]
    assert production.http.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_https_binds_no_other_host_name(production):
    assert production.http.get("/docs").headers["Strict-Transport-Security"] == "max-age=31536000"


def test_a_page_on_a_listed_origin_can_play(production):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "idempotency-key"}
    allowed = production.http.options("/api/v1/tables/classic/bet", headers=asking | {"Origin": ELSEWHERE}).headers
    assert "idempotency-key" in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed
    for origin, answer in ((ELSEWHERE, ELSEWHERE), ("https://other.example.org", None)):
        response = production.http.post("/api/v1/players", content=b"x" * 70_000, headers={"Origin": origin})
        assert (response.status_code, response.headers.get("Access-Control-Allow-Origin")) == (413, answer)
        assert response.headers["Connection"] == "close"


def test_behind_a_trusted_proxy_each_client_has_its_own_limit(production):
    def register(number, client):
        headers = {"X-Forwarded-For": f"198.51.100.{number}, {client}", "Connection": "close"}
        return production.visitor.send("POST", "/players", {"username": f"limited{number}"}, headers).status_code

    assert 429 in [register(number, "192.0.2.1") for number in range(7)]  # seven, as a new minute may begin
    assert register(7, "192.0.2.2") == 201


def test_a_node_is_not_ready_while_deadlines_are_overdue(production):
    assert production.http.get("/readyz").status_code == 200
    player = production.register()
    sit_and_bet(player.open_table("KD 9S QD 9H", turn_seconds=1), player)
    eventually(lambda: "overdue" in production.http.get("/readyz").text)
    production.site.start("clock")
    eventually(lambda: production.http.get("/readyz").status_code == 200)


def test_metrics_count_moves_and_streams_over_all_workers(server):
    player, before = server.register(), samples(server.http.get("/metrics"))
    table = player.open_table("KD 9S QD 9H", surrender="late")
    sit_and_bet(table, player)
    with open_stream(player, table) as frames:
        next(frames)
        player.post(f"{table}/surrender")
        after = samples(server.http.get("/metrics"))
    moves = ("blackjack_moves_total", "surrender")
    assert (after[moves] - before.get(moves, 0), after["blackjack_streams"] >= 1) == (1, True)
    assert after["blackjack_request_seconds_count", "api/v1/tables/<table:id>/surrender", "200"] >= 1
    assert "blackjack_clock_lag_seconds" in after
    eventually(lambda: samples(server.http.get("/metrics"))["blackjack_streams"] == 0)


@pytest.mark.postgres
def test_the_workers_folder_is_locked_against_cleaners_and_its_loss_stops_nothing(site):
    (temporary := site.folder / "tmp").mkdir()
    server = site.serve("--workers", "2", TMPDIR=str(temporary))
    eventually(lambda: len(list(temporary.glob("*/counter*"))) == 2)
    (folder,) = temporary.glob("blackjack-metrics-*")
    with pytest.raises(BlockingIOError):  # the test that systemd-tmpfiles makes
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    shutil.rmtree(folder)
    player = server.register()
    sit_and_bet(player.open_table("KD 9S QD 9H"), player)
    assert (server.http.get("/metrics").status_code, "Traceback" in server.output) == (200, False)


def test_a_request_is_logged_as_one_line_of_json_with_its_id(server):
    player = server.register()
    response = player.send("GET", "/x%0A%1B[31m", headers={"X-Request-ID": "trace-1"})
    (line,) = [json.loads(line) for line in server.output.splitlines() if "trace-1" in line]
    assert (line["request_id"], line["status"], response.headers["X-Request-ID"]) == ("trace-1", 404, "trace-1")
    assert re.fullmatch(
        "[0-9a-f]{16}", player.send("GET", "/me", headers={"X-Request-ID": "a b"}).headers["X-Request-ID"]
    )
    assert ("\x1b" in server.output, player.token in server.output) == (False, False)


def test_reseed_makes_a_restore_by_other_means_safe_to_play_on(site, tmp_path_factory):
    player = site.serve().register()
    table = player.open_table("KD 9S QD 9H")
    before = sit_and_bet(table, player)["shoe"]
    with Site(tmp_path_factory.mktemp("restored")) as restored:
        restored.environment["SECRET_KEY"] = (site.folder / "data/secret_key").read_text()
        if ON_POSTGRES:
            dump, restore = (shutil.which(name, path=find_programs()) for name in ("pg_dump", "pg_restore"))
            backup = subprocess.check_output([dump, "--format=custom", site.database_url])
            subprocess.run([restore, "--no-owner", "--dbname", restored.database_url], input=backup, check=True)
        else:
            (restored.folder / "data").mkdir()
            site.query(f"VACUUM INTO '{restored.folder}/data/blackjack.sqlite3'")
        assert "voided 1 running round." in restored.run("reseed").stdout
        player = Caller(restored.serve().http, token=player.token)
        assert (player.get(f"{table}/rounds/1")["void"], player.get(table)["seats"][0]["stake"]) == (True, "100.00")
        replaced = [player.get(f"{table}/shoes/{number}")["replaced_commitments"] for number in (1, 2)]
    assert replaced == [[before["commitment"]], [before["next_commitment"]]]
