"""The files in deploy/, each read by the program that it is for where that can run in a test."""

import json
import os
import re
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from scripts.postgres import Postgres
from tests.support.callers import sit_and_bet
from tests.support.metrics import samples
from tests.support.programs import require
from tests.support.servers import BLACKJACK, ROOT, Site, eventually

DEPLOY = ROOT / "deploy"
ALERTS = (DEPLOY / "alerts.yml").read_text()
SERVICES = ["blackjack.service", "blackjack-backup.service"]


def run(program, *arguments, **options):
    require(program)
    done = subprocess.run([program, *arguments], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def installed_here(unit):
    return (DEPLOY / unit).read_text().replace("/opt/blackjack/bin/blackjack", BLACKJACK)


@pytest.mark.any_database
def test_each_alert_fires_when_it_should_and_not_before():
    run("promtool", "test", "rules", DEPLOY / "alerts.test.yml")
    run("promtool", "check", "config", "--syntax-only", DEPLOY / "prometheus.yml")
    tested = re.findall(r'alertname="(\w+)"', (DEPLOY / "alerts.test.yml").read_text())
    assert set(tested) == set(re.findall(r"alert: (\w+)", ALERTS))


@pytest.mark.any_database
def test_the_dashboards_queries_are_promql_and_like_the_alerts_name_only_real_metrics(server, tmp_path):
    panels = json.loads((DEPLOY / "grafana.json").read_text())["panels"]
    queries = [target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]]
    rules = [{"record": f"query{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    assert f"{len(queries)} rules found" in run("promtool", "check", "rules", tmp_path / "rules.yml")

    player = server.register()  # a metric has no samples before its first use
    table = player.open_table("KD 9S QD 9H", turn_seconds=1)
    sit_and_bet(table, player)
    eventually(lambda: player.get(table)["turn"] is None)
    assert server.site.run("audit").returncode in (0, 1)
    served = {key if isinstance(key, str) else key[0] for key in samples(server.http.get("/metrics"))} | {"up"}
    for query in queries + re.findall(r"expr: (.*?)\n +(?:for|labels):", ALERTS, re.DOTALL):
        # What is left without labels, durations, functions and operators are the names of metrics.
        names = set(re.findall(r"[a-z]\w+", re.sub(r"\{.*?\}|\[.*?\]|\w+ by \(.*?\)|\w+\(|\bor\b", " ", query)))
        assert set() < names <= served, query


@pytest.mark.any_database
def test_systemd_accepts_the_units_and_finds_them_hardened(tmp_path):
    units = [tmp_path / name for name in (*SERVICES, "blackjack-backup.timer")]
    for unit in units:
        unit.write_text(installed_here(unit.name))
    assert "blackjack" not in run("systemd-analyze", "verify", *units)  # a misspelt key is only a warning
    for name in SERVICES:
        run("systemd-analyze", "security", "--offline=true", "--threshold=20", tmp_path / name)


@pytest.mark.postgres
@pytest.mark.slow
def test_the_shipped_role_serves_and_is_backed_up_and_the_gauges_follow_its_database(tmp_path):
    with Postgres(fsync="off") as postgres, Site(tmp_path, postgres_url="") as site:
        # The throwaway cluster's superuser has the name that the file gives to the service's role.
        with psycopg.connect(postgres.url(), autocommit=True) as connection:
            connection.execute("CREATE ROLE boss SUPERUSER LOGIN PASSWORD 'boss'")
        address = f"127.0.0.1:{postgres.port}"
        psql = [str(postgres.programs / "psql"), f"postgres://boss:boss@{address}/postgres"]
        rename, password = "ALTER ROLE blackjack RENAME TO first", "ALTER ROLE blackjack PASSWORD 'secret'"
        run(*psql, "-c", rename, "-f", DEPLOY / "database.sql", "-c", password)
        site.environment["DATABASE_URL"] = url = f"postgres://blackjack:secret@{address}/blackjack"
        server = site.serve(BLACKJACK_STARTUP_OPTIONS="off")
        player = server.register()
        sit_and_bet(player.open_table("KD 9S QD 9H"), player)
        assert "ALTER ROLE" not in server.output

        def gauge(name):
            return samples(server.http.get("/metrics")).get(f"blackjack_{name}")

        eventually(lambda: gauge("audit_sound") == 1)
        assert gauge("backup_last_seconds") == 0
        back_up_as_the_unit_does(site, url)
        assert (gauge("backup_last_seconds") > 0, gauge("database_up")) == (True, 1)

        postgres.freeze()
        assert (gauge("database_up"), gauge("audit_sound")) == (0, None)
        postgres.thaw()
        eventually(lambda: gauge("database_up") == 1)
        postgres.crash()
        with ThreadPoolExecutor(30) as readers:  # each holds a thread of the general pool while it waits
            reads = [readers.submit(player.send, "GET", "/me") for _ in range(30)]
            eventually(lambda: any(read.done() for read in reads))
            assert (gauge("database_up"), all(read.done() for read in reads)) == (0, False)
            postgres.start()
        eventually(lambda: gauge("database_up") == 1)


def back_up_as_the_unit_does(site, url):
    (folder := site.folder / "backups").mkdir()
    (settings := site.folder / "blackjack.env").write_text(f"DATABASE_URL={url}")
    for name, days in (("blackjack-old.zip", 14.5), ("blackjack-recent.zip", 13.5), ("other.zip", 99)):
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86400,) * 2)
    unit = installed_here("blackjack-backup.service").replace("$$", "$").replace("%%", "%")
    unit = unit.replace("/var/lib/blackjack-backups", str(folder)).replace("/etc/blackjack.env", str(settings))
    for command in re.findall(r"^ExecStart\w*=(.*)", unit, re.MULTILINE):
        run(*shlex.split(command), env=site.environment)
    new, *kept = sorted(path.name for path in folder.iterdir())
    assert re.fullmatch(r"blackjack-\d{8}T\d{6}Z\.zip", new)
    assert kept == ["blackjack-recent.zip", "other.zip"]
