import pytest


@pytest.fixture(scope="session")
def app_key(server):
    """One app for these tests, since adding one starts a process. Each test has users of its own."""
    return server.add_app()[0].token
