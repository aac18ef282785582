import copy
import os
import subprocess
import sys
from urllib.parse import quote

import pytest

from blackjack_api.cli.shoe_verifier import shoe_faults
from tests.support.docs import code_blocks
from tests.support.stored import table_id


@pytest.fixture(scope="module")
def played(server):
    """A table whose single deck keeps running dry, with its shoes and its rounds, oldest first."""
    player = server.register()
    table = player.open_table(players=list("abcdefghijkl"), decks=1, penetration=0.9, face_down=True)
    for _ in range(12):
        view = player.post(f"{table}/bet", amount=1)
    while view["shoe"]["number"] < 6:
        view = player.post(f"{table}/{'hit' if view['turn'] else 'again'}")
    return table_id(table), player.all_of(f"{table}/shoes")[::-1], player.all_of(f"{table}/rounds")[::-1]


def test_a_seed_is_secret_until_its_shoe_is_retired(server):
    player = server.register()
    table = player.open_table("KD 9S", penetration=0)
    promised = player.post(f"{table}/join", client_seed="mine")["shoe"]
    view = player.post(f"{table}/bet", amount=1)
    if view["turn"]:  # or a natural has ended the round
        (shoe,) = player.all_of(f"{table}/shoes")
        assert (shoe["client_seed"], shoe["server_seed"], shoe["dealt"]) == ("mine", None, None)
        player.post(f"{table}/stand")
    first, second = (player.get(f"{table}/shoes/{number}") for number in (1, 2))
    assert (first["commitment"], len(first["server_seed"])) == (promised["commitment"], 64)
    assert (second["commitment"], second["server_seed"]) == (promised["next_commitment"], None)
    assert "not retired" in server.site.run("verify", server.url, table_id(table), "2").stderr
    assert "No player" not in server.site.run("verify", server.url, table_id(table), "1").stdout


def test_the_command_verifies_every_retired_shoe_and_fails_on_a_changed_seed(server, played):
    table, shoes, _ = played
    result = server.site.run("verify", server.url.removeprefix("http://"), table)
    assert (result.returncode, result.stdout.count("verified")) == (0, sum(bool(shoe["dealt"]) for shoe in shoes))
    assert result.stdout.count("No player gave a seed") == result.stdout.count("verified")
    assert server.site.run("verify", server.url, table, "2", "--commitment", shoes[0]["commitment"]).returncode == 1
    server.site.query(f"UPDATE tables_shoe SET client_seed = 'x' WHERE table_id = '{table}' AND number = 2")
    result = server.site.run("verify", server.url, table, "2")
    assert (result.returncode, result.stdout.startswith("Shoe 2: FAILED")) == (1, True)


def another(card):
    return "2S" if card == "AS" else "AS"


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (lambda shoe, record: shoe.update(server_seed="00" * 32), "commitment"),
        (lambda shoe, record: shoe.update(client_seed="x"), "announced"),
        (lambda shoe, record: shoe["dealt"].__setitem__(3, another(shoe["dealt"][3])), "listed as dealt"),
        (lambda shoe, record: record["cards"][3].update(card=another(record["cards"][3]["card"])), "position 3"),
        (lambda shoe, record: record["cards"].pop(3), "position 3 was due"),
        (lambda shoe, record: record["dealer_cards"].append("AS"), "hands of round 1"),
    ],
)
def test_a_forgery_is_found(played, forge, fault):
    _, (shoe, *_), rounds = copy.deepcopy(played)
    assert shoe_faults(shoe, rounds) == []
    forge(shoe, rounds[0])
    assert fault in "; ".join(shoe_faults(shoe, rounds))


@pytest.fixture(scope="module")
def burnt(server):
    """Like `played`, with decks of 48 cards and three burnt."""
    player = server.register()
    table = player.open_table(variant="spanish21", players=list("abcdef"), decks=1, penetration=0.9, burn=3, boxes=3)
    for _ in range(6):
        view = player.post(f"{table}/bet", amount=1, boxes=3)
    while view["shoe"]["number"] < 4:
        view = player.post(f"{table}/{'stand' if view['turn'] else 'again'}")
    return table_id(table), player.all_of(f"{table}/shoes")[::-1], player.all_of(f"{table}/rounds")[::-1]


def test_short_decks_and_burnt_cards_are_verified_also_where_a_shoe_takes_over_in_mid_round(burnt):
    _, shoes, rounds = burnt
    assert [shoe_faults(shoe, rounds) for shoe in shoes[:2]] == [[], []]
    assert (len(shoes[0]["dealt"]), rounds[0]["cards"][0]["position"]) == (40, 3)  # the hole card is from the next


def shuffled(record):
    return next(event for event in record["events"] if event["type"] == "shuffled")


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (lambda shoe, record: record["rules"].update(burn=1), "it had 3 burnt, where the rules of round 1 say 1"),
        (lambda shoe, record: (record["rules"].update(burn=1), shuffled(record).update(burnt=1)), "position 1 was due"),
        (lambda shoe, record: (record["rules"].update(burn=4), shuffled(record).update(burnt=4)), "position 4 was due"),
        (lambda shoe, record: record.update(variant="blackjack"), "48 cards, where the game of round 1 has 52"),
        (lambda shoe, record: shoe.update(deck_size=52), "52 cards, where the game of round 1 has 48"),
        (lambda shoe, record: shoe.update(deck_size=40), "decks of 40 cards"),
    ],
)
def test_a_burn_or_a_deck_that_is_against_the_rules_is_found(burnt, forge, fault):
    _, (shoe, *_), rounds = copy.deepcopy(burnt)
    forge(shoe, rounds[0])
    assert fault in "; ".join(shoe_faults(shoe, rounds))


@pytest.mark.parametrize(("history", "burn"), [("played", 0), ("burnt", 3)])
def test_the_manuals_verifier(server, request, history, burn):
    table, shoes, _ = request.getfixturevalue(history)
    program, sequel = code_blocks("docs/fairness.md", "python")
    urls = [f"{server.url}/api/v1/tables/{table}/{part}/1" for part in ("shoes", "rounds")]
    command = [sys.executable, "-c", program + sequel, *urls]
    output = subprocess.check_output(command, text=True, env=os.environ | {"no_proxy": "127.0.0.1"})
    assert (output, len(program.splitlines())) == (f"verified {len(shoes[0]['dealt'])} cards\nburnt {burn}\n", 20)


def play_a_round(player, table):
    if player.post(f"{table}/bet", amount=1)["turn"]:
        player.post(f"{table}/stand")


def test_your_own_table_takes_your_token_and_has_a_shoe_for_each_round(server, tmp_path):
    player, home = server.register(), {"BLACKJACK_DATA_DIR": str(tmp_path)}
    for _ in range(3):
        play_a_round(player, "/tables/@me")
    assert "give --token-file" in server.site.run("verify", server.url, "@me", **home).stderr
    (saved := tmp_path / "tokens" / quote(server.url, safe="")).write_text(player.token)
    assert server.site.run("verify", server.url, "@me", **home).stdout.count("verified") == 3
    result = server.site.run("verify", server.url, "--token-file", str(saved), "@me", "2")
    assert result.stdout.startswith("Shoe 2: verified")


def test_a_private_table_takes_its_link(server):
    owner = server.register()
    like = table_id(server.admin().open_table(practice=False, penetration=0))
    view = owner.post("/tables", name="Friends", private=True, like=like)
    owner.post(f"/tables/{view['id']}/join")
    play_a_round(owner, f"/tables/{view['id']}")
    link = f"{server.url}/#/tables/{view['id']}?invite={view['invite']}"
    assert server.site.run("verify", link, "1").stdout.startswith("Shoe 1: verified")
    assert "takes its invite link" in server.site.run("verify", server.url, view["id"]).stderr
