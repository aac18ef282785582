from tests.support.stored import real_table


def test_whoever_sits_replaces_their_own_seed_and_nothing_else(staff, player, other):
    table = real_table(staff)
    player.refused("not_seated", table, {"client_seed": "early"}, "PATCH")
    for each in (player, other):
        each.post(f"{table}/join", client_seed=each.name)
    player.patch(table, client_seed="new")
    player.refused("invalid", table, {"client_seed": "newer", "name": "Mine"}, "PATCH")
    for each in (player, other):
        each.post(f"{table}/bet", amount=10)
    assert player.get(f"{table}/shoes/1")["client_seed"] == "new|second"
