import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.callers import expect_problem, sit_and_bet
from tests.support.stored import table_id

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def first_line_of_answer(server, request):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20) as connection:
        connection.sendall(request)
        return connection.makefile("rb").readline()


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 999999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\nfffff\r\n" + b"x" * 66_000],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_has_arrived(server, rest):
    assert b" 413 " in first_line_of_answer(server, b"POST /api/v1/players HTTP/1.1\r\nHost: localhost\r\n" + rest)


def test_the_limit_is_64_kib_exactly(server):
    player = server.register()
    body = b'{"name": "T", "practice": true}'.ljust(64 * 1024)
    assert player.send("POST", "/tables", body).status_code == 201
    player.refused("too_large", "/tables", body + b" ")


def test_a_chunked_body_is_read(server):
    response = server.http.post("/api/v1/players", content=iter([b'{"username":', b' "chunked"}']))
    assert response.json()["username"] == "chunked"


@pytest.mark.parametrize(
    "path", ["/api/v1/tables?limit=%ED%A0%80", "/admin/?q=%00", "/static/%00", "/api/v1/%ED%A0%80"]
)
def test_what_no_database_could_store_gets_no_500(server, path):
    response = server.http.get(path)
    expect_problem(response, {400: "invalid", 404: "not_found"}[response.status_code])


@pytest.mark.parametrize("content_type", ["text/plain; charset=base64", "text/plain; charset*=nothing''%41"])
def test_a_charset_changes_nothing(server, content_type):
    assert server.http.get("/api/v1/tables?limit=1", headers={"Content-Type": content_type}).status_code == 200


def practice_table(admin, server):
    table = admin.open_table("AD 9S KD 9H 8S AC 8H 9H", insurance=True, face_down=True)
    sit_and_bet(table, admin)
    admin.post(f"{table}/bet", amount=5)
    return table


def own_table(admin, server):
    admin.post("/tables/@me/bet", amount=5)
    return "/tables/@me"


def private_table(admin, server):
    table = "/tables/" + admin.post("/tables", name="Friends", private=True, like="relaxed")["id"]
    sit_and_bet(table, admin)
    return table


def copied_table(admin, server):
    admin.patch("/tables/relaxed", rules={"seats": 1})
    server.register().post("/tables/relaxed/join")
    return "/tables/" + admin.post("/tables/relaxed/join", overflow=True)["id"]


def apps_table(app, server):
    table = app.open_table(practice=False)
    sit_and_bet(table, app.acting_for("one"))
    return table


@pytest.mark.slow
@pytest.mark.parametrize(
    "prepare",
    [
        practice_table,
        *(pytest.param(each, marks=pytest.mark.slow) for each in (own_table, private_table, copied_table, apps_table)),
    ],
)
def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(site, prepare):
    server = site.serve()
    admin = server.add_app()[0] if prepare is apps_table else server.admin()
    table = prepare(admin, server)
    others = {practice_table: "/tokens/current$", apps_table: "^/api/v1/(?!app/|tables$|tables/.id.(/kick)?$)"}
    others = f"/stream$|{others.get(prepare, '^/api/v1/(?!tables/)')}"
    # A real id, or it would see only 404s; and no waiting, or it would take hours.
    (site.folder / "schemathesis.toml").write_text(
        f'[parameters]\n"path.id" = "{table_id(table)}"\n"query.wait" = 0\n"path.token_id" = 99\n'
    )
    result = subprocess.run(
        [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/schema", "--checks", CHECKS,
         "--header", f"Authorization: Bearer {admin.token}", "--seed", "21", "--max-examples", "8",
         "--phases", "examples,fuzzing", "--generation-database", "none", "--suppress-health-check", "all",
         "--exclude-path-regex", others],
        cwd=site.folder, capture_output=True, text=True, timeout=300,
    )  # fmt: skip
    assert result.returncode == 0, result.stdout[-6000:]
    assert "Traceback" not in server.output
