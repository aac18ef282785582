import msgspec
import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.test.utils import CaptureQueriesContext

from blackjack_api.core.api import paging
from tables.models import Round
from tables.play.presenters import history


@pytest.fixture
def table(player):
    """With 25 settled rounds."""
    table = player.open_table("AD 9S QD 9H " * 25)
    player.post(f"{table}/join")
    for _ in range(25):
        player.post(f"{table}/bet", amount=1)
    return table


def test_a_page_ends_with_the_item_that_passes_its_bytes(player, table, monkeypatch):
    whole = player.get(f"{table}/rounds")["results"]
    twelve = sum(len(msgspec.json.encode(item)) for item in whole[:12])
    for most, count in ((0, 1), (twelve - 1, 12), (twelve, 13)):
        monkeypatch.setattr(paging, "PAGE_BYTES", most)
        assert player.get(f"{table}/rounds")["results"] == whole[:count]
        assert player.all_of(f"{table}/rounds") == whole


def test_a_full_last_page_has_no_next(player, monkeypatch):
    ids = {player.open_table() for _ in range(2)}
    monkeypatch.setattr(paging, "PAGE_BYTES", 0)
    first = player.get("/tables?practice=true")
    last = player.get(first["next"].partition("/api/v1")[2])
    assert {f"/tables/{item['id']}" for item in first["results"] + last["results"]} == ids
    assert last["next"] is None


@pytest.mark.parametrize(("limit", "more"), [(9, True), (10, True), (20, True), (25, False), (29, False)])
def test_a_limit_holds_across_chunks(player, table, limit, more):
    page = player.get(f"{table}/rounds?limit={limit}")
    assert [item["number"] for item in page["results"]] == list(range(25, 0, -1))[:limit]
    assert bool(page["next"]) == more


def test_rounds_are_loaded_in_chunks_and_built_only_to_be_sent(visitor, table, monkeypatch):
    with CaptureQueriesContext(connection) as queries:
        visitor.get(f"{table}/rounds")
    assert sum("tables_round" in query["sql"] or "tables_hand" in query["sql"] for query in queries) == 6

    loaded, built = [], []

    def note(instance, **_):
        loaded.append(instance.number)

    monkeypatch.setattr(paging, "PAGE_BYTES", 0)
    monkeypatch.setattr(history, "RoundView", lambda number, **_: built.append(number) or {})
    post_init.connect(note, Round)
    visitor.get(f"{table}/rounds")
    post_init.disconnect(note, Round)
    assert (loaded, built) == (list(range(25, 15, -1)), [25])
