import pytest
from django.db import OperationalError

from tests.support.callers import expect_problem


@pytest.mark.parametrize(
    ("method", "path", "code"),
    [
        ("GET", "/nothing", "not_found"),
        ("GET", "/tables/nothing", "not_found"),
        ("GET", "/tables/a%00b", "invalid"),
        ("PUT", "/tables", "method_not_allowed"),
        ("GET", "/tables/classic/hit", "method_not_allowed"),
        ("GET", "/me", "not_authenticated"),
        ("GET", "/tables?cursor=%00", "invalid"),
        ("GET", "/tables?cursor=WzFd", "invalid"),
        ("GET", "/tables?limit=0", "invalid"),
    ],
)
def test_errors_are_problem_details(visitor, method, path, code):
    visitor.refused(code, path, method=method)


def test_djangos_own_errors_are_problem_details(visitor):
    visitor.refused("invalid", "/tables", method="GET", headers={"Host": "elsewhere.example"})
    expect_problem(
        visitor.transport.request("POST", "/admin/login/", b"a=b", {"Content-Type": "text/plain"}), "forbidden"
    )


@pytest.mark.parametrize(("error", "code"), [(KeyError("AS"), "server_error"), (OperationalError("AS"), "busy")])
def test_a_failure_tells_nothing_of_the_inside(visitor, monkeypatch, error, code):
    def fail(*_):
        raise error

    monkeypatch.setattr("tables.play.api.access.read_current_table", fail)
    assert "AS" not in str(visitor.refused(code, "/tables/classic", method="GET"))


def test_a_trailing_slash_never_redirects(visitor):
    assert visitor.send("POST", "/players/", {"username": "slash"}).status_code == 201


def test_any_accept_header_gets_json(visitor):
    assert visitor.send("GET", "/tables", headers={"Accept": "text/html"}).json() == {"results": [], "next": None}


def test_options_lists_the_methods(visitor):
    response = visitor.send("OPTIONS", "/tables")
    assert (response.status_code, response.headers["Allow"]) == (200, "GET, POST, HEAD, OPTIONS")
