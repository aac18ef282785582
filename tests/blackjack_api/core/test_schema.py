import json
import re
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from django.core.management import call_command

from tests.support.callers import sit_and_bet
from tests.support.servers import ROOT
from tests.support.stored import table_id
from tests.support.streams import open_stream
from tests.support.tournaments import open_tournament


def test_the_document_is_valid_openapi_3_1_with_no_warnings(visitor, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    response = visitor.send("GET", "/schema")
    document = response.json()
    assert document["openapi"] == "3.1.0"
    assert set(re.findall(r'#/components/schemas/(\w+)"', response.text)) <= set(document["components"]["schemas"])


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_the_committed_document_is_the_one_served(visitor):
    committed = json.loads((ROOT / "docs/openapi.json").read_text())
    assert committed == visitor.get("/schema"), "run scripts/write-schema"


def test_every_way_to_sign_in_is_described(visitor):
    document = visitor.get("/schema")
    named = {
        name
        for path in document["paths"].values()
        for each in path.values()
        for way in each["security"]
        for name in way
    }
    assert named == set(document["components"]["securitySchemes"]) == {"token", "session", "userOfApp"}


def test_first_requests_that_overlap_all_get_the_document(site):
    server = site.serve()
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(server.http.get, ["/api/v1/schema"] * 12))
    assert {(each.status_code, each.text) for each in answers} == {(200, answers[0].text)}


def validate(document, name, value):
    """Against the values that the document lists, so that an open set hides none that it forgot."""
    schemas = document["components"]["schemas"]
    closed = {
        name: {"enum": each["x-extensible-enum"]} for name, each in schemas.items() if "x-extensible-enum" in each
    }
    root = {"$ref": f"#/components/schemas/{name}", "components": {"schemas": schemas | closed}}
    jsonschema.Draft202012Validator(root).validate(value)


@pytest.mark.parametrize("variant", ["blackjack", "pontoon"])
def test_views_frames_and_rounds_fit_their_exact_types(server, variant):
    document, player = server.visitor.get("/schema"), server.register()
    rules = {"insurance": True} if variant == "blackjack" else {}
    table = player.open_table("5S AC 6H 2D 9H 5D", variant=variant, players=["North"], **rules)
    with open_stream(player, table, "?views=true") as frames:
        view = player.post(f"{table}/bet", amount=1)
        while view["turn"]:
            validate(document, "TableView", view)
            move = next(each for each in ("insurance", "stand", "hit") if each in view["you"]["actions"])
            view = player.post(f"{table}/{move}", **({"take": True} if move == "insurance" else {}))
        for name, number, data in frames:
            validate(document, "StreamFrame", {"event": name, "id": number, "data": data})
            if number == view["version"]:
                break
    validate(document, "RoundView", player.get(f"{table}/rounds/1"))
    other = "pontoon" if variant == "blackjack" else "blackjack"
    with pytest.raises(jsonschema.ValidationError, match="rules"):
        validate(document, "TableView", view | {"variant": other})


def test_problems_and_the_ledger_fit_their_exact_types(visitor, player, staff):
    document = visitor.get("/schema")
    for body in ({"name": ""}, {"name": "T", "practice": True, "rules": {"decks": 0}}):
        validate(document, "Problem", player.refused("invalid", "/tables", body))
    table = staff.open_table(practice=False)
    sit_and_bet(table, player)
    player.post(f"{table}/top-up", amount=1)
    player.post(f"{table}/leave")
    validate(document, "LedgerLinePage", player.get("/me/ledger"))
    validate(document, "MyHandPage", player.get("/me/hands"))


def test_no_example_of_a_body_is_refused_as_invalid(staff):
    table, tournament = table_id(staff.open_table()), table_id(open_tournament(staff))
    for path, operations in staff.get("/schema")["paths"].items():
        own_id = tournament if "/tournaments" in path else table
        for method, operation in operations.items():
            for example in operation.get("requestBody", {}).get("content", {}).values():
                url = path.removeprefix("/api/v1").format(id=own_id, username=staff.name, external_id="one")
                response = staff.send(method.upper(), url, example["examples"]["Usual"]["value"])
                assert response.status_code in (200, 201, 204, 401, 403, 409), (path, response.content)
