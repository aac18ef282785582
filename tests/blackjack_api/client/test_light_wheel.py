import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.programs import require
from tests.support.servers import ROOT

PROGRAM = """
import importlib.metadata, importlib.util, sys, uuid
from blackjack_api.client import Client, Wallet
client = Client(sys.argv[1])
client.register(uuid.uuid4().hex)
print(client.own_table().bet(10).round, importlib.metadata.version("blackjack-api-client"))
print([name for name in ("django", "socksio", "tables", "blackjack_api.cli") if importlib.util.find_spec(name)])
"""


@pytest.mark.slow
def test_it_installs_from_a_git_url_and_plays_without_the_service(server, tmp_path):
    require("git")
    source, python = tmp_path / "source", tmp_path / "env" / "bin" / "python"
    for name in ("blackjack_api", "light-client"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, source)

    def run(*command, cwd=tmp_path):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Test", cwd=source)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    url = f"git+{source.as_uri()}#subdirectory=light-client"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", url)
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(python, "-c", PROGRAM, server.url).splitlines() == [f"1 {version}", "[]"]
