"""The examples of `blackjack play`, `verify`, `backup` and `restore`."""

import pytest

from blackjack_api.terminal.storage import token_file, write_secret
from tests.support.docs import commands
from tests.support.servers import Site
from tests.support.stored import table_id

ANY_LINK = "http://…/#/tables/…?invite=…"
SERVER = "http://127.0.0.1:8000"


@pytest.fixture
def reader(server, blackjack):
    """A player whose token the command remembers."""
    player = server.register()
    write_secret(token_file(server.url), player.token)
    return player


def open_club(server, owner, **more):
    view = owner.post("/tables", name="Club", private=True, **more)
    return f"/tables/{view['id']}", f"{server.url}/#/tables/{view['id']}?invite={view['invite']}"


@pytest.mark.parametrize("arguments", commands("docs/playing.md"), ids=" ".join)
def test_play_asks_for_a_bet(server, reader, blackjack, arguments):
    """All play at the shared server, since a private one takes seconds to start."""
    command, *rest = arguments
    where = open_club(server, server.register())[1] if ANY_LINK in rest else server.url
    flags = [each for each in rest if each not in (ANY_LINK, SERVER)]
    assert "[Enter] for 1.00 >" in blackjack(command, where, *flags, typed="q\n")


def test_verify(server, reader, blackjack):
    public = server.admin().open_table(practice=False, penetration=0)  # so that each round retires a shoe
    club, link = open_club(server, reader, like=table_id(public))
    for table in (public, club):
        reader.post(f"{table}/join", buy_in=10)
    for table in (public, public, public, club, "/tables/@me"):
        if reader.post(f"{table}/bet", amount=1)["turn"]:
            reader.post(f"{table}/stand")
    real = {"classic": table_id(public), "9f2c…": reader.get(f"{public}/shoes/3")["commitment"], ANY_LINK: link}
    outputs = [blackjack(*(real.get(each, each) for each in line)) for line in commands("docs/fairness.md", server)]
    assert [output.count("verified") for output in outputs] == [3, 1, 1, 1]


def test_a_backup_is_restored_to_a_new_installation(site, tmp_path_factory, monkeypatch):
    backup, restore, _ = commands("docs/backups.md")  # tests/e2e/server/test_operating.py reseeds and audits
    monkeypatch.chdir(site.folder)
    with Site(tmp_path_factory.mktemp("restored")) as restored:
        for result in (site.run(*backup), restored.run(*restore)):
            assert result.returncode == 0, result.stderr
        assert restored.query("SELECT name FROM tables_table WHERE id = 'classic'") == [("Classic",)]
