"""Deleting players whom 0.2.0 stored, finishing what it began, and holding the keys that it took."""

import gzip
import json
from pathlib import Path

from blackjack_api.core.response_compression import unpack
from tests.support.callers import Caller
from tests.support.servers import eventually
from tests.support.stored_text import text_of
from tests.upgrade.stored_floor import SECRET_KEY, STORE, edit_states, restore
from tests.upgrade.test_stored_floor import wind_back_clocks

NAMING = ("tables_table", "tables_event", "tables_round", "tables_hand", "accounts_erasure", "django_admin_log")
# As 0.2.0 left `third`: deleted, in a seat and a queue that it had yet to come to, and at a place that is now unknown.
HALF_DELETED = (
    "INSERT INTO accounts_erasure (player_id, names, step, place)"
    """ SELECT id, '["third", ""]', 1, '["dealt", 5]' FROM accounts_player WHERE username = 'third'""",
    "UPDATE accounts_player SET username = 'deleted-3', is_active = false, deleted_at = CURRENT_TIMESTAMP"
    " WHERE username = 'third'",
)


def stored_floor(site):
    stored = json.loads(
        gzip.decompress(Path(__file__).with_name("0.2.0").joinpath(f"floor-{STORE}.json.gz").read_bytes())
    )
    restore(site, stored["sql"])
    edit_states(site, wind_back_clocks)
    return stored


def everything(site):
    rows = [text_of(site, table) for table in NAMING]
    return str([rows, [unpack(body) for (body,) in site.query("SELECT body FROM core_idempotencyrecord")]])


def test_a_half_done_erasure_is_finished_and_a_stored_player_is_erased(empty_site):
    stored = stored_floor(empty_site)
    for statement in HALF_DELETED:
        empty_site.query(statement)
    empty_site.query("UPDATE core_idempotencyrecord SET created_at = CURRENT_TIMESTAMP")
    assert all(name in everything(empty_site) for name in ("third", "alone", "A correction"))
    server = empty_site.serve(SECRET_KEY=SECRET_KEY)
    alone = Caller(server.http, token=stored["turns"][0]["token"])
    alone.post("/tables/@me/stand")
    alone.ok("DELETE", "/me?confirm=alone")
    eventually(lambda: not empty_site.query("SELECT 1 FROM accounts_erasure"), 60)
    assert [name for name in ("third", "alone") if name in everything(empty_site).replace("Playing alone", "")] == []
    assert empty_site.query("SELECT reason FROM accounts_transfer WHERE kind = 'adjustment'") == [("",)]
    assert empty_site.run("audit").returncode == 0


def test_the_keys_of_its_last_day_hold_for_good(empty_site):
    stored = stored_floor(empty_site)
    user = stored["turns"][-1]
    # The key of an app's user, which 0.2.0 held under their player's id.
    empty_site.query(
        "INSERT INTO core_idempotencyrecord (player_id, key, fingerprint, status, body, created_at)"
        " SELECT id, 'of a user', 'f', 200, '{}', joined_at FROM accounts_player WHERE external_id IS NOT NULL"
    )
    empty_site.query("UPDATE core_idempotencyrecord SET created_at = '2020-01-01 00:00:00'")
    server = empty_site.serve(SECRET_KEY=SECRET_KEY)
    eventually(lambda: not empty_site.query("SELECT 1 FROM core_idempotencyrecord WHERE body <> ''"), 60)
    debit, transfers = stored["keyed"][-1], empty_site.query("SELECT count(*) FROM accounts_transfer")
    admin = Caller(server.http, token=stored["tokens"]["admin"])
    again = admin.send("POST", debit["path"], debit["body"], {"Idempotency-Key": debit["key"]})
    assert (again.status_code, again.headers["Idempotent-Replayed"]) == (201, "true")
    top_up = f"{user['table']}/top-up", {"amount": 1}, "POST", {"Idempotency-Key": "of a user"}
    Caller(server.http, token=user["token"], user=user["user"]).refused("idempotency_mismatch", *top_up)
    assert empty_site.query("SELECT count(*) FROM accounts_transfer") == transfers
