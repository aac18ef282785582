from tests.support.callers import sit_and_bet
from tests.support.servers import eventually


def settled_rounds(site, table):
    """Asked of the database, so that no request can be what moves the table."""
    where = f"table_id = '{table.rpartition('/')[2]}' AND settled_at IS NOT NULL"
    return site.query(f"SELECT number FROM tables_round WHERE {where}")


def test_serve_closes_the_betting_and_stands_with_no_request(server):
    idler, watcher = server.register(), server.register()
    table = idler.open_table("KD 9S QD 9H", turn_seconds=1, bet_seconds=1)
    watcher.post(f"{table}/join")
    assert sit_and_bet(table, idler)["phase"] == "betting"
    eventually(lambda: settled_rounds(server.site, table))
    seat = idler.get(table)["seats"][1]
    assert (seat["last_action"], seat["stake"]) == ("timeout", "110.00")


def test_clocks_run_alone_and_side_by_side(site):
    player = site.serve("--no-clock").register()
    tables = [player.open_table("KD 9S QD 9H", turn_seconds=1) for _ in range(10)]
    clocks = [site.start("clock") for _ in range(2)]
    for clock in clocks:
        clock.wait_for("running")
    for table in tables:
        sit_and_bet(table, player)
    for table in tables:
        eventually(lambda table=table: settled_rounds(site, table))
        assert [event["type"] for event in player.get(f"{table}/events")["results"]].count("timeout") == 1
    for clock in clocks:
        clock.popen.terminate()
        assert (clock.popen.wait(20), clock.output) == (0, "The clock is running.\n")
