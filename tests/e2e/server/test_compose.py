"""docker-compose.yml as Compose reads it. Its settings and its health check then run here, with no container."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from scripts.postgres import Postgres, free_port
from tests.support.servers import ROOT, Site

pytestmark = pytest.mark.any_database

AWKWARD = "a/b#c?d@e%41 f"


def works(*command):
    version = shutil.which(command[0]) and subprocess.run([*command, "version"], capture_output=True, text=True).stdout
    return "Docker Compose" in (version or "")  # version 1 calls itself docker-compose


@pytest.fixture
def services(tmp_path):
    """What the services get from this `.env`."""
    compose = next((each for each in (("docker", "compose"), ("docker-compose",)) if works(*each)), None)
    if compose is None:
        pytest.skip("needs Docker Compose 2.24 or newer, though no engine")

    def read(env_file):
        shutil.copy(ROOT / "docker-compose.yml", tmp_path)
        (tmp_path / ".env").write_text(env_file)
        bare = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        config = subprocess.check_output([*compose, "config", "--format=json"], cwd=tmp_path, env=bare)
        return json.loads(config)["services"]

    return read


@pytest.mark.postgres
def test_any_password_reaches_the_database(services, site):
    own_url = "DATABASE_URL=postgres://blackjack@db:5432/blackjack"
    found, role = services(f"POSTGRES_PASSWORD='{AWKWARD}'\n{own_url}\n"), f"role_{free_port()}"
    site.query(f"CREATE ROLE {role} SUPERUSER LOGIN PASSWORD '{found['db']['environment']['POSTGRES_PASSWORD']}'")
    given, here = found["clock"]["environment"], site.database_url.rpartition("@")[2]
    url = given["DATABASE_URL"].replace("blackjack@db:5432/blackjack", f"{role}@{here}")
    result = site.run("audit", **given | {"DATABASE_URL": url})
    site.query(f"DROP ROLE {role}")
    assert (given["PGPASSWORD"], result.stdout) == (AWKWARD, "The books are sound.\n"), result.stderr


def test_the_env_file_can_name_another_database(services):
    found = services("DATABASE_URL=postgres://db.example.org/cards\nBLACKJACK_HTTPS=on\n")
    for name in ("api", "clock"):
        given = found[name]["environment"]
        assert (given["DATABASE_URL"], given["BLACKJACK_HTTPS"]) == ("postgres://db.example.org/cards", "on")


def test_the_health_check_uses_no_proxy(services, server):
    *_, program = services("")["api"]["healthcheck"]["test"]
    proxied = {"http_proxy": f"http://127.0.0.1:{free_port()}"}
    for port, status in ((urlsplit(server.url).port, 0), (free_port(), 1)):
        command = [sys.executable, "-c", program.replace("8000", str(port))]
        assert subprocess.run(command, env=proxied, capture_output=True).returncode == status


def postgres_started_with(db, tmp_path):
    """The password and the arguments that the image's own entrypoint would get."""
    (entrypoint := tmp_path / "docker-entrypoint.sh").write_text('#!/bin/sh\nprintf "%s\\n" "$POSTGRES_PASSWORD" "$@"')
    entrypoint.chmod(0o700)
    command = [word.replace("$$", "$") for word in db["entrypoint"] + db["command"]]  # `config` keeps them escaped
    environment = db["environment"] | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def test_postgres_is_on_the_network_only_with_a_password_of_the_operators(services, tmp_path):
    (first, *arguments), (second, *_) = (postgres_started_with(services("")["db"], tmp_path) for _ in range(2))
    assert (len(first), first == second, arguments) == (32, False, ["postgres", "-c", "listen_addresses=127.0.0.1"])
    chosen = services(f"POSTGRES_PASSWORD='{AWKWARD}'\n")["db"]
    assert postgres_started_with(chosen, tmp_path) == [AWKWARD, "postgres"]


@pytest.mark.postgres
def test_the_api_comes_in_by_the_socket_and_logs_no_password(services, tmp_path):
    found, folder = services(""), "/var/run/postgresql"
    for service in found.values():
        assert ("socket", folder) in [(volume["source"], volume["target"]) for volume in service["volumes"]]
    with tempfile.TemporaryDirectory() as sockets:
        os.chmod(sockets, 0o777)
        with Postgres(unix_socket_directories=sockets) as postgres, Site(tmp_path, postgres.url()) as site:
            site.query("CREATE DATABASE blackjack")
            # The image leaves initdb's default for the socket, which is to trust.
            ((rules,),) = site.query("SHOW hba_file")
            Path(rules).write_text(f"local all all trust\n{Path(rules).read_text()}")
            site.query("SELECT pg_reload_conf()")
            given = found["api"]["environment"]
            url = given["DATABASE_URL"].replace(folder, sockets)
            server = site.serve(**given | {"DATABASE_URL": url, "PGPORT": str(postgres.port)})
            password = (file := tmp_path / "data/admin_password").read_text().strip()
            assert (password in server.output, file.stat().st_mode & 0o777) == (False, 0o600)
            assert server.visitor.post("/tokens", username="admin", password=password)["token"]
