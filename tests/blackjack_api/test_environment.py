import os
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from blackjack_api import environment
from blackjack_api.values.errors import StartupError

OURS = (
    "-c lock_timeout=3s -c idle_in_transaction_session_timeout=5s -c tcp_user_timeout=6s -c tcp_keepalives_idle=5s"
    " -c jit=off"
)


@pytest.mark.parametrize(("query", "options"), [("", OURS), ("?options=-c%20jit%3Don", f"{OURS} -c jit=on")])
def test_startup_options_are_spelt_as_pgbouncer_takes_them(monkeypatch, query, options):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user@db.example.org/blackjack{query}")
    assert environment.database(lock_timeout=3, connections=1)["OPTIONS"]["options"] == options


@pytest.mark.parametrize(
    ("hosts", "host", "port"),
    [
        ("one:5433,two:5434", "one,two", "5433,5434"),
        ("one, two:5434", "one,two", "5432,5434"),
        ("[::1]:5433,10.0.0.2,three", "::1,10.0.0.2,three", "5433,5432,5432"),
    ],
)
def test_of_several_hosts_the_one_that_takes_writes_is_used(monkeypatch, hosts, host, port):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user:a,b%40c@{hosts}/cards?sslmode=require")
    config = environment.database(lock_timeout=3, connections=1)
    assert (config["HOST"], config["PORT"], config["PASSWORD"], config["NAME"]) == (host, port, "a,b@c", "cards")
    assert (config["OPTIONS"]["target_session_attrs"], config["OPTIONS"]["sslmode"]) == ("read-write", "require")


@pytest.mark.parametrize("hosts", ["one,", "one:x,two", ",two"])
def test_a_faulty_list_of_hosts_is_named_without_its_password(monkeypatch, hosts):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user:secret@{hosts}/cards")
    with pytest.raises(StartupError, match="DATABASE_URL must look like") as fault:
        environment.database(lock_timeout=3, connections=1)
    assert "secret" not in str(fault.value)


def test_the_direct_url_is_read_as_the_main_one_is(monkeypatch):
    monkeypatch.setenv("BLACKJACK_DIRECT_DATABASE_URL", " postgres://user:a%40b@db.example.org/cards?sslmode=require ")
    assert environment.direct_database() == {
        "dbname": "cards",
        "user": "user",
        "password": "a@b",
        "host": "db.example.org",
        "sslmode": "require",
        "connect_timeout": 5,
    }


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("BLACKJACK_HTPS", "BLACKJACK_HTTPS"),
        ("BLACKJACK_TRUSTED_PROXY", "BLACKJACK_TRUSTED_PROXIES"),
        ("blackjack_threads", "BLACKJACK_THREADS"),
        ("BLACKJACK_DATABASE_URL", "DATABASE_URL"),
        ("database_url", "DATABASE_URL"),
        ("BLACKJACK_METRIC_TOKEN_FILE", "BLACKJACK_METRICS_TOKEN_FILE"),
    ],
)
def test_a_misspelt_variable_is_named_with_the_nearest(monkeypatch, typed, nearest):
    monkeypatch.setenv(typed, "on")
    assert f"{typed} is no setting, and is ignored. The nearest is {nearest}." in environment.misspellings()


@pytest.mark.parametrize(
    ("rest", "host", "port"),
    [
        ("/cards?host=one,two&port=5433", "one,two", "5433,5433"),
        ("/cards?host=one,two&port=5433,5434", "one,two", "5433,5434"),
        ("/cards?host=one,%20two", "one,two", "5432,5432"),
        (":5433/cards?host=one,two", "one,two", "5433,5433"),
        ("one,two:5434/cards?port=5433", "one,two", "5433,5434"),
    ],
)
def test_hosts_and_ports_in_the_query_are_paired_up(monkeypatch, rest, host, port):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user@{rest}")
    config = environment.database(lock_timeout=3, connections=1)
    assert (config["HOST"], config["PORT"], config["OPTIONS"]["target_session_attrs"]) == (host, port, "read-write")
    assert not config["OPTIONS"].keys() & {"host", "port"}


@pytest.mark.parametrize("query", ["host=a,b,c&port=1,2", "host=a&port=1,2", "host=a,&port=1", "host=a,b&port=x"])
def test_hosts_and_ports_that_do_not_pair_up_are_refused(monkeypatch, query):
    monkeypatch.setenv("DATABASE_URL", f"postgres://user@/cards?{query}")
    with pytest.raises(StartupError, match="DATABASE_URL must look like"):
        environment.database(lock_timeout=3, connections=1)


@pytest.fixture
def variables():
    """An empty environment, which is put back afterwards."""
    with mock.patch.dict(os.environ, clear=True):
        yield os.environ


@pytest.mark.parametrize("content", [b"a #b", b"a #b\n", b"\xef\xbb\xbfa #b\r\n"])
def test_every_setting_can_come_from_a_file(variables, tmp_path, content):
    (path := tmp_path / "value").write_bytes(content)
    variables.update({f"{name}_FILE": str(path) for name in environment.SETTINGS}, SECRET_KEY="")
    assert ({environment.text(name) for name in environment.SETTINGS}, environment.misspellings()) == ({"a #b"}, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b" \n", "empty"), ("hidden".encode("utf-16"), "not UTF-8"), (b"hidden", "both set")],
)
def test_a_file_that_gives_no_clear_value_is_refused(variables, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "hidden").write_bytes(content)
    variables.update(DATABASE_URL_FILE=str(tmp_path / "hidden"), DATABASE_URL="another")
    with pytest.raises(StartupError, match=f"DATABASE_URL_FILE.*{cause}") as fault:
        environment.text("DATABASE_URL")
    assert "hidden" not in str(fault.value)


def test_an_env_file_wins_over_both_forms_of_a_variable(variables, tmp_path):
    lines = ["\ufeff# Production", "export SECRET_KEY='a $b #c'", "", "DATABASE_URL = postgres://u:${x}#@h/d # main"]
    (path := tmp_path / "settings").write_bytes("\r\n".join(lines).encode())
    variables.update(SECRET_KEY="the shell's", DATABASE_URL_FILE="missing", ALLOWED_HOSTS="kept")
    environment.load_env_file(str(path))
    found = [environment.text(name) for name in ("SECRET_KEY", "DATABASE_URL", "ALLOWED_HOSTS")]
    assert found == ["a $b #c", "postgres://u:${x}#@h/d", "kept"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A=1\n\n\nDATABASE_URL: hidden\n", "Line 4 must"),
        ("postgres://u:hidden@h/d?sslmode=require\n", "Line 1 must"),
        ("A=1\nhidden\n", "Line 2 must"),
        ("SECRET_KEY='hidden\n", "Line 1 must"),
        ("# hidden\n", "sets nothing"),
    ],
)
def test_a_faulty_env_file_is_refused_whole_and_not_quoted(variables, tmp_path, content, cause):
    (path := tmp_path / "settings").write_text(content)
    with pytest.raises(StartupError, match=cause) as fault:
        environment.load_env_file(str(path))
    assert ("hidden" in str(fault.value), "A" in variables) == (False, False)


@pytest.mark.parametrize("existed", [False, True])
def test_no_other_user_can_read_the_files_in_a_data_folder_that_is_open(variables, tmp_path, existed):
    variables["BLACKJACK_DATA_DIR"] = str(tmp_path)
    names = ["blackjack.sqlite3", "blackjack.sqlite3-shm", "blackjack.sqlite3-wal", "secret_key"]
    if existed:
        for name in names:
            (tmp_path / name).write_text("a key" if name == "secret_key" else "")
            (tmp_path / name).chmod(0o644)
    environment.secret_key()
    with closing(sqlite3.connect(environment.database(lock_timeout=3, connections=1)["NAME"])) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE shoe (seed)")
        assert {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == dict.fromkeys(names, 0o600)
