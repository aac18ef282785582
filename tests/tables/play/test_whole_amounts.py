import pytest

from accounts.models import App
from tests.support.stored import real_table


@pytest.fixture
def user(app, sound_books):
    App.objects.update(whole_amounts=True)
    return app.acting_for("ann")


def table_for(app, cards="", **rules):
    return real_table(app, cards, drop_in=True, seats=1, **rules)


def test_a_fraction_is_refused_wherever_an_amount_is_given(app, user):
    table, seated = table_for(app, "5S 9C 6H 9D", for_less=True, side_bets=["buster"]), real_table(app)
    user.post(f"{seated}/join", buy_in=10)
    refusals = [
        user.refused("invalid", f"{table}/bet", {"amount": "1.50"}),
        user.refused("invalid", f"{table}/bet", {"amount": 2, "side": {"buster": "1.50"}}),
        user.refused("invalid", f"{real_table(app)}/join", {"buy_in": "10.50"}),
        user.refused("invalid", f"{seated}/top-up", {"amount": "0.50"}),
        app.refused("invalid", "/tables", {"name": "Cents", "rules": {"min_bet": "0.50"}}),
        app.refused("invalid", table, {"rules": {"max_bet": "20.50"}}, "PATCH"),
    ]
    user.post(f"{table}/bet", amount=5)
    refusals.append(user.refused("invalid", f"{table}/double", {"amount": "2.50"}))
    assert {each["reason"] for each in refusals} == {"amount_not_whole"}


def test_what_comes_back_rounds_down(app, user):
    table = table_for(app, "AS 9C KH 9D KS 9C 6H 9D", surrender="late")
    assert user.post(f"{table}/bet", amount=5)["you"]["last_result"]["net"] == "7.00"
    user.post(f"{table}/bet", amount=5)
    assert user.post(f"{table}/surrender")["you"]["last_result"]["net"] == "-3.00"


def test_insurance_rounds_down_and_is_not_offered_for_nothing(app, user):
    table = table_for(app, "KS AC 9H 9D " * 2, insurance=True)
    assert user.post(f"{table}/bet", amount=1)["phase"] == "playing"
    user.post(f"{table}/stand")
    assert user.post(f"{table}/bet", amount=5)["you"]["options"][0]["cost"] == "2.00"


def test_limits_that_come_from_a_public_table_are_narrowed(staff, user):
    like = real_table(staff, min_bet="0.50", max_bet="20.50").rpartition("/")[2]
    rules = user.patch("/tables/@me", like=like)["rules"]
    assert (rules["min_bet"], rules["max_bet"]) == ("1.00", "20.00")
