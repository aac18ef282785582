"""Django's usual ways to start a project give the same service as `blackjack serve`."""

import os
import signal
import sys
import time
from contextlib import suppress

import httpx
import pytest

from scripts.postgres import free_port
from tests.e2e.server.test_deadline_task import settled_rounds
from tests.support.callers import Caller, sit_and_bet
from tests.support.servers import BLACKJACK, ROOT, Server, Site, eventually, listens
from tests.support.streams import open_stream

APPLICATION = "blackjack_api.asgi:application"
PYTHON, MANAGE = sys.executable, str(ROOT / "manage.py")
GUNICORN = [PYTHON, "-m", "gunicorn", "--worker-class", "asgi", "--no-control-socket"]
WAYS = {
    "runserver": [PYTHON, MANAGE, "runserver", "{port}"],
    "runserver --noreload": [PYTHON, MANAGE, "runserver", "--noreload", "--nostatic", "127.0.0.1:{port}"],
    "uvicorn": [PYTHON, "-m", "uvicorn", APPLICATION, "--port", "{port}"],
    "uvicorn without lifespan": [PYTHON, "-m", "uvicorn", APPLICATION, "--port", "{port}", "--lifespan", "off"],
    "gunicorn": [*GUNICORN, "--preload", "--bind", "127.0.0.1:{port}", APPLICATION],
    "granian": [PYTHON, "-m", "granian", "--interface", "asgi", "--port", "{port}", APPLICATION],
    "hypercorn": [PYTHON, "-m", "hypercorn", "--bind", "127.0.0.1:{port}", APPLICATION],
    "daphne": [PYTHON, "-m", "daphne", "--port", "{port}", APPLICATION],
}
every_way = pytest.mark.parametrize("way", WAYS)
pytestmark = pytest.mark.any_database


@pytest.fixture(scope="module")
def migrated_once(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("migrated")) as site:
        assert site.run("manage", "migrate").returncode == 0
        yield site


@pytest.fixture
def migrated_site(tmp_path, migrated_once):
    """An installation on which `migrate` has run, and nothing else."""
    with Site(tmp_path, copy_of=migrated_once) as site:
        yield site


@pytest.fixture
def launch():
    processes = []

    def start(site, command, **environment):
        port = free_port()
        server = Server(site, [word.format(port=port) for word in command], site.environment | environment)
        server.port, server.http = port, httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
        server.visitor = Caller(server.http)
        processes.append(server)
        return server

    yield start
    for process in processes:
        process.kill()


@every_way
def test_it_is_the_whole_service(migrated_site, launch, way):
    server = launch(migrated_site, WAYS[way])
    server.wait_for("Created the operator")  # before any request
    eventually(lambda: listens(server.port))
    assert "classic" in [table["id"] for table in server.visitor.all_of("/tables")]
    assert server.http.get("/static/admin/css/base.css").status_code == 200
    player = server.admin()
    table = player.open_table("KD 9S QD 9H", turn_seconds=1)
    with open_stream(player, table) as frames:
        sit_and_bet(table, player)
        assert "timeout" in (name for name, _, _ in frames)
        assert settled_rounds(migrated_site, table)
        assert (server.output.count("Created the operator"), "Traceback" in server.output) == (1, False), server.output
        server.popen.terminate()  # with the stream still open
        assert server.popen.wait(20) in (0, -signal.SIGTERM)


@every_way
def test_a_start_that_fails_says_why_and_ends_with_no_request(empty_site, launch, way):
    server = launch(empty_site, WAYS[way], DATABASE_URL=f"postgres://u:hidden@127.0.0.1:{free_port()}/x")
    assert server.popen.wait(60) > 0 or way == "hypercorn"  # whose supervisor drops its worker's status
    assert (server.output.count("blackjack: Cannot open the database"), "hidden" in server.output) == (1, False)


def test_a_bad_setting_gets_one_line_under_another_server(empty_site, launch):
    server = launch(empty_site, WAYS["uvicorn"], BLACKJACK_THREADS="many")
    assert (server.popen.wait(60), server.output.count("\n"), "BLACKJACK_THREADS" in server.output) == (3, 1, True)


def with_settings(site, text):
    (site.folder / "local.py").write_text(f"from blackjack_api.settings import *\n{text}\n")
    return {"DJANGO_SETTINGS_MODULE": "local", "PYTHONPATH": str(site.folder)}


def test_runserver_restarts_when_the_code_changes(site, launch):
    server = launch(site, WAYS["runserver"], **with_settings(site, ""))
    server.wait_for("API docs")
    player = server.register()
    time.sleep(2)  # the reloader looks once a second, and must first see the file as it was
    with_settings(site, "STATIC_URL = '/moved/'")
    server.wait_for("(?s)API docs.*API docs")
    assert server.http.get("/moved/web/main.js").status_code == 200
    assert player.get("/me")["username"] == player.name


@pytest.mark.parametrize(
    "way", ["runserver", "uvicorn without lifespan", pytest.param("serve", marks=pytest.mark.postgres)]
)
def test_a_worker_that_cannot_start_ends_the_command(site, launch, way):
    command = WAYS.get(way, [BLACKJACK, "serve", "--port", "{port}", "--workers", "2"])
    server = launch(site, command, **with_settings(site, "MIDDLEWARE += ['no_such.middleware']"))

    def has_ended():
        with suppress(httpx.TransportError):
            server.http.get("/healthz")
        return server.popen.poll() is not None

    eventually(has_ended, 60)
    assert (server.popen.returncode > 0, "No module named 'no_such'" in server.output) == (True, True)


@pytest.mark.postgres
def test_a_workers_death_is_logged(site):
    server = site.serve("--workers", "2")
    os.kill(server.workers()[0], signal.SIGKILL)
    server.wait_for('"error".*Unexpected exit from worker')
    assert server.visitor.get("/tables/classic")


def test_collectstatic_copies_the_files_to_the_data_folder(empty_site):
    result = empty_site.run("manage", "collectstatic", "--noinput")
    assert (result.returncode, result.stderr) == (0, "")
    assert (empty_site.folder / "data/static/web/main.js").read_text() == (
        ROOT / "tables/static/web/main.js"
    ).read_text()
