import re

from tests.support.servers import eventually

SEED = "[0-9a-f]{32}"


def sends_a_seed(visitor):
    return visitor.page.expect_response(lambda answer: answer.request.method == "PATCH" and answer.ok)


def play_a_round(player, table):
    """By the API, so that the test need not know which cards come."""
    view = player.post(f"{table}/bet", amount=10)
    while view["turn"]:
        view = (
            player.post(f"{table}/insurance", take=False)
            if view["phase"] == "insurance"
            else player.post(f"{table}/stand")
        )


def test_each_shoe_of_ones_own_table_gets_a_new_seed(server, visit):
    player, guest, sent = server.register(), visit(server), []
    with sends_a_seed(guest) as answer:
        guest.become(player, "/tables/@me")
    for _ in range(3):
        sent.append(answer.value.request.post_data_json["client_seed"])
        with sends_a_seed(guest) as answer:
            play_a_round(player, "/tables/@me")
    assert [player.get(f"/tables/@me/shoes/{number}")["client_seed"] for number in (1, 2, 3)] == sent
    assert len({seed for seed in sent if re.fullmatch(SEED, seed)}) == 3


def test_the_owner_of_a_private_table_and_a_friend_each_give_a_seed(server, visit):
    owner = server.register()
    view = owner.post("/tables", name="Ours", private=True)
    table, host = f"/tables/{view['id']}", visit(server)
    with sends_a_seed(host):
        host.become(owner, f"{table}?invite={view['invite']}")
    friend = visit(server, f"{table}?invite={view['invite']}")
    with friend.page.expect_request("**/join") as join:
        friend.give_name()
    assert re.fullmatch(SEED, join.value.post_data_json["client_seed"])
    for each in (host, friend):
        each.bet(10)
    assert re.fullmatch(rf"{SEED}\|{SEED}", eventually(lambda: owner.get(f"{table}/shoes/1")["client_seed"]))


def test_a_newcomer_sits_down_with_a_seed_and_keeps_no_token(server, visit):
    guest = visit(server, server.register().open_table())
    with guest.page.expect_request("**/join") as join:
        guest.sit_down()
    assert re.fullmatch(SEED, join.value.post_data_json["client_seed"])
    assert guest.page.request.get("/api/v1/tokens").json()["results"] == []
