"""What import-linter cannot check about the project's structure."""

import ast
import re
import subprocess
import sys

import pytest
from django.http import HttpResponse
from django.urls import path

from blackjack_api import urls
from blackjack_api.core.api.routing import resolve_path
from tests.support.callers import Caller, InProcess
from tests.support.servers import ROOT

KIND_FLAG = re.compile(r"(table__)?(solo|private|practice|hot_seat|copy_number)(__\w+)?")
MAY_ASK = {"engine/policies.py", "engine/state.py", "models/play.py", "models/policies.py"}

urlpatterns = [*urls.urlpatterns, path("shop/basket/", lambda request: HttpResponse("a basket"))]
seen = []


def noting_middleware(get_response):
    return lambda request: (seen.append(request.path), get_response(request))[1]


def kind_flags_read_in(source):
    """Attributes of a table or its state, and filters on tables. A hand's own column `practice` is no table's kind."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr != "copy_number" and KIND_FLAG.fullmatch(node.attr):
            yield ast.unparse(node)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("filter", "exclude"):
            on_tables = "table" in ast.unparse(node.func).lower()
            names = [each.arg for each in node.keywords if each.arg and KIND_FLAG.fullmatch(each.arg)]
            yield from (name for name in names if on_tables or name.startswith("table__"))


def test_only_the_policies_ask_what_kind_a_table_is():
    assert list(kind_flags_read_in("state.solo; Table.objects.filter(private=True)")) == ["state.solo", "private"]
    files = {str(each.relative_to(ROOT / "tables")): each for each in (ROOT / "tables").rglob("*.py")}
    asked = {name: list(kind_flags_read_in(each.read_text())) for name, each in files.items()}
    assert {name for name, flags in asked.items() if flags and not name.startswith("migrations")} <= MAY_ASK


def test_the_client_loads_no_server_code_even_beside_a_package_called_tables(tmp_path):
    (tmp_path / "tables.py").write_text("raise AssertionError('the wrong tables')")
    script = "import sys, blackjack_api.client; print(sorted({'tables', 'accounts', 'django'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "[]\n"


@pytest.mark.urls(__name__)
def test_another_apps_urls_keep_their_trailing_slash_and_ours_may_have_one(client, db):
    resolve_path.cache_clear()
    assert client.get("/shop/basket/").content == b"a basket"
    assert client.get("/shop/basket")["Location"] == "/shop/basket/"
    assert client.get("/api/v1/cards/").status_code == 200


def test_a_move_with_a_token_passes_a_middleware_that_someone_adds(settings, db):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.noting_middleware"]
    Caller(InProcess()).register().post("/tables/@me/bet", amount=1)
    assert seen[-1] == "/api/v1/tables/@me/bet"
