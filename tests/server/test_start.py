import re
import socket

import pytest

from scripts.postgres import free_port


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
    assert (result.returncode, result.stderr.count("\n"), "BLACKJACK_RATE_LIMITS" in result.stderr) == (0, 1, True)
