from tests.support.callers import Caller


def test_a_hand_goes_on_with_the_same_shoe_after_a_kill(site):
    server = site.serve()
    table, player = server.admin().open_table(practice=False), server.register()
    before = player.post(f"{table}/join")
    while not before["turn"]:  # a natural ends a round at the deal
        before = player.post(f"{table}/bet", amount=1)
    server.kill()

    player = Caller(site.serve().http, token=player.token)
    # A restart that is long enough to be an outage renews the deadline, which is a change.
    renewed = dict.fromkeys(("server_time", "deadline", "version"))
    assert player.get(table) | renewed == before | renewed
    ((shoe,),) = site.query("SELECT cards FROM tables_shoe WHERE table_id = 'test' AND number = 1")
    position = 312 - before["shoe"]["cards_left"]
    after = player.post(f"{table}/double", turn=before["turn"]["id"])
    (hand,) = after["seats"][0]["hands"]
    assert hand["cards"] == [*before["seats"][0]["hands"][0]["cards"], shoe[2 * position :][:2]]
    assert after["dealer"]["cards"][1] == shoe[2 * position - 2 :][:2]
    assert (after["phase"], hand["net"]) in {("betting", net) for net in ("2.00", "0.00", "-2.00")}
