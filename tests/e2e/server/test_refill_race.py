from tests.e2e.server.test_races import post, together


def test_refills_at_the_same_instant_pay_once(server):
    player = server.register()
    server.admin().post(f"/players/{player.name}/adjustments", amount=-1000, reason="Broke")
    answers = together(*(post(player, "/me/refill", key=key) for key in (None, None, None, "a", "b", "c")))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 5
    assert [line["kind"] for line in player.all_of("/me/ledger")] == ["refill", "adjustment", "grant"]
    assert player.get("/me")["bankroll"] == "100.00"
