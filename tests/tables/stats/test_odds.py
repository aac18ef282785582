from unittest.mock import patch

import pytest

from blackjack_api.core import rate_limits
from tables.engine.cards import DECK
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds import lookup
from tables.odds.analysis import move_values
from tables.odds.rules import OddsRules
from tests.support.callers import sit_and_bet


def test_anyone_reads_the_odds(visitor, player):
    odds = visitor.get(f"{player.open_table(decks=6)}/odds")
    assert (odds["house_edge"], odds["chart"]["hard"]["11"]["6"]) == (0.4029, "DH")


def test_advice_follows_the_legal_moves_through_a_split(player):
    table = player.open_table("8S 6H 8D TH 3S 2S 8C", decks=6, surrender="late")
    view = sit_and_bet(table, player, buy_in=30)
    for best in ("split", "double", "stand"):  # by the last hand, a pair again, the stake is spent
        advice = player.get(f"{table}/advice")
        assert (advice["action"], list(advice["ev"])) == (best, view["you"]["actions"])
        assert advice["ev"][best] == max(advice["ev"].values())
        view = player.post(f"{table}/{best}")


def test_advice_ignores_the_hole_card_and_other_hands(player, other):
    alone, together = player.open_table("TS KH 6D 7H"), player.open_table("TS 5S KH 6D 5D QH")
    sit_and_bet(alone, player)
    sit_and_bet(together, player, other)
    assert player.get(f"{alone}/advice") == player.get(f"{together}/advice")
    other.refused("not_your_turn", f"{together}/advice", method="GET")


def test_advice_on_insurance(player):
    table = player.open_table("9S AH 7D KH", decks=6, insurance=True)
    sit_and_bet(table, player)
    value = pytest.approx(96 / 309 - 213 / 309 / 2, abs=1e-6)
    assert player.get(f"{table}/advice") == {"action": "insurance", "take": False, "ev": {"insurance": value}}


def test_a_script_may_deal_more_of_a_card_than_the_shoe_holds(player):
    table = player.open_table("2S 2S 2S 9H 2S 2S 2S", decks=1)
    sit_and_bet(table, player)
    for _ in range(3):
        player.post(f"{table}/hit")
    advice = player.get(f"{table}/advice")
    assert advice["action"] == "hit"
    assert all(-1 < value < 1 for value in advice["ev"].values())


def test_refusals(player):
    table = player.open_table()
    player.refused("not_seated", f"{table}/advice", method="GET")
    player.post(f"{table}/join")
    player.refused("not_your_turn", f"{table}/advice", method="GET")
    player.patch(table, rules={"advice": False})
    player.refused("forbidden", f"{table}/advice", method="GET")
    pontoon = player.open_table(variant="pontoon")
    for part in ("odds", "advice"):
        assert "for pontoon" in player.refused("not_found", f"{pontoon}/{part}", method="GET")["detail"]


def test_any_rules_are_answered_as_a_table_is(player, visitor):
    rules = {"max_hands": 1, "charlie": 5, "side_bets": {"perfect_pairs": {}}}
    odds = player.post("/odds", rules=rules)
    assert odds == visitor.get(f"{player.open_table(**rules)}/odds")
    assert (odds["side_bets"], len(odds["charts"])) == ({"perfect_pairs": 6.1093}, 3)
    assert player.post("/odds", rules=rules | {"drop_in": True}) == odds
    assert OddsRules.of(BlackjackRules(**rules, drop_in=True)) == OddsRules.of(BlackjackRules(**rules))  # the cache key
    thinner = player.post("/odds", rules=rules, without="as, AH AD")
    assert thinner["house_edge"] > odds["house_edge"]
    assert thinner["side_bets"] != odds["side_bets"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"variant": "pontoon"}, "variant"),
        ({"variant": "exposure", "rules": {"surrender": "late"}}, "rules"),
        ({"without": ["AS"] * 7}, "without"),
        ({"without": ["1"]}, "without"),
        ({"rules": {"decks": 1}, "without": DECK}, "without"),
        ({"rules": {"decks": 1}, "without": DECK[:-10]}, "without"),
    ],
)
def test_a_question_without_an_answer_is_refused_by_its_field(player, body, field):
    assert list(player.refused("invalid", "/odds", body)["errors"]) == [field]


def test_each_new_shoe_counts_against_the_limit(player, settings):
    settings.RATE_LIMITS = {"rule sets' odds": 1}
    asked = [{"rules": {"max_hands": 1}, "without": cards} for cards in (["2S", "3S"], ["3S", "2S"], ["4S"])]
    with patch.object(rate_limits, "current_minute", lambda: 1):
        assert [player.send("POST", "/odds", body).status_code for body in asked] == [200, 200, 429]


def test_advice_to_a_short_stake_names_the_amount(player):
    table = player.open_table("6S 6H 5D TH", max_hands=1, for_less=True)
    sit_and_bet(table, player, buy_in=18)
    advice, full = player.get(f"{table}/advice"), move_values(BlackjackRules(max_hands=1), ["6S", "5D"], "6H")
    assert (advice["action"], advice["amount"]) == ("double", "8.00")
    assert advice["ev"]["double"] == pytest.approx(full["double"] * 18 / 20, abs=1e-6)


def test_advice_without_a_table_matches_wizard_of_odds(player):
    rules = {"decks": 6, "hole_card": False, "dealer_hits_soft_17": True, "max_hands": 1}
    advice = player.post("/advice", cards=["A", "2"], dealer=["A"], rules=rules)
    assert (advice["action"], advice["ev"]["stand"], advice["ev"]["hit"]) == ("hit", -0.722356, -0.379910)


def test_the_dealers_chances_match_wizard_of_odds(player):
    six = player.post("/odds", rules={"decks": 1, "max_hands": 1})["dealer"]["6"]
    assert list(six) == ["17", "18", "19", "20", "21", "bust", "natural"]
    assert (six["17"], six["bust"], six["natural"]) == (0.166948, 0.420823, 0)


@pytest.mark.parametrize(
    ("variant", "script", "cards", "dealer"),
    [("spanish21", "6S 4H 7S KH", "6s,7s", "4"), ("exposure", "TS 9H 6D 5H", [10, 6], "9-5")],
)
def test_advice_without_a_table_is_that_of_a_table(player, variant, script, cards, dealer):
    table = player.open_table(script, variant=variant, max_hands=1)
    sit_and_bet(table, player)
    asked = {"variant": variant, "rules": {"max_hands": 1}, "cards": cards, "dealer": dealer}
    assert player.post("/advice", **asked) == player.get(f"{table}/advice")


@pytest.mark.parametrize(
    ("body", "field", "reason"),
    [
        ({"cards": None}, "cards", "invalid_value"),
        ({"cards": "16"}, "cards", "invalid_value"),
        ({"cards": {"A": 2}}, "cards", "invalid_value"),
        *(({"cards": cards}, "cards", "hand_has_no_move") for cards in ([], "A", "A,K", "7,7,7", "K,Q,2")),
        ({"dealer": "A,2"}, "dealer", "wrong_cards_on_show"),
        ({"variant": "exposure"}, "dealer", "wrong_cards_on_show"),
        ({"variant": "exposure", "dealer": "A,K"}, "dealer", "dealer_shows_natural"),
        ({"without": "24xA"}, "dealer", "more_cards_than_shoe"),
        ({"without": "23xA"}, "cards", "more_cards_than_shoe"),
        ({"variant": "pontoon"}, "variant", "variant_has_no_odds"),
    ],
)
def test_a_hand_without_an_answer_is_refused_by_its_field(player, body, field, reason):
    problem = player.refused("invalid", "/advice", {"cards": "A,2", "dealer": "A"} | body)
    assert (list(problem["errors"]), problem["reason"]) == ([field], reason)


def test_odds_and_advice_share_one_limit_and_one_analysis_that_no_table_waits_for(player, settings):
    settings.RATE_LIMITS = {"rule sets' odds": 1}
    shoe = {"rules": {"max_hands": 1, "decks": 3}, "without": "4xA"}
    asked = [
        ("/odds", shoe | {"without": ["AS", "AH", "AD", "AC"]}),
        *(("/advice", shoe | {"cards": cards, "dealer": "T"}) for cards in ("T,6", "9,2")),
        ("/advice", shoe | {"cards": "T,6", "dealer": "T", "without": "5xA"}),
    ]
    with (
        patch.object(rate_limits, "current_minute", lambda: -1),  # a minute in which no other test has counted
        patch("tables.stats.api.odds.current_minute", lambda: -1),
        patch.object(lookup.subprocess, "check_output", wraps=lookup.subprocess.check_output) as analyses,
    ):
        assert [player.send("POST", *each).status_code for each in asked] == [200, 200, 200, 429]
    key = OddsRules.of(BlackjackRules(**shoe["rules"]), "4xA")
    assert (analyses.call_count, key in lookup._table_cache._futures) == (1, False)


def test_a_tables_card_is_guarded_as_its_odds_are(player, visitor, settings):
    private = "/tables/" + player.post("/tables", name="Ours", private=True)["id"]
    for table in (private, player.open_table(variant="pontoon")):
        visitor.refused("not_found", f"{table}/odds.html", method="GET")
    settings.RATE_LIMITS = {"rule sets' odds": 1}
    with patch.object(rate_limits, "current_minute", lambda: -2):
        card = player.send("GET", f"{player.open_table(max_hands=1, burn=3)}/odds.html")
        assert (card.headers["Content-Type"], b"No splitting." in card.content) == ("text/html; charset=utf-8", True)
        player.refused("rate_limited", f"{player.open_table(max_hands=1, burn=4)}/odds.html", method="GET")
