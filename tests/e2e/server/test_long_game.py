import random
from decimal import Decimal

import pytest


@pytest.mark.slow
def test_after_200_rounds_of_three_players_every_cent_is_there(site):
    server, chance = site.serve(), random.Random(21)
    table = server.admin().open_table(practice=False)
    players = {seat: server.register() for seat in (1, 2, 3)}
    for player in players.values():
        view = player.post(f"{table}/join", buy_in=900)

    def check_the_sum():
        (house,) = site.query("SELECT coalesce(sum(balance), 0) FROM accounts_account WHERE key LIKE 'house:%'")[0]
        bankrolls = sum(Decimal(player.get("/me")["bankroll"]) for player in players.values())
        on_table = sum(Decimal(seat["stake"]) + Decimal(seat["bet"]) for seat in view["seats"])
        assert bankrolls + on_table + Decimal(house) / 100 == 3000

    made = set()
    for number in range(200):
        for player in players.values():
            view = player.post(f"{table}/bet", amount=f"1.{chance.randrange(100):02}")
        while view["turn"]:
            player = players[view["turn"]["seat"]]
            actions = player.get(table)["you"]["actions"]
            action = "split" if "split" in actions else chance.choice(actions)
            made.add(action)
            view = player.post(f"{table}/{action}", turn=view["turn"]["id"])
            if number % 40 == 0:
                check_the_sum()
    assert (view["round"], made) == (200, {"hit", "stand", "double", "split"})
    assert view["shoe"]["number"] > 5
    check_the_sum()
    for player in players.values():
        view = player.post(f"{table}/leave")
    check_the_sum()
    assert site.query("SELECT sum(balance) FROM accounts_account") == [(0,)]
