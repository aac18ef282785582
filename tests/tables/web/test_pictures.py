import io
import subprocess
import sys
from urllib.parse import quote

import pytest
from PIL import Image

from tables.engine.cards import DECK
from tables.web.presenters.hands_picture import MAX_WIDTH, hands_png, total_text

PATH = "/cards/hands.png"


def test_a_picture_is_public_and_cacheable_and_needs_no_query(visitor, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = visitor.send("GET", f"{PATH}?dealer=9C,back&hand=AS,KH&hand=8S,3D", None, {"Authorization": "old"})
    assert (response["Content-Type"], response["Cache-Control"]) == ("image/png", "public, max-age=604800")
    assert response["Vary"] == "origin"
    assert response.content == hands_png(["9C", "back"], [["AS", "KH"], ["8S", "3D"]])


@pytest.mark.parametrize("hand", ["10s,ah,BACK", " TS, AH, back ", "TS+AH+??", "10♠\ufe0f;A♥;back"])
def test_cards_may_be_written_as_people_write_them(visitor, hand):
    assert visitor.send("GET", f"{PATH}?hand={quote(hand, safe=',+')}").content == hands_png([], [["TS", "AH", "back"]])


def test_every_card_looks_different_even_when_it_is_covered():
    assert len({hands_png([], [[card, "back", "back"]]) for card in (*DECK, "back")}) == 53


@pytest.mark.parametrize(
    ("cards", "text"),
    [("AS KH", "21"), ("AS 6H", "soft 17"), ("AS", "11"), ("KS QS 2S", "22 bust"), ("9C back", "9 + ?"), ("back", "?")],
)
def test_totals(cards, text):
    assert total_text(cards.split()) == text


@pytest.mark.parametrize(
    ("query", "reason", "words"),
    [
        ("", "picture_needs_cards", "hand="),
        ("hand=AS,1H", "not_a_card", "1H"),
        ("dealer=9C,", "not_a_card", "dealer: An empty place"),
        ("dealer=9C&dealer=8C", "field_repeated", "dealer"),
        ("hands=AS", "misspelt_field", "hand"),
        ("hand=AS" + ",AS" * 22, "hand_too_long", "22"),
        ("hand=AS&" * 25, "picture_too_large", "24 hands"),
        (f"hand=AS{',AS' * 10}&" * 11, "picture_too_large", "120 cards"),
    ],
)
def test_bad_input_names_its_cause(visitor, query, reason, words):
    problem = visitor.refused("invalid", f"{PATH}?{query}", method="GET")
    assert problem["reason"] == reason
    assert words in problem["detail"]


def test_the_largest_picture_is_bounded():
    picture = Image.open(io.BytesIO(hands_png(DECK[:22], [DECK[:1], DECK[:20]] * 4 + [DECK[:1], DECK[:13]])))
    assert picture.width <= MAX_WIDTH
    assert picture.height < 2600


def test_pillow_is_loaded_only_to_draw():
    script = "import django, sys; django.setup(); import blackjack_api.urls; print('PIL' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
