import json
import re

from django.core.management import call_command

from tests.support.servers import ROOT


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
