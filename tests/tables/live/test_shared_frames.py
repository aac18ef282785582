from accounts.models import Player
from tables.live.services.frames import SharedViews
from tables.play.store.states import read_table
from tests.support.callers import Caller
from tests.support.stored import real_table, table_id
from tests.support.streams import open_stream, parse


def test_a_player_whose_seat_was_freed_shares_their_last_result_with_nobody(staff, player, other):
    table = real_table(staff, "AS 9C KH 9D", drop_in=True, seats=1)
    player.post(f"{table}/bet", amount=10)
    views = SharedViews(read_table(table_id(table)), {})

    def last_result(caller):
        frame = views.for_viewer(Player.objects.get(username=caller.name).pk, None).whole
        return next(parse(frame.decode().split("\n")))[2]["you"]["last_result"]

    assert (last_result(player)["net"], last_result(other)) == ("15.00", None)


def test_a_stream_offers_no_bet_to_another_tenant(server):
    (app, _), admin, player = server.add_app(), server.admin(), server.register()
    table = admin.open_table(practice=False, drop_in=True)
    app.ok("PUT", "/app/players/ann", {})
    outsider = Caller(app.transport, "ann", app.post("/app/players/ann/tokens")["token"])
    with open_stream(player, table, "?views=true") as ours, open_stream(outsider, table, "?views=true") as theirs:
        for name in ("One", "Two"):  # the opening snapshot, and then one that viewers share
            views = [next(data for kind, _, data in frames if kind == "snapshot") for frames in (ours, theirs)]
            assert [view["you"]["actions"] for view in views] == [["bet"], []]
            admin.patch(table, name=name)
