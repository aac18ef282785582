import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from blackjack_api.core.db import preflight
from blackjack_api.values.errors import StartupError
from scripts.postgres import free_port
from tests.support.servers import ROOT

pytestmark = pytest.mark.any_database


def test_the_first_start_sets_up_once(empty_site):
    server = empty_site.serve(BLACKJACK_ADMIN_PASSWORD="")
    password = re.search(r"password (\S+)", server.output)[1]
    key = empty_site.folder / "data" / "secret_key"
    first_key, tables = key.read_text(), [table["id"] for table in server.visitor.all_of("/tables")]
    assert {"classic", "relaxed"} <= set(tables)
    assert (f"{server.url}/admin/" in server.output, key.stat().st_mode & 0o777) == (True, 0o600)
    server.popen.terminate()
    server.popen.wait(20)
    assert "Traceback" not in server.output

    server = empty_site.serve(BLACKJACK_ADMIN_PASSWORD="")
    assert ("password" in server.output, key.read_text()) == (False, first_key)
    assert [table["id"] for table in server.visitor.all_of("/tables")] == tables
    assert server.visitor.post("/tokens", username="admin", password=password)["token"]


@pytest.mark.parametrize("page", ["/docs", "/admin/login/"])
def test_pages_and_all_their_assets_are_served_from_here(server, page):
    assets = re.findall(r'<(?:script|link)[^>]*(?:src|href)="([^"]+)"', server.http.get(page).text)
    assert len(assets) >= 3
    assert all(re.match("/[^/]", asset) and server.http.get(asset).status_code == 200 for asset in assets)


def one_line(result):
    assert result.returncode == 1
    (line,) = (result.stdout + result.stderr).splitlines()
    return line


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"DATABASE_URL": "mysql://u:hidden@127.0.0.1/x"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "hidden"}, "DATABASE_URL must look like"),
        ({"BLACKJACK_DIRECT_DATABASE_URL": "hidden"}, "BLACKJACK_DIRECT_DATABASE_URL must look like"),
        ({"BLACKJACK_CORS_ORIGINS": "example.org"}, "BLACKJACK_CORS_ORIGINS"),
        ({"BLACKJACK_THREADS": "many"}, "BLACKJACK_THREADS"),
        ({"BLACKJACK_METRICS_TOKEN_FILE": "hidden"}, "BLACKJACK_METRICS_TOKEN_FILE: No such file"),
        ({"BLACKJACK_DATA_DIR": f"{__file__}/data"}, "BLACKJACK_DATA_DIR"),
    ],
)
def test_a_bad_setting_gets_one_line(empty_site, environment, cause):
    line = one_line(empty_site.run("serve", "--port", "0", **environment))
    assert (cause in line, "hidden" in line) == (True, False)


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("clock",)])
def test_an_unreachable_database_gets_one_line(empty_site, command):
    line = one_line(empty_site.run(*command, DATABASE_URL=f"postgres://u:hidden@127.0.0.1:{free_port()}/x"))
    assert ("Cannot open the database" in line, "hidden" in line) == (True, False)


def test_a_busy_port_gets_one_line(empty_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in one_line(empty_site.run("serve", "--port", str(taken.getsockname()[1])))


def test_several_workers_need_postgres(empty_site):
    assert "DATABASE_URL" in one_line(empty_site.run("serve", "--port", "0", "--workers", "2", DATABASE_URL=""))


def test_a_clock_does_not_run_on_a_database_that_is_not_set_up(empty_site):
    assert "blackjack serve" in one_line(empty_site.run("clock"))


def test_the_version_is_printed_and_a_misspelt_setting_warned_of_once(site):
    assert re.fullmatch(r"blackjack \d+\.\d+\.\d+\n", site.run("--version").stdout)
    result = site.run("audit", BLACKJACK_RATE_LIMIT="off")
    assert (result.returncode, result.stderr.count("warning"), "BLACKJACK_RATE_LIMITS" in result.stderr) == (0, 1, True)


def test_an_env_file_reaches_every_kind_of_command(site, tmp_path):
    (url := tmp_path / "url").write_text(f"postgres://u@127.0.0.1:{free_port()}/x\n")
    (settings := tmp_path / "settings").write_text(f"DATABASE_URL_FILE={url}\n")
    option = f"--env-file={settings}"
    for command in ([option, "serve", "--port", "0"], ["clock", option], [option, "manage", "clock"]):
        assert "Cannot open the database" in one_line(site.run(*command))
    command = [sys.executable, ROOT / "manage.py", "clock", option]
    assert "Cannot open" in one_line(subprocess.run(command, env=site.environment, capture_output=True, text=True))
    missing = site.run("audit", "--env-file", str(tmp_path / "missing"))
    assert (missing.returncode, "No such file" in missing.stderr) == (2, True)


def test_a_node_starts_only_with_the_databases_key_until_that_is_changed_on_purpose(site):
    assert "`blackjack rekey`" in one_line(site.run("serve", "--port", "0", SECRET_KEY="the new key"))
    assert "Changed the secret key" in site.run("rekey", SECRET_KEY="the new key").stdout
    site.serve(SECRET_KEY="the new key").kill()
    assert f"The key in {site.folder}/data/secret_key is not" in one_line(site.run("serve", "--port", "0"))


def test_where_no_key_is_recorded_the_one_that_signed_the_sessions_counts(site):
    server = site.serve()
    cookie = server.register().send("POST", "/sessions", {}).cookies["sessionid"]
    server.kill()
    site.query("DELETE FROM core_installation")  # as after an upgrade
    assert "is not the secret key" in one_line(site.run("serve", "--port", "0", SECRET_KEY="a second node's"))
    assert site.serve().visitor.send("GET", "/me", headers={"Cookie": f"sessionid={cookie}"}).status_code == 200


@pytest.mark.postgres
def test_several_hosts_in_the_query_share_one_port(site):
    login, _, address = site.database_url.rpartition("@")
    host, port, name = re.split("[:/]", address)
    site.serve(DATABASE_URL=f"{login}@/{name}?host={host},{host}&port={port}").register()


@pytest.mark.sqlite
def test_too_old_an_sqlite_is_refused(db, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 32, 3))
    with pytest.raises(StartupError, match=r"3\.33 or newer"):
        preflight.require_supported_database()


def test_workers_that_start_together_set_up_once(empty_site):
    program = "from blackjack_api.server.database_setup import prepare_database; prepare_database()"
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: empty_site.run("manage", "shell", "-c", program), range(3)))
    assert [(each.returncode, each.stderr) for each in results] == [(0, "")] * 3
    assert sum("Created the operator" in each.stdout for each in results) == 1


@pytest.mark.postgres
def test_a_node_starts_and_serves_every_read_while_the_database_is_read_only(site):
    site.serve().kill()
    site.query(f"ALTER DATABASE {site.database_url.rpartition('/')[2]} SET default_transaction_read_only = on")
    server = site.serve()
    for _ in range(500):  # meanwhile the heartbeat fails to write, and has the connections replaced
        assert server.visitor.get("/tables/classic")["id"] == "classic"
