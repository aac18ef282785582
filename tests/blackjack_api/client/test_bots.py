from tests.support.servers import eventually
from tests.support.stored import table_id


def test_bots_play_by_the_chart_and_leave(server):
    owner = server.register()
    # Eleven doubles against a six; eights split; sixteen surrenders to an ace, uninsured.
    script = "6S 6C 5H TD 9S KD  8S 7C 8H TD KS QS  TS AC 6H 7D"
    table = owner.open_table(script, insurance=True, surrender="late")
    result = server.site.run("bots", "--url", server.url, "--table", table_id(table), "--count", "1", "--rounds", "3")
    assert result.returncode == 0, result.stderr
    events = owner.get(f"{table}/events")["results"]
    moves = [event["action"] for event in events if event["type"] == "move"]
    assert (moves, events[-1]["type"]) == (["double", "split", "stand", "stand", "insurance", "surrender"], "left")


def test_bots_at_a_real_table_stay_off_the_leaderboard_and_leave_when_stopped(server):
    table = server.admin().open_table(practice=False)
    bots = server.site.start("bots", "--url", server.url, "--table", table_id(table), "--count", "3", "--pace", "0")
    eventually(lambda: len(server.visitor.get(table)["seats"]) == 3, 60)
    eventually(lambda: server.visitor.get(table)["round"] >= 5, 60)
    assert [seat["bot"] for seat in server.visitor.get(table)["seats"]] == [True] * 3
    bots.popen.terminate()
    assert bots.popen.wait(30) == 0, bots.output
    assert server.visitor.get(table)["seats"] == []
    assert not [line for line in server.visitor.all_of("/leaderboard") if line["username"].startswith("bot-")]


def test_a_wrong_table_gets_one_line(server):
    result = server.site.run("bots", "--url", server.url, "--table", "nothing")
    assert (result.returncode, result.stderr.count("\n"), "no table nothing" in result.stderr) == (1, 1, True)


def test_bots_refuse_a_closed_table_and_say_when_they_wait(server):
    owner = server.register()
    table = owner.open_table()
    arguments = ("bots", "--url", server.url, "--table", table_id(table), "--count", "1")
    owner.patch(table, status="closed")
    result = server.site.run(*arguments)
    assert (result.returncode, result.stdout, "is closed" in result.stderr) == (1, "", True)
    owner.patch(table, status="paused")
    bots = server.site.start(*arguments)
    bots.wait_for("is paused: the bots wait")
    assert "Playing" not in bots.output
    owner.patch(table, status="open")
    bots.wait_for("is open: the bots play")
    owner.patch(table, status="closed")
    bots.wait_for("is closed: the bots wait")
    bots.kill()


def test_the_demo_has_company_and_a_quiet_log_even_under_https(site):
    https = {"BLACKJACK_HTTPS": "on", "BLACKJACK_TRUSTED_PROXIES": "127.0.0.1"}
    server = site.serve("--demo", headers={"X-Forwarded-Proto": "https"}, BLACKJACK_LOG_REQUESTS="", **https)
    visitor = server.visitor
    assert visitor.send("GET", "/tables", headers={"X-Own-Call": "a guess"}).status_code == 301
    eventually(lambda: visitor.get("/tables/classic")["round"] >= 1, 60)
    assert {seat["player"] for seat in visitor.get("/tables/classic")["seats"]} == {"bot-1", "bot-2", "bot-3"}
    assert "blackjack.requests" not in server.output
