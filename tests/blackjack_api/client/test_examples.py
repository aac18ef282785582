import os
import subprocess
import sys

import pytest

from tests.support.programs import require
from tests.support.servers import ROOT
from tests.support.stored import table_id


def run(interpreter, example, *arguments):
    command, environment = (
        [interpreter, ROOT / "examples" / example, *arguments],
        os.environ | {"no_proxy": "127.0.0.1"},
    )
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, env=environment)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_the_bot_follows_the_advice(server):
    double, natural, stand = "5S 6C 6H TD 9S 2C ", "AS 9C KH 9D ", "TS AC TH 8D "
    table = server.register().open_table(double + natural + 3 * stand, insurance=True)
    lines = run(sys.executable, "bot.py", server.url, table_id(table))
    assert lines == [f"round {n}: net {net}" for n, net in enumerate(["2.00", "1.50", "1.00", "1.00", "1.00"], 1)]


@pytest.mark.parametrize(("needed", "command"), [("curl", ("sh", "curl.sh")), ("javac", ("java", "Play.java"))])
def test_the_curl_script_and_the_java_program_split_and_win(server, needed, command):
    require(needed)
    lines = run(*command, server.url)
    assert lines == ["split: stake 80.00", "double: stake 70.00", "hit: stake 70.00", "stand: stake 130.00"]


def test_the_javascript_client_plays_a_round(server):
    require("node")
    table = server.register().open_table("5S 9C 6H 9D 9H")
    assert run("node", "client.mjs", server.url, table_id(table)) == ["5S 6H 9H against 9C 9D: net 1.00"]
    assert ": net " in run("node", "client.mjs", server.url)[0]


def test_curl_keeps_its_body_when_it_offers_http2(server):
    require("curl")
    player = server.register()
    table = player.open_table()
    options = ["--http2", "--noproxy", "*", "-H", f"Authorization: Bearer {player.token}", "-d", "buy_in=20"]
    subprocess.run(["curl", *options, f"{server.url}/api/v1{table}/join"], check=True, capture_output=True)
    assert player.get(table)["seats"][0]["stake"] == "20.00"
