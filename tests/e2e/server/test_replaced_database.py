"""A database that is not the one it was deals from no seed that the other may have published."""

import shutil
import subprocess

import pytest

from benchmarks.chaos.database import replicated_postgres
from scripts.postgres import Postgres, find_programs
from tests.support.callers import Caller
from tests.support.servers import Site, eventually

on_sqlite = pytest.mark.sqlite  # it copies SQLite's files

NOTICE = "each table replaces its secret seeds"
ME = "/tables/@me"


class Game:
    """A player with a round running at a shared table, and none at their own."""

    def __init__(self, site, server):
        self.site, self.player, self.table = site, server.register(), server.admin().open_table(practice=False)
        self.player.post(f"{self.table}/join", buy_in=100)
        self.player.get(ME)  # which opens it
        self.view = self.deal(self.table)
        self.known = self.commitments("dealt IS NULL")

    def commitments(self, which):
        return {each for (each,) in self.site.query(f"SELECT commitment FROM tables_shoe WHERE {which}")}

    def deal(self, table):
        while not (view := self.player.post(f"{table}/bet", amount=1))["turn"]:  # a natural ends a round at the deal
            pass
        return view

    def resume(self):
        server = self.site.serve()
        self.player = Caller(server.http, token=self.player.token)
        return server

    def require_new_seeds(self):
        """Moves come first, so that no look at a table can have prepared it."""
        player, table, was = self.player, self.table, self.view
        view = player.post(f"{table}/stand", turn=was["turn"]["id"])
        assert not player.get(f"{table}/rounds/{was['round']}")["void"]
        assert view["shoe"]["number"] == was["shoe"]["number"] + 1
        self.deal(table)
        self.deal(ME)
        assert self.commitments("cards IS NOT NULL") & self.known == {was["shoe"]["commitment"]}
        shoe = player.get(f"{table}/shoes/{view['shoe']['number']}")
        assert shoe["replaced_commitments"] == [was["shoe"]["next_commitment"]]
        idle = player.get("/tables/classic")["shoe"]
        assert self.known.isdisjoint([idle["commitment"], idle["next_commitment"]])
        later = player.open_table()
        player.get(later)
        assert player.get(f"{later}/shoes/1")["replaced_commitments"] == []

    def require_same_seeds(self):
        views = [self.player.get(table) for table in (self.table, ME, "/tables/classic")]
        assert (views[0]["shoe"], self.commitments("dealt IS NULL")) == (self.view["shoe"], self.known)


def stopped_game(site):
    game = Game(site, server := site.serve())
    server.kill()
    return game


@on_sqlite
@pytest.mark.parametrize(
    "put_back",
    [
        "cp -a copy/. data",
        "cp -r copy/. data",
        "rm -r data && cp -a copy data",
        "rm -r data && mv copy data",
        "cp -p copy/blackjack.sqlite3 data",
    ],
)
def test_a_copy_that_is_put_back_gets_new_seeds(site, put_back):
    game = Game(site, server := site.serve())
    server.kill()
    site.query("PRAGMA wal_checkpoint(TRUNCATE)")
    subprocess.run(["cp", "-a", "data", "copy"], cwd=site.folder, check=True)
    server = game.resume()
    game.player.post(f"{game.table}/stand")
    game.deal(ME)
    game.player.post(f"{ME}/stand")
    server.kill()
    site.query("PRAGMA wal_checkpoint(TRUNCATE)")
    subprocess.run(put_back, shell=True, cwd=site.folder, check=True)
    assert NOTICE in game.resume().output
    game.require_new_seeds()
    assert site.run("audit").returncode == 0


def test_a_restart_and_a_first_record_of_the_identity_change_nothing(empty_site):
    game = stopped_game(empty_site)
    for _ in range(2):
        server = game.resume()
        game.require_same_seeds()
        assert NOTICE not in server.output
        server.kill()
        empty_site.query("DELETE FROM core_installation")  # as after an upgrade


def test_the_seeds_of_a_restore_are_not_replaced_again(site, tmp_path):
    game = stopped_game(site)
    for command in (["backup", str(tmp_path / "a.zip")], ["restore", str(tmp_path / "a.zip"), "--force"]):
        assert site.run(*command).returncode == 0
    restored = game.commitments("dealt IS NULL")
    assert NOTICE not in game.resume().output
    assert game.player.get(game.table)["shoe"]["commitment"] in restored - game.known


@on_sqlite
def test_a_clock_alone_notices_a_copy(site):
    site.start("clock").wait_for("running")
    assert site.query("SELECT seed_epoch <> '' FROM core_installation") == [(True,)]


@pytest.mark.postgres
def test_a_dump_that_is_restored_in_place_gets_new_seeds(site):
    game = stopped_game(site)
    dump, restore = (shutil.which(name, path=find_programs()) for name in ("pg_dump", "pg_restore"))
    content = subprocess.check_output([dump, "--format=custom", site.database_url])
    subprocess.run([restore, "--clean", "--dbname", site.database_url], input=content, check=True)
    assert NOTICE in game.resume().output
    game.require_new_seeds()


@pytest.mark.postgres
def test_a_crash_of_postgres_changes_nothing_and_a_copy_of_its_folder_gets_new_seeds(tmp_path):
    with Postgres(fsync="off") as postgres, Site(tmp_path, postgres.url()) as site:
        game, ((folder,),) = stopped_game(site), site.query("SHOW data_directory")
        postgres.crash()
        postgres.start()
        server = game.resume()
        game.require_same_seeds()
        server.kill()
        postgres.crash()
        subprocess.run(["cp", "-a", folder, tmp_path / "copy"], check=True)
        subprocess.run(["cp", "-a", f"{tmp_path}/copy/.", folder], check=True)
        postgres.start()
        game.resume()
        game.require_new_seeds()


@pytest.mark.postgres
@pytest.mark.slow
def test_a_running_node_replaces_the_seeds_after_a_failover_without_a_superuser(tmp_path):
    with replicated_postgres() as pair, Site(tmp_path, pair.url()) as site:
        site.query("CREATE ROLE plain LOGIN PASSWORD 'plain'")
        site.query("GRANT ALL ON SCHEMA public TO plain")
        site.environment["DATABASE_URL"] = f"postgres://plain:plain@{site.database_url.rpartition('@')[2]}"
        game = Game(site, server := site.serve())
        pair.primary.kill()
        pair.promote()
        eventually(lambda: server.http.get("/readyz").status_code == 200 and game.player.send("GET", "/me").is_success)
        game.require_new_seeds()

        server.kill()
        game.known = game.commitments("dealt IS NULL")
        game.resume()
        assert game.player.get(game.table)["shoe"]["next_commitment"] in game.known  # once is enough
