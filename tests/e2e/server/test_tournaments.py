"""Tournaments on a real server, whose own clock runs them."""

import pytest

from tests.e2e.server.test_races import codes, post, together
from tests.support.callers import Caller
from tests.support.servers import eventually
from tests.support.tournaments import open_tournament, table_of


@pytest.mark.postgres
def test_two_players_fill_each_others_tournaments_at_once(server):
    admin, players = server.admin(), [server.register() for _ in range(2)]
    for _ in range(8):
        paths = [open_tournament(admin, player, players=2, entry_fee=1) for player in reversed(players)]
        entries = (post(player, f"{path}/enter") for player, path in zip(players, paths, strict=True))
        assert codes(together(*entries)) == {"ok": 2}
        for path in paths:
            admin.ok("DELETE", path)


@pytest.mark.slow
def test_a_knockout_that_is_restored_in_mid_play_ends_and_pays_its_pool(site, tmp_path):
    server = site.serve()
    players = [server.register() for _ in range(3)]
    path = open_tournament(server.admin(), *players, players=3, entry_fee=10, seats=2, hands=1)
    paired = [each for each in players if each.get(path)["you"]["status"] == "playing"]
    first = next(each for each in paired if each.get("/me/turns")["results"])
    first.post(f"{table_of(path, first)}/bet", amount=20)
    assert site.run("backup", backup := str(tmp_path / "backup.zip")).returncode == 0
    server.kill()
    assert site.run("restore", backup, "--force").stdout.endswith("The books are sound.\n")

    server = site.serve()
    players = [Caller(server.http, token=each.token) for each in players]

    def play_on():
        for amount, player in enumerate(players, 10):
            for view in player.get("/me/turns")["results"]:
                action, body = ("bet", {"amount": amount}) if view["phase"] == "betting" else ("stand", {})
                player.post(f"/tables/{view['id']}/{action}", **body)
        return players[0].get(path)["status"] == "finished"

    eventually(play_on, 60)
    assert sum(round(100 * float(each.get("/me")["bankroll"])) for each in players) == 3000_00
    assert site.run("audit").returncode == 0
