import re

import pytest

from tables.engine.variants import VARIANTS
from tables.odds.analysis import analyse
from tables.odds.card import card_page
from tables.odds.card_charts import card_charts, short_code


def figures_of(name, **rules):
    return analyse(VARIANTS[name].rules_type(**rules)).figures


def test_the_card_has_the_published_chart_in_the_usual_codes():
    (chart,) = card_charts(figures_of("blackjack", surrender="late", dealer_hits_soft_17=True), has_pairs=True)
    rows = {label: " ".join(codes) for section in chart.sections.values() for label, codes in section}
    assert rows["4\N{EN DASH}8"] == "H H H H H H H H H H"
    assert rows["11"] == "D D D D D D D D D D"
    assert rows["16"] == "S S S S S H H Rh Rh Rh"
    assert rows["17"] == "S S S S S S S S S Rs"
    assert rows["A,7"] == "Ds Ds Ds Ds Ds S S H H H"
    assert rows["8,8"] == "P P P P P P P P P Rp"


@pytest.mark.parametrize(("name", "number"), [("spanish21", 6), ("freebet", 2)])
def test_a_variant_has_each_chart_that_its_best_play_needs(name, number):
    assert len(card_charts(figures_of(name), has_pairs=True)) == number


def test_any_two_cards_of_the_dealers_find_their_column():
    figures = figures_of("exposure")
    (chart,) = card_charts(figures, has_pairs=True)
    soft_18 = dict(chart.sections["Soft"])["A,7"]
    for total, cards in [("4", "22"), ("12", "T2"), ("12", "84"), ("15", "87"), ("20", "TT"), ("A4", "A4")]:
        (code,) = (
            code
            for code, (label, note) in zip(soft_18, chart.columns, strict=True)
            if label == total and (not note or cards in note.split())
        )
        assert code == short_code(figures.charts[f"hole_{cards[1]}"]["soft"]["18"][cards[0]])


def test_the_page_stands_alone_and_keeps_indices_as_text():
    variant, rules = VARIANTS["blackjack"], VARIANTS["blackjack"].rules_type()
    indices = ["<script>", *map(str, range(999))]
    page = card_page(variant, rules, analyse(rules).figures, indices=indices, indices_title="<img>")
    assert not re.search("<script|<img|<link|url\\(", page)
    assert all(text in page for text in ("Blackjack: the best play", "0.4029%", "6 decks.", "<li>&lt;script&gt;</li>"))
    left_out = int(re.search("([0-9]+) more do not fit", page)[1])
    assert len(re.findall("<li>[0-9]+</li>", page)) == 999 - left_out
