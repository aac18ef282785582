"""docker-compose.yml as Compose reads it. Its settings and its health check then run here, with no container."""

import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from scripts.postgres import free_port
from tests.support.servers import ROOT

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
    found, role = services(f"POSTGRES_PASSWORD='{AWKWARD}'\n"), f"role_{free_port()}"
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
