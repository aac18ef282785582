import gc
import signal

import pytest
from django.db import connection

from accounts.integrations.services.apps import add_app
from accounts.models import Player
from tables.audit import run_audit
from tests.support.callers import Caller, InProcess
from tests.support.servers import ON_POSTGRES, Site

# These folders test plain Python, or clients that see only the API.
ANY_DATABASE = (
    *(f"tests/tables/{folder}/" for folder in ("engine", "odds", "simulator")),
    *(f"tests/blackjack_api/{folder}/" for folder in ("cli", "client", "terminal", "values")),
    "tests/e2e/browser/",
    "tests/contract/",
)


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and the programs under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)  # before -m selects by the markers
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(ANY_DATABASE):
            item.add_marker(pytest.mark.any_database)
        if item.get_closest_marker("sqlite") and ON_POSTGRES:
            item.add_marker(pytest.mark.skip(reason="is about SQLite"))
        if item.get_closest_marker("postgres") and not ON_POSTGRES:
            item.add_marker(pytest.mark.skip(reason="needs Postgres: set DATABASE_URL"))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk all that the tests import


@pytest.fixture(autouse=True)
def no_notices_to_other_processes(monkeypatch):
    """Their thread would keep a connection for good, and the test database could not be dropped."""
    monkeypatch.setattr("tables.play.store.wakeups.ON_POSTGRES", False)


@pytest.fixture
def visitor(db):
    return Caller(InProcess())


@pytest.fixture
def player(visitor):
    return visitor.register("first")


@pytest.fixture
def other(visitor):
    return visitor.register("second")


@pytest.fixture
def staff(visitor):
    caller = visitor.register("boss")
    Player.objects.filter(username="boss").update(is_staff=True, is_superuser=True)
    return caller


@pytest.fixture
def app(visitor):
    """An app's key alone."""
    return Caller(visitor.transport, "Bot", add_app("Bot")[1])


@pytest.fixture
def rival(visitor):
    return Caller(visitor.transport, "Rival", add_app("Rival")[1])


@pytest.fixture
def operator(staff, client):
    """A browser that is signed in to the admin."""
    client.force_login(Player.objects.get(username=staff.name))
    return client


@pytest.fixture
def sound_books(db):
    """Audits the books after the test."""
    yield
    assert run_audit() == []


@pytest.fixture
def empty_site(tmp_path):
    """An installation that has never been started."""
    with Site(tmp_path) as site:
        yield site


@pytest.fixture(scope="session")
def started_once(tmp_path_factory):
    """To copy: a first start takes twice as long as a later one."""
    with Site(tmp_path_factory.mktemp("original")) as site:
        site.serve().kill()
        yield site


@pytest.fixture
def site(tmp_path, started_once):
    """An installation of its own, as its first start left it."""
    with Site(tmp_path, copy_of=started_once) as site:
        yield site


@pytest.fixture
def committing_db(site, django_db_setup, django_db_blocker):
    """On Postgres, to stand in for `db`: a database that is dropped afterwards, since no ledger can be emptied."""

    def use(name):
        connection.close()
        connection.close_pool()
        connection.settings_dict["NAME"] = name

    usual = connection.settings_dict["NAME"]
    with django_db_blocker.unblock():
        use(site.database_url.rpartition("/")[2])
        yield
        use(usual)


@pytest.fixture(scope="session")
def server(tmp_path_factory, started_once):
    """A running server that tests share. On Postgres it has two workers."""
    with Site(tmp_path_factory.mktemp("server"), copy_of=started_once) as site:
        yield site.serve("--workers", "2" if ON_POSTGRES else "1")
