import json
import random
from contextlib import ExitStack

import pytest

from accounts.models import Player
from tables.live.services.frames import SharedViews
from tables.live.services.hub import TableChannel
from tables.live.services.table_changes import read_changes
from tables.play.store.states import read_table
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, table_id
from tests.support.streams import apply_patch, open_stream, parse


def timeless(view):
    return view | {"server_time": None}


class PatchedViews:
    """The views that a stream's frames would give each of these callers, checked against their own reads."""

    def __init__(self, table, callers):
        self.table, self.callers, self.sent, self.views, self.names = table, callers, {}, {}, []

    def check(self):
        shared = SharedViews(read_table(table_id(self.table)), {})
        for caller in self.callers:
            framed = shared.for_viewer(caller.name and Player.objects.get(username=caller.name).pk, None)
            frame = framed.patch_from(self.sent[caller]) if caller in self.sent else framed.whole
            name, _, data = next(parse(frame.decode().split("\n")))
            self.sent[caller] = framed.view
            self.views[caller] = apply_patch(self.views[caller], data) if name == "patch" else data
            self.names.append(name)
            assert self.views[caller] == json.loads(framed.whole.partition(b"data: ")[2])
            assert timeless(self.views[caller]) == timeless(caller.get(self.table))


@pytest.mark.parametrize(
    ("variant", "rules"),
    [("blackjack", {"face_down": True, "insurance": True}), ("pontoon", {})],
)
def test_patches_give_each_viewer_exactly_their_own_view(visitor, variant, rules):
    chance, players = random.Random(41), [visitor.register() for _ in range(4)]
    script = " ".join(chance.choice("A2345678TK") + chance.choice("SHDC") for _ in range(120))
    table = players[0].open_table(script, variant=variant, seats=3, **rules)
    streams = PatchedViews(table, [*players, visitor])
    streams.check()
    for _ in range(60):
        player = chance.choice(players)
        you = streams.views[player]["you"]
        if you["seat"] is None and you["queue_position"] is None:
            player.post(f"{table}/join", dealer=variant == "pontoon" and not streams.views[player]["dealer"]["player"])
        elif chance.random() < 0.1:
            player.post(f"{table}/leave")
        else:
            player = next((each for each in players if streams.views[each]["you"]["actions"]), player)
            actions = [each for each in streams.views[player]["you"]["actions"] if each != "buy"]
            if actions:
                action = chance.choice(actions)
                player.post(f"{table}/{action}", **{"bet": {"amount": 1}, "insurance": {"take": True}}.get(action, {}))
        streams.check()
    assert streams.views[visitor]["round"] >= 2
    assert set(streams.names[5:]) == {"patch"}


def test_a_view_that_has_lost_a_field_is_sent_whole(staff):
    table = staff.open_table(practice=False)
    plain, marked = (SharedViews(read_table(table_id(table)), {}).for_viewer(None, None) for _ in range(2))
    marked.view.maintenance = True
    assert plain.patch_from(marked.view) == plain.whole
    assert b'"/maintenance":true' in marked.patch_from(plain.view)


def test_a_bankroll_that_was_read_with_the_table_is_shared_with_nobody(staff, player, other):
    table = real_table(staff, "", drop_in=True)
    ids = [Player.objects.get(username=each.name).pk for each in (player, other)]
    shared = SharedViews(read_table(table_id(table), caller=ids[0]), {})
    assert [shared.for_viewer(each, None).view.you.bankroll for each in ids] == ["1000.00", None]


def test_all_events_of_a_large_deal_are_read_once_for_all_streams(player):
    table = player.open_table(players=[f"Seat {number}" for number in range(7)], boxes=3, seats=7)
    channel = TableChannel(table_id(table))
    channel.advance(read_changes({channel.table_id: channel.version})[channel.table_id])
    before = channel.version
    while (view := player.get(table))["version"] < before + 150:
        action = next(each for each in ("bet", "stand") if each in view["you"]["actions"])
        player.post(f"{table}/{action}", **({"amount": 1, "boxes": 3} if action == "bet" else {}))
    channel.advance(read_changes({channel.table_id: channel.version})[channel.table_id])
    assert [each.event.number for each in channel.since(before)] == list(range(before + 1, view["version"] + 1))


def test_a_stream_with_patches_starts_from_a_whole_view_and_keeps_hidden_cards_hidden(server):
    first, second = server.register(), server.register()
    table = first.open_table("8S KD 6C 8H QD TD 3D 9S 2C KH", face_down=True)
    version, viewers, views, names = first.get(table)["version"], (first, second, server.visitor), {}, set()
    with ExitStack() as stack:
        streams = [stack.enter_context(open_stream(each, table, f"?patches=true&after={version}")) for each in viewers]
        steps = [lambda: sit_and_bet(table, first, second), lambda: first.post(f"{table}/stand")]
        for step in (*steps, lambda: second.post(f"{table}/stand")):
            version = step()["version"]
            for viewer, frames in zip(viewers, streams, strict=True):
                while viewer not in views or views[viewer]["version"] < version:
                    name, _, data = next(frame for frame in frames if frame[0] in ("snapshot", "patch"))
                    assert name == ("patch" if viewer in views else "snapshot")
                    views[viewer] = apply_patch(views[viewer], data) if viewer in views else data
                    names.add(name)
                assert timeless(views[viewer]) == timeless(viewer.get(table))
            if views[first]["phase"] == "playing":
                cards = [views[viewer]["seats"][1]["hands"][0]["cards"] for viewer in viewers]
                assert cards == [[None, None], ["KD", "QD"], [None, None]]
    assert names == {"snapshot", "patch"}
