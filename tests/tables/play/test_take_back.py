def test_a_repeat_with_its_key_takes_no_newer_bet_back(player, other):
    table, key = player.open_table(), {"Idempotency-Key": "back"}
    for each in (player, other):
        each.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10)
    first = player.send("DELETE", f"{table}/bet", None, key)
    player.post(f"{table}/bet", amount=20)
    again = player.send("DELETE", f"{table}/bet", None, key)
    assert (again.headers["Idempotent-Replayed"], again.json()) == ("true", first.json())
    assert player.get(table)["seats"][0]["bet"] == "20.00"
