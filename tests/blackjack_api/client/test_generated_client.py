"""A stock generator takes the served OpenAPI document without a warning, and its client plays."""

import importlib
import subprocess
import sys
from pathlib import Path


def generator(*arguments):
    command = [Path(sys.executable).with_name("openapi-python-client"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_a_generated_client_plays_a_round(server, tmp_path, monkeypatch):
    document = server.http.get("/api/v1/schema", headers={"Accept": "application/json"})
    (tmp_path / "schema.json").write_bytes(document.content)
    # Formatting the client takes longer than making it. The generator knows binary responses by one type only.
    (tmp_path / "config.yml").write_text(
        "post_hooks: []\ncontent_type_overrides: {image/png: application/octet-stream}"
    )
    options = {"--path": "schema.json", "--config": "config.yml", "--output-path": "generated"}
    paths = [f"{option}={tmp_path / name}" for option, name in options.items()]
    result = generator("generate", "--meta=none", "--fail-on-warning", *paths)
    assert result.returncode == 0, result.stdout + result.stderr
    operations = {each["operationId"] for path in document.json()["paths"].values() for each in path.values()}
    assert operations <= {module.stem for module in tmp_path.glob("generated/api/*/*.py")}

    monkeypatch.syspath_prepend(tmp_path)
    generated, models = importlib.import_module("generated"), importlib.import_module("generated.models")
    settings = {"base_url": server.url, "raise_on_unexpected_status": True, "httpx_args": {"trust_env": False}}

    def call(operation, *arguments, **fields):
        return importlib.import_module(f"generated.api.{operation}").sync(*arguments, client=client, **fields)

    with generated.Client(**settings) as client:
        token = call("players.register", body=models.Registration(username="generated")).token
    with generated.AuthenticatedClient(token=token, **settings) as client:
        script, rules = ["5S", "9C", "6H", "9D", "9H"], models.RuleChanges(turn_seconds=600)
        table = call("tables.open_table", body=models.NewTable("Made", practice=True, script=script, rules=rules)).id
        call("tables.join", table)
        assert call("tables.stand", table).code == "not_your_turn"
        view = call("tables.bet", table, body=models.Bet(amount="10.00"))
        assert (view.dealer.cards, view.rules.turn_seconds) == (["9C", None], 600)
        call("tables.hit", table, body=models.PlainMove(turn=view.turn.id))
        assert call("tables.stand", table).you.last_result.net == "10.00"
        events = call("tables.list_events", table, after=0).results
        assert [event.card for event in events if event.type_ == "card"] == ["5S", "9C", "6H", None, "9H"]
