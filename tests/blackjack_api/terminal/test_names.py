"""A display name stays text, in any script and width."""

import re
import unicodedata

import pytest
from rich.cells import cell_len
from rich.console import Console

from blackjack_api.client.results import as_view
from blackjack_api.terminal.drawing import pictures
from blackjack_api.terminal.names import END_ISOLATE, ISOLATE, player_name, sanitize
from blackjack_api.terminal.widths import aligned
from tests.support.stored import table_id

FAMILY = "👨\u200d👩\u200d👧"
HEBREW = "דוד 7"
NAMES = ["山田\u3000太郎", FAMILY, "❤\ufe0f👍🏽", "Zoe\u0308", "श्री राम", HEBREW, "龍" * 32, "محمد " * 6 + "علي"]


def by_code_point(words):
    """As a terminal that joins nothing counts."""
    seen = [each for each in words if unicodedata.category(each) not in ("Mn", "Cf")]
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in seen)


def end_column(line, measure):
    """Where the cursor ends. Nothing that can be seen may be written over on the way."""
    column = 0
    for words, target in re.findall(r"(.*?)(?:\x1b\[(\d+)G|$)", re.sub(r"\x1b\[\?7[lh]", "", line)):
        assert not target or column + measure(words.rstrip(" ")) < int(target), line
        column = int(target) - 1 if target else column + measure(words)
    return column


@pytest.mark.parametrize("measure", [by_code_point, cell_len])
def test_the_frame_is_straight_whether_or_not_a_terminal_joins_emoji(server, regular, measure):
    view = as_view(regular.get(regular.open_table(players=list("abcdefgh"))))
    view.name, view.dealer.player, view.dealer.display_name = FAMILY + HEBREW, "dan", FAMILY
    for seat, name in zip(view.seats, NAMES, strict=True):
        seat.display_name = name
    console = Console(width=80, color_system=None)
    for picture in pictures(view):
        lines = ["".join(part.text for part in aligned(line))[:-1] for line in console.render_lines(picture)]
        assert {end_column(line, measure) for line in lines} == {80}
        assert all(line.count(ISOLATE) == line.count(END_ISOLATE) for line in lines)
        assert [name for name in NAMES[:6] if name not in "".join(lines)] == []


def test_nothing_in_a_name_steers_the_terminal_or_the_line():
    assert player_name("kim", "a\x1b[2J\x9b\r\u202e\u2069\u2068b\u2028\u200d") == "a?[2J??b?"
    assert sanitize(f"{player_name('kim', HEBREW)} 10 \u2068\u202e") == f"{ISOLATE}{HEBREW}{END_ISOLATE} 10 "


def test_a_name_is_typed_at_the_table(server, regular, terminal):
    game = terminal(server.url, "--table", table_id(regular.open_table()))
    game.expect("Bet 1.00")
    game.type(f"name the dealer\rname Zoë {FAMILY}\r")
    game.expect("could be taken for the house")
    game.expect(f"{regular.name} is now called Zoë {FAMILY}")


def test_a_terminal_without_the_letters_shows_the_username(server, regular, piped, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    regular.patch("/me", display_name=HEBREW + FAMILY)
    table = regular.open_table("TS 9C 9H 8D")
    regular.patch(table, name="Café")
    output = piped("10\ns\n", server.url, "--table", table_id(table))
    assert ("Caf?: Blackjack" in output, f"{regular.name} wins: 10.00" in output) == (True, True), output
