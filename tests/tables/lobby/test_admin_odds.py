from django.db import connection
from django.template.loader import render_to_string

from tables.lobby.admin.chart_titles import with_titles
from tables.odds import lookup
from tests.support.forms import submit
from tests.support.stored import real_table

EDIT = "/admin/tables/table/test/change/"


def test_the_page_shows_the_edge_and_the_chart(operator, staff):
    real_table(staff)
    page = operator.get(EDIT).text
    assert "<b>0.403%</b>" in page
    assert '<td class="move-D">DH</td>' in page
    assert "favour the player" not in page


def test_further_charts_are_shown_with_what_each_is_for():
    chart = {"hard": {"12": {"2": "H"}}}
    further = with_titles(dict.fromkeys(("cards_2", "cards_3", "hole_T"), chart))
    page = render_to_string("admin/tables/table/odds.html", {"odds": {"chart": chart, "further": further}})
    for title in ("A hand of 2 cards", "A hand of 3 cards or more", "The dealer&#x27;s second card is T"):
        assert f"<summary>{title}</summary>" in page
    assert page.count("<caption>Hard") == 4


def test_a_variant_without_odds_shows_none(operator, staff):
    real_table(staff, variant="pontoon")
    assert "house edge" not in operator.get(EDIT).text


def test_generous_rules_bring_a_warning_and_nothing_is_computed_in_a_transaction(operator, staff, monkeypatch):
    table = real_table(staff)
    read, depths, outside = lookup.OddsRules.of, set(), len(connection.atomic_blocks)
    monkeypatch.setattr(lookup.OddsRules, "of", lambda rules: depths.add(len(connection.atomic_blocks)) or read(rules))
    assert submit(operator, EDIT, decks="0").status_code == 200
    floor = submit(operator, EDIT, decks="1").url
    assert "favour the player: the house edge is -0.182%" in operator.get(floor).text
    assert "favour the player" not in operator.get(floor).text
    assert "These rules favour the player" in operator.get(EDIT).text
    staff.get(f"{table}/odds")
    assert depths == {outside}


def test_a_pay_table_that_favours_the_player_brings_a_warning(operator, staff):
    real_table(staff)
    typed = {"double_after_split": "on", "hole_card": "on", "side_bets.perfect_pairs": "on", "side_bets.buster": "on"}
    # The 311 cards that are left return 5 * 25 + 6 * 17 + 12 * 7.
    fair = typed | {"side_bets.perfect_pairs.perfect": "24", "side_bets.perfect_pairs.coloured": "16"}
    preview = "/admin/tables/table/odds.html"
    assert "0.000% for Perfect Pairs, 8.246% for Buster" in operator.get(preview, fair).text
    assert "The pay table" not in operator.get(preview, fair).text
    generous = fair | {"side_bets.perfect_pairs.perfect": "25"}
    assert "The pay table of Perfect Pairs favours the player" in operator.get(preview, generous).text
    floor = operator.get(submit(operator, EDIT, **generous).url).text
    assert "Perfect Pairs at Test favours the player: its house edge is -1.608%" in floor
    assert "Buster" not in floor
    assert "The pay table of Perfect Pairs favours the player" in operator.get(EDIT).text
