from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variants import VARIANTS
from tables.lobby.admin.table_form import typed_rules
from tables.play.admin.rule_words import rules_in_words
from tests.support.admin_pages import last_logged
from tests.support.callers import sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.stored import real_table

ADD = "/admin/tables/table/add/"
EDIT = "/admin/tables/table/test/change/"


def test_an_operator_makes_a_table_that_can_be_played(operator, player):
    changes = {"name": "Back Room", "decks": "2", "min_bet": "2.5", "insurance": "on", "double_after_split": None}
    assert submit(operator, ADD, **changes).status_code == 302
    rules = player.post("/tables/back-room/join")["rules"]
    assert (rules["decks"], rules["min_bet"], rules["insurance"], rules["double_after_split"]) == (
        2,
        "2.50",
        True,
        False,
    )


def test_an_id_can_be_chosen_once(operator, visitor):
    submit(operator, ADD, name="One", slug="VIP")
    assert "already a table vip" in submit(operator, ADD, name="Two", slug="vip").text
    assert "cannot have --" in submit(operator, ADD, name="Two", slug="own--p9").text
    assert visitor.get("/tables/vip")["name"] == "One"


def test_the_form_gives_the_same_reason_as_the_api(operator, staff):
    for rules in ({"decks": "0"}, {"min_bet": "600"}, {"decks": "1", "seats": "26"}, {"turn_seconds": ""}):
        (messages,) = staff.refused("invalid", "/tables", {"name": "T", "rules": rules})["errors"]["rules"].values()
        assert messages[0] in submit(operator, ADD, name="T", **rules).text


def test_a_form_that_was_open_during_play_writes_back_nothing_stale(operator, staff, player):
    table = real_table(staff, "KD 9S QD 9H")
    shown = form_values(operator.get(EDIT))
    staff.patch(table, name="Renamed", rules={"max_bet": 50, "insurance": True})
    sit_and_bet(table, player)
    assert submit(operator, EDIT, shown, decks="8").status_code == 302
    view = player.post(f"{table}/stand")
    assert (view["name"], view["seats"][0]["stake"]) == ("Renamed", "110.00")
    assert (view["rules"]["decks"], view["rules"]["max_bet"], view["rules"]["insurance"]) == (8, "50.00", True)


def test_side_bets_are_ticked_and_their_figures_typed(operator, staff):
    table = real_table(staff, side_bets="perfect_pairs")
    wrong = {"side_bets.buster": "on", "side_bets.buster.eight": "<lots>"}
    page = submit(operator, EDIT, **wrong)
    assert "buster.eight: Give a whole number" in page.text
    assert wrong.items() <= form_values(page).items()
    submit(operator, EDIT, form_values(page), **{"side_bets.buster.eight": " 200", "side_bets.perfect_pairs": None})
    offered = {"buster": {**SIDE_BETS["buster"].pays, "eight": 200}}
    assert staff.get(table)["rules"]["side_bets"] == offered
    assert last_logged()[2] == "Changed side bets from Perfect Pairs to Buster (eight pays 200)."
    assert form_values(operator.get(f"{ADD}?clone=test"))["side_bets.buster.eight"] == "200"
    assert "turn face_down off" in submit(operator, EDIT, face_down="on").text

    stale = form_values(operator.get(EDIT))
    submit(operator, EDIT, **{"side_bets.buster": None})
    submit(operator, EDIT, stale, max_bet="50")
    assert staff.get(table)["rules"]["side_bets"] == {}


def test_a_variant_has_no_input_for_a_rule_that_it_fixes(operator):
    for name, variant in VARIANTS.items():
        fixed = variant.rules_type().fixed()
        page = operator.post(f"{ADD}?variant={name}")  # unlike a GET, it works out no odds
        assert set(variant.rule_fields) - set(page.context["adminform"].form.fields) == set(fixed)
        assert all(f"{rule} ({value})" in page.text for rule, value in rules_in_words(fixed).items())
        assert not set(typed_rules(variant, {"decks": "1"})) & set(fixed)
