"""What the server gives the browser's trainer."""

import subprocess
import sys

import pytest

from tables.web.trainer_api import MAX_PASTED_CHARACTERS

PARSE = "/trainer/indices"


def test_anybody_gets_the_counts_the_decks_and_the_illustrious_18(visitor):
    material = visitor.get("/trainer")
    counts, games = {count["title"]: count for count in material["counts"]}, material["games"]
    assert [counts["Halves"]["tags"][rank] for rank in "A259TK"] == [-1, 0.5, 1.5, -0.5, -1, -1]
    assert (set(counts["Hi-Lo"]["balanced_in"]), counts["KO"]["balanced_in"]) == (set(games) - {"spanish21"}, [])
    assert {name: (len(game["deck"]), game["shows_hole_card"]) for name, game in games.items()} == {
        "blackjack": (52, False),
        "spanish21": (48, False),
        "freebet": (52, False),
        "exposure": (52, True),
    }
    assert len(material["illustrious_18"]) == 18
    assert material["illustrious_18"][1]["sentence"] == "16 against T: stand at 0 or more"
    assert [path for path in visitor.get("/schema")["paths"] if "trainer" in path] == []


def test_the_material_loads_no_numpy():
    script = "import sys, django; django.setup(); from tables.web.trainer_api import _material; _material()"
    assert subprocess.check_output([sys.executable, "-c", f"{script}; print('numpy' in sys.modules)"]) == b"False\n"


def test_pasted_lines_are_parsed(player):
    text = "# Hi-Lo\r\ninsurance,A,take,>=3\r\nA7,2,double,>=1  # 0.3\r\n8-8,T,surrender,>=1\r\n16,T-6,hit,<0\r\n"
    assert [list(play.values())[:-1] for play in player.post(PARSE, text=text)] == [
        ["insurance", "", "A", "", "take", 3, False],
        ["soft", "18", "2", "", "double", 1, False],
        ["pairs", "8", "T", "", "surrender", 1, False],
        ["hard", "16", "T", "6", "hit", 0, True],
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("16,T,stand,>=0\n12,4,fold,<0", 'Line 2: "fold" is no move.'),
        ("illustrious-18", "It has no plays."),
        (__file__, "It has no plays."),  # pasted text never names a file
        ("#" * (MAX_PASTED_CHARACTERS + 1), "Give 1 to 20000 characters."),
        ("1v" * 501, "at most 1,000 characters"),
        (16, "Give a string."),
    ],
    ids=["move", "name", "path", "long", "long line", "number"],
)
def test_a_faulty_paste_is_refused_with_its_cause(player, text, fault):
    assert fault in player.refused("invalid", PARSE, {"text": text})["detail"]


def test_parsing_takes_a_player_and_is_rate_limited(visitor, player, settings, monkeypatch):
    body = {"text": "16,T,stand,>=0"}
    visitor.refused("not_authenticated", PARSE, body)
    monkeypatch.setattr("blackjack_api.core.rate_limits.current_minute", lambda: 40)
    settings.RATE_LIMITS = {"rule sets' odds": 1}
    player.post(PARSE, **body)
    player.refused("rate_limited", PARSE, body)
