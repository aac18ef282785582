"""Boxes, side bets, moves for less and the variants."""

from tests.blackjack_api.terminal.test_piped import assert_in_order
from tests.support.stored import table_id


def test_boxes_and_side_bets_in_a_window(server, regular, terminal):
    other = server.register()
    rules = {"boxes": 2, "side_bets": {"perfect_pairs": {"mixed": 7}}, "insurance": True, "for_less": True}
    table = other.open_table("8S 5H AC 8D 6H 7C 9C", **rules)
    other.post(f"{table}/join")
    window = terminal(server.url, "--table", table_id(table), "--buy-in", "38", columns=80)
    for keys, shown in [
        ("", "Typing 1 pairs 1 adds a side bet"),
        ("rules\r", "Pair of one suit 25:1, Pair of one colour 12:1, Red and black pair 7:1"),
        ("10 x2 pairs 1\r", "u takes your bet back"),
        ("u\r", "(?s)gets the bet of 22.00 back.*the same again, 22.00 in all"),
    ]:
        window.type(keys)
        window.expect(shown)
    other.post(f"{table}/leave")
    for keys, shown in [
        (
            "\r",
            r"(?s)box 1 +box 2.*Perfect Pairs \+7.00 \(Red and black pair\) +Perfect Pairs -1.00.*Insurance, for 10.00",
        ),
        ("y 4\r", "(?s)insurance for 4.00.*Box 1: "),
        ("s\r", "Box 2: "),
        ("d 3\r", r"(?s)doubles for 3.00.*Last round \+5.00"),
    ]:
        window.type(keys)
        window.expect(shown)


def test_a_rescue_and_a_bonus(server, regular, piped):
    table = regular.open_table("5S 9C 6H KD 2D  6S 9C 7S 9D 8S", variant="spanish21")
    assert_in_order(
        piped("rules\n10\nd 5\nd\nh\nrescue\n\nh\n", server.url, "--table", table_id(table)),
        "Spanish 21",
        "A deck has 48 cards",
        "Five-card 21 3:2",
        "6-7-8 of spades 3:1",
        "that move takes no amount",
        "[s]tand [r]escue",
        "can only stand",
        "Last round -10.00",
        "Winner! +30.00  bonus: 6-7-8 of spades",
    )


def test_free_chips(server, regular, piped):
    table = regular.open_table("8S 6C 8H TD 3D 9S KC 6D", variant="freebet")
    assert_in_order(
        piped("10\np\nd\ns\n", server.url, "--table", table_id(table)),
        "[d]ouble s[p]lit (free)",
        "splits for free",
        "20  bet 10.00 + free 10.00",
        "18  free 10.00",
        "Last round 0.00",
    )


def test_a_short_stake_doubles_for_what_it_has(server, regular, piped):
    table = regular.open_table("5S 6C 6H TD 9S KC", for_less=True)
    output = piped("10\nh 2\nd\n", server.url, "--table", table_id(table), "--buy-in", "14")
    assert_in_order(output, "[d]ouble (for 4.00)", "that move takes no amount", "doubles for 4.00")
