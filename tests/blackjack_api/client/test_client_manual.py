import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from blackjack_api.client import App, Wallet
from tests.support.docs import code_blocks
from tests.support.scripted import deal_next


def test_the_examples_play_and_follow_a_round(server):
    program = "\n".join(code_blocks("docs/clients.md", "python", server))
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60, env=environment
    )
    assert result.stdout.splitlines() == [
        "net 10.00",
        "cards ['5S', '9C', '6H', None, '9H']",
        "settled 10.00",
        "race hands 3",
        "async net 10.00",
    ], result.stderr


@pytest.mark.sqlite
def test_the_wallets_example_pays_for_a_double(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with App(server.url, server.add_app()[0].token) as app, closing(sqlite3.connect("coins.sqlite3")) as db:
        db.execute("CREATE TABLE coins AS SELECT 'ana' AS user, 200 AS balance")
        app.change_settings(currency="own", whole_amounts=True)
        deal_next(server, app.act_for("ana").own_table().view().id, "5S 9C 6H 9D KS")
        exec(code_blocks("docs/clients.md", "py")[0], names := {"app": app, "sqlite3": sqlite3, "Wallet": Wallet})
        names["db"].close()
        assert db.execute("SELECT balance FROM coins").fetchall() == [(400,)]
