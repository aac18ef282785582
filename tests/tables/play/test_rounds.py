from tables.models import Event
from tests.support.callers import sit_and_bet


def test_history_shows_each_viewer_what_they_could_see_then(player, other, visitor):
    table = player.open_table("KD 5C 9S QD 6C 9H 8H", face_down=True)
    sit_and_bet(table, player, other)
    player.post(f"{table}/stand")
    assert visitor.all_of(f"{table}/rounds") == []
    visitor.refused("not_found", f"{table}/rounds/1", method="GET")
    other.post(f"{table}/double")
    live = {caller: caller.get(f"{table}/events")["results"] for caller in (player, other, visitor)}
    Event.objects.all().delete()

    for caller, seen in ((player, "KD - 9S QD - - 8H"), (other, "- 5C 9S - 6C - 8H"), (visitor, "- - 9S - - - 8H")):
        record = caller.get(f"{table}/rounds/1")
        assert " ".join(event["card"] or "-" for event in record["events"] if event["type"] == "card") == seen
        assert record["events"] == [{k: v for k, v in event.items() if k != "offer"} for event in live[caller][2:-1]]
    assert " ".join(card["card"] for card in record["cards"]) == "KD 5C 9S QD 6C 9H 8H"
    assert [(hand["player"], hand["bet"], hand["net"]) for hand in record["hands"]] == [
        ("first", "10.00", "10.00"),
        ("second", "20.00", "20.00"),
    ]


def test_rounds_are_paged_newest_first(player):
    table = player.open_table("AD 9S QD 9H " * 5)
    player.post(f"{table}/join")
    for _ in range(5):
        player.post(f"{table}/bet", amount=1)
    assert [record["number"] for record in player.all_of(f"{table}/rounds?limit=2")] == [5, 4, 3, 2, 1]
    player.refused("not_found", f"{table}/rounds/{10**30}", method="GET")
    player.refused("not_found", "/tables/nothing/rounds", method="GET")
