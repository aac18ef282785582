"""`blackjack backup`, `restore` and `reseed`, and the audit's exit status."""

import gzip
import io
import json
import os
import pty
import re
import subprocess
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from blackjack_api.backups import archive
from blackjack_api.values.errors import StartupError
from scripts.postgres import free_port
from tables.engine.shuffle import shuffle
from tests.support.callers import Caller
from tests.support.servers import BLACKJACK, ON_POSTGRES, Site
from tests.support.stored import table_id
from tests.upgrade import stored_floor

TABLES = (
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    if ON_POSTGRES
    else "SELECT name FROM sqlite_master WHERE type = 'table'"
)
SEEDS = "SELECT server_seed FROM tables_shoe ORDER BY id"
HAS_TRANSACTION_TIMEOUT = "SELECT 1 FROM pg_settings WHERE name = 'transaction_timeout'"  # from Postgres 17 on


def deal(player, table):
    """Bet until a round waits for a move, which a natural does not."""
    while not (view := player.post(f"{table}/bet", amount=1))["turn"]:
        pass
    return view


def error(result, status=1):
    assert (result.returncode, result.stdout) == (status, ""), result.stderr
    (line,) = result.stderr.splitlines()
    return line


def name_of(site):
    return site.database_url.rpartition("/")[2] or str(site.folder / "data/blackjack.sqlite3")


def rewritten(original, path, member, rewrite):
    """A copy of a backup in which one member has passed through `rewrite`."""
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, rewrite(source.read(name)) if name == member else source.read(name))
    return path


def edited(original, path, **changes):
    """A copy of a backup with another manifest, from which None removes a field."""

    def edit(text):
        return json.dumps({name: value for name, value in (json.loads(text) | changes).items() if value is not None})

    return rewritten(original, path, archive.MANIFEST, edit)


@pytest.fixture(scope="module")
def lost(tmp_path_factory, started_once):
    """A site that was backed up in mid-round, while another table was played on without a pause."""
    with Site(tmp_path_factory.mktemp("lost"), copy_of=started_once) as site:
        server, done = site.serve(), threading.Event()
        player, busy = server.register(), server.register()
        table, busy_table = (server.admin().open_table(practice=False) for _ in range(2))
        player.post(f"{table}/join", buy_in=100, client_seed="mine")
        busy.post(f"{busy_table}/join", buy_in=900)
        view = deal(player, table)
        secret = f"SELECT server_seed FROM tables_shoe WHERE dealt IS NULL AND table_id <> '{table_id(busy_table)}'"
        seeds = [seed for (seed,) in site.query(secret)]

        def play():
            while not done.is_set():
                deal(busy, busy_table)
                busy.post(f"{busy_table}/stand")

        cookie = player.send("POST", "/sessions", {}).cookies["sessionid"]
        server.http.cookies.clear()
        with ThreadPoolExecutor() as pool:
            playing = pool.submit(play)
            result = site.run("backup", str(file := site.folder / "Friday's backup, café"))
            done.set()
            playing.result()
        assert result.returncode == 0, result.stderr
        yield SimpleNamespace(
            site=site, file=file, token=player.token, cookie=cookie, table=table, view=view, seeds=seeds
        )


def test_a_backup_records_its_time_for_the_admin(lost):
    assert len(lost.site.query("SELECT succeeded_at FROM core_jobrun WHERE name = 'backup'")) == 1


def test_a_backup_is_one_private_file_with_every_table(lost):
    assert (lost.file.stat().st_mode & 0o777, list(lost.site.folder.rglob(".blackjack-*"))) == (0o600, [])
    if ON_POSTGRES:
        with zipfile.ZipFile(lost.file) as backup:
            copied = {Path(name).stem for name in backup.namelist() if name.startswith("tables/")}
        assert copied == {name for (name,) in lost.site.query(TABLES)}


def test_after_a_restore_all_is_back_and_no_card_follows_from_the_backup(lost, empty_site):
    command = [BLACKJACK, "restore", "-"]
    result = subprocess.run(command, input=lost.file.read_bytes(), env=empty_site.environment, capture_output=True)
    assert (result.returncode, result.stderr, result.stdout.endswith(b"The books are sound.\n")) == (0, b"", True)
    secret = {seed for (seed,) in empty_site.query("SELECT server_seed FROM tables_shoe WHERE dealt IS NULL")}
    assert secret.isdisjoint(lost.seeds)
    with pytest.raises(Exception, match="append-only"):
        empty_site.query("DELETE FROM accounts_transfer")

    server, table, was = empty_site.serve(), lost.table, lost.view["shoe"]
    assert "in use" in error(empty_site.run("restore", str(lost.file), "--force"))
    player = Caller(server.http, token=lost.token)
    as_guest = server.visitor.send("GET", "/me", headers={"Cookie": f"sessionid={lost.cookie}"})
    assert as_guest.json()["username"] == lost.view["seats"][0]["player"]
    assert player.get(f"{table}/rounds/{lost.view['round']}")["void"]
    server.register()  # with an id that is free

    for _ in range(3):
        deal(player, table)
        player.post(f"{table}/stand")
    server.admin().patch(table, status="closed")
    first, second = (player.get(f"{table}/shoes/{number}") for number in (1, 2))

    def is_predicted(shoe):
        orders = (shuffle(bytes.fromhex(seed), "mine", shoe["decks"]) for seed in lost.seeds)
        return any(order[: len(shoe["dealt"])] == shoe["dealt"] for order in orders)

    assert (is_predicted(first), len(first["dealt"]), is_predicted(second)) == (True, 312 - was["cards_left"], False)
    assert (first["replaced_commitments"], second["replaced_commitments"]) == ([], [was["next_commitment"]])

    verified = empty_site.run("verify", server.url, table_id(table))
    old, new = verified.stdout.splitlines()
    assert (verified.returncode, "new seed" in new) == (0, True)
    assert old.endswith(f"retired it early, at {first['restored_at']}.")
    noted = empty_site.run("verify", server.url, table_id(table), "2", "--commitment", was["next_commitment"])
    assert (noted.returncode, "that you noted was replaced after a restore" in noted.stdout) == (1, True)


@pytest.mark.slow
def test_apps_hear_of_a_restore_and_of_the_time_that_an_operator_names(site, tmp_path):
    site.run("app", "add", "Bot")
    site.run("backup", str(file := tmp_path / "backup.zip"))
    restored = site.run("restore", str(file), "--force")
    assert site.run("reseed", "--restored-to", "2999-01-01").returncode == 2
    assert site.run("reseed", "--restored-to", "2026-05-01T14:00+02:00").returncode == 0
    told = site.query("SELECT data ->> 'backup_at' FROM accounts_appevent WHERE type = 'restored' ORDER BY id")
    assert told == [(re.search(r"backup of (\S+)", restored.stdout)[1],), ("2026-05-01T12:00:00.000Z",)]


@pytest.mark.slow
def test_data_are_replaced_only_when_asked_and_never_by_half(lost, site, tmp_path):
    own_key = (key := site.folder / "data/secret_key").read_text()
    key.write_text("the key before")
    before = site.query(SEEDS)
    assert "--force" in error(site.run("restore", str(lost.file)))

    # All of this one loads, and then its last table cannot be reseeded.
    site.query("UPDATE tables_table SET variant = 'unknown' WHERE id = 'vegas'")
    assert site.run("backup", str(broken := tmp_path / "broken.zip"), SECRET_KEY=own_key).returncode == 0
    assert "The restore failed" in error(site.run("restore", str(broken), "--force"))
    assert (site.query(SEEDS), key.read_text(), list(site.folder.rglob(".black*"))) == (before, "the key before", [])

    if ON_POSTGRES:  # as a later version would leave it
        site.query("CREATE TABLE tables_later (id text REFERENCES tables_table)")
        site.query("INSERT INTO django_migrations (app, name, applied) VALUES ('tables', '9999_later', now())")
    else:
        (site.folder / "data/blackjack.sqlite3").write_bytes(b"damaged" * 1000)
    result = site.run("restore", str(lost.file), "--force", SECRET_KEY="a third")
    assert (result.returncode, "SECRET_KEY is set" in result.stderr) == (0, True)
    assert key.read_text() == (lost.site.folder / "data/secret_key").read_text()
    assert key.read_text() not in result.stdout + result.stderr
    assert sorted(site.query(TABLES)) == sorted(lost.site.query(TABLES))


def test_an_earlier_releases_data_are_backed_up_and_restored_to_this_version(empty_site, tmp_path):
    dump = Path(stored_floor.__file__).with_name(f"0.1.0-{stored_floor.STORE}.sql.gz")
    stored_floor.restore(empty_site, gzip.decompress(dump.read_bytes()).decode())
    with (file := tmp_path / "old.zip").open("wb") as output:
        subprocess.run([BLACKJACK, "backup", "-"], stdout=output, env=empty_site.environment, check=True)
    result = empty_site.run("restore", str(file), "--force")
    assert result.stdout.endswith("voided 1 running round.\nThe books are sound.\n"), result.stderr
    # Its deadline is long past, and no time-out has played it out.
    assert empty_site.query("SELECT number FROM tables_round WHERE void") == [(2,)]
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: b"", "not a backup"),
        (lambda content: b"SQLite format 3\0", "not a backup"),
        (lambda content: content.replace(archive.MANIFEST.encode(), b"x" * len(archive.MANIFEST)), "not a backup"),
        (lambda content: content[:-100], "cut short"),
        (lambda content: content[:100] + bytes(50) + content[150:], "is damaged"),
    ],
)
def test_a_bad_file_is_named_for_what_it_is(lost, tmp_path, spoil, cause):
    (path := tmp_path / "bad").write_bytes(spoil(lost.file.read_bytes()))
    with path.open("rb") as file, pytest.raises(StartupError, match=cause):
        archive.open_checked(file, "bad")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"store": "SQLite" if ON_POSTGRES else "Postgres"}, "DATABASE_URL"),
        ({"format": 2, "version": "9.0", "migrations": None}, "Install 9.0"),
        ({"migrations": [["tables", "9999_later"]], "version": "9.0"}, "Install 9.0"),
    ],
)
def test_a_backup_that_does_not_fit_is_refused(lost, tmp_path, changes, cause):
    assert cause in error(lost.site.run("restore", str(edited(lost.file, tmp_path / "other", **changes))))


def test_a_backup_replaces_only_a_backup(lost, tmp_path):
    (notes := tmp_path / "notes").write_text("mine")
    assert ("not a backup" in error(lost.site.run("backup", str(notes))), notes.read_text()) == (True, "mine")
    earlier = edited(lost.file, tmp_path / "earlier", made_at="long ago")
    assert lost.site.run("backup", "~/earlier", HOME=str(tmp_path)).returncode == 0
    with earlier.open("rb") as file:
        assert archive.open_checked(file, "earlier")[1].made_at != "long ago"


@pytest.fixture(scope="module")
def stranger(tmp_path_factory, started_once):
    """Another installation, though with the same secret key."""
    with Site(tmp_path_factory.mktemp("stranger")) as site:
        site.environment["SECRET_KEY"] = (started_once.folder / "data/secret_key").read_text()
        assert site.run("manage", "migrate").returncode == 0
        yield site


@pytest.mark.parametrize("changes", [{}, {"installation": None}], ids=["new", "of 0.2.0"])
def test_a_backup_is_replaced_only_by_its_own_installation(lost, stranger, tmp_path, changes):
    before = (file := edited(lost.file, tmp_path / "nightly.zip", **changes)).read_bytes()
    line = error(stranger.run("backup", str(file)))
    assert ("another installation" in line, name_of(stranger) in line, file.read_bytes() == before) == (True,) * 3
    assert (lost.site.run("backup", str(file)).returncode, file.read_bytes() == before) == (0, False)


@pytest.mark.postgres
def test_a_timer_without_the_services_settings_spoils_no_backup(site, tmp_path):
    assert site.run("manage", "migrate", DATABASE_URL="").returncode == 0  # left over from a trial
    (settings := tmp_path / "settings").write_text(f"DATABASE_URL={site.database_url}\n")
    file = tmp_path / "nightly.zip"
    made = site.run("backup", str(file), "--env-file", str(settings), DATABASE_URL="")
    assert (made.returncode, name_of(site) in made.stdout) == (0, True)
    before = file.read_bytes()
    assert "another installation than the SQLite file" in error(site.run("backup", str(file), DATABASE_URL=""))
    assert file.read_bytes() == before


def test_a_backup_without_the_key_saves_the_data_and_fails(site, tmp_path):
    file, key = tmp_path / "keyless.zip", (site.folder / "data/secret_key").read_text()
    assert "without its secret key" in error(site.run("backup", str(file), SECRET_KEY="another"))
    restored = site.run("restore", str(file), "--force")
    assert (restored.returncode, restored.stderr, (site.folder / "data/secret_key").read_text()) == (0, "", key)


def test_each_command_names_its_database_and_no_password(site, tmp_path):
    file = str(tmp_path / "named.zip")
    results = [
        site.run(*each) for each in (["backup", file], ["restore", file], ["restore", file, "--force"], ["audit"])
    ]
    password = urlsplit(site.database_url).password or "none on SQLite"
    for output in [*(each.stdout + each.stderr for each in results), site.serve().output]:
        assert (name_of(site) in output, password in output) == (True, False), output


@pytest.mark.parametrize(
    "spoil",
    [lambda content: b"", lambda content: content.partition(b"\n")[0] + b"\n" if ON_POSTGRES else content[:-8192]],
    ids=["empty", "cut short"],
)
def test_a_backup_whose_data_are_missing_replaces_nothing(lost, site, tmp_path, spoil):
    member = "tables/django_migrations.tsv" if ON_POSTGRES else "blackjack.sqlite3"
    before, file = site.query(SEEDS), rewritten(lost.file, tmp_path / "hollow.zip", member, spoil)
    assert re.search("damaged|malformed", error(site.run("restore", str(file), "--force")))
    assert site.query(SEEDS) == before


@pytest.mark.postgres
def test_a_backup_waits_for_a_pipe_that_pauses(site):
    noise = "SELECT string_agg(md5(n || '.' || i), '') FROM generate_series(1, 1000) AS i"
    # More than the buffers on the way can hold.
    site.query(f"INSERT INTO django_session SELECT n, ({noise}), '2000-01-01' FROM generate_series(1, 600) AS n")
    if site.query(HAS_TRANSACTION_TIMEOUT):
        site.query(f"ALTER DATABASE {name_of(site)} SET transaction_timeout = '2s'")
    environment = site.environment | {"DATABASE_URL": f"{site.database_url}?options=-c%20tcp_user_timeout%3D300ms"}
    with subprocess.Popen([BLACKJACK, "backup", "-"], stdout=subprocess.PIPE, env=environment) as backup:
        content = backup.stdout.read(2**19)
        time.sleep(3)
        content += backup.stdout.read()
    assert backup.returncode == 0
    assert archive.open_checked(io.BytesIO(content), "piped")[0].read("tables/django_session.tsv").count(b"\n") == 601


@pytest.mark.postgres
def test_a_databases_own_settings_spoil_neither_backup_nor_audit(site, tmp_path):
    settings = {"DateStyle": "'German, DMY'", "statement_timeout": "'5s'"}
    if site.query(HAS_TRANSACTION_TIMEOUT):
        settings["transaction_timeout"] = "'1s'"
    times = "SELECT extract(epoch FROM created_at) FROM tables_table ORDER BY id"
    before, file = site.query(times), str(tmp_path / "german.zip")
    for name, value in settings.items():
        site.query(f"ALTER DATABASE {name_of(site)} SET {name} = {value}")
    for command in (["backup", file], ["restore", file, "--force"], ["audit"]):
        result = site.run(*command, PGDATESTYLE="SQL")
        assert result.returncode == 0, result.stderr
    assert site.query(times) == before


@pytest.mark.postgres
@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_in_another_encoding_is_not_served_but_can_be_moved(empty_site, stranger, tmp_path, encoding):
    name, file = name_of(empty_site), str(tmp_path / "moved.zip")
    stranger.query(f"DROP DATABASE {name}")
    stranger.query(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    assert f"is {encoding}" in error(empty_site.run("serve", "--port", "0"))
    assert empty_site.run("manage", "migrate").returncode == 0
    assert empty_site.run("manage", "shell", "-c", "Group.objects.create(name='Café')").returncode == 0
    assert empty_site.run("backup", file).returncode == 0
    assert f"is {encoding}" in error(empty_site.run("restore", file, "--force"))
    with Site(tmp_path / "new") as new:
        assert new.run("restore", file).returncode == 0
        assert new.query("SELECT name FROM auth_group") == [("Café",)]


def test_an_empty_database_is_not_backed_up(empty_site, tmp_path):
    assert "empty" in error(empty_site.run("backup", str(file := tmp_path / "nothing.zip")))
    assert not file.exists()


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_terminal_is_refused(lost, command):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE}
    result = subprocess.run([BLACKJACK, command, "-"], env=lost.site.environment, timeout=60, **streams)
    os.close(ours)
    os.close(theirs)
    assert (result.returncode, b"Redirect it" in result.stderr) == (1, True)


@pytest.mark.postgres
def test_a_clock_alone_keeps_a_restore_away(lost, site):
    site.start("clock").wait_for("running")
    assert "in use" in error(site.run("restore", str(lost.file), "--force"))


def test_an_audit_that_cannot_run_exits_with_2(site):
    away = f"postgres://u@127.0.0.1:{free_port()}/x"
    assert "Cannot open the database" in error(site.run("audit", DATABASE_URL=away), 2)
    assert "BLACKJACK_THREADS" in error(site.run("audit", BLACKJACK_THREADS="many"), 2)
    site.query("DROP TABLE tables_daytally")
    assert "The audit could not run" in error(site.run("audit"), 2)
