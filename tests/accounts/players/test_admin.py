import pytest
from django.contrib.admin.models import LogEntry

from accounts.models import Policy
from tests.support.forms import form_values, submit
from tests.support.operators import adjust, employ
from tests.support.stored import real_table

POLICY = "/admin/accounts/policy/"
FORM = {"starting_bankroll": "250.5", "refill_below": "0", "refill_to": "20", "open_registration": "on"}
FORM["usual_table"] = "classic"


def test_the_policy_is_typed_as_money_and_logged(operator, visitor):
    assert 'value="1000.00"' in operator.get(POLICY).text
    assert operator.post(POLICY, FORM).status_code == 302
    assert visitor.register().get("/me")["bankroll"] == "250.50"
    assert "starting bankroll from 1000.00 to 250.5" in LogEntry.objects.get().change_message
    assert operator.post(POLICY, FORM | {"refill_to": "30"}).status_code == 302
    assert (Policy.current().refill_to, Policy.current().refill_enabled) == (30_00, False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"refill_to": "1,000"}, "comma"), ({"refill_below": "21"}, "at least"), ({"refill_to": ""}, "is required")],
)
def test_a_bad_policy_names_its_cause(operator, change, cause):
    assert cause in operator.post(POLICY, FORM | change).text
    assert Policy.current().starting_bankroll == 1000_00


def test_the_log_says_who_did_what_to_whom_and_why(operator, player):
    adjust(operator, player, "5", "Prize")
    page = operator.get("/admin/admin/logentry/").text
    assert all(
        part in page
        for part in (
            ">boss</a></td>",
            ">player first<",
            "Credited 5.00: bankroll from 1000.00 to 1005.00. Reason: Prize",
        )
    )
    assert ">first</a>" in operator.get("/admin/").text  # under Recent actions


def test_the_cap_on_winning_from_players_is_set_and_lifted(operator):
    submit(operator, POLICY, most_won_from_players="250.5")
    assert Policy.current().most_won_from_players == 250_50
    assert LogEntry.objects.get().change_message == "Changed most won from players from none to 250.50."
    assert "comma" in submit(operator, POLICY, most_won_from_players="1,000").text
    submit(operator, POLICY, refill_to="200")
    assert form_values(operator.get(POLICY))["most_won_from_players"] == "250.50"
    submit(operator, POLICY, most_won_from_players="")
    assert Policy.current().most_won_from_players is None


def test_a_reader_sees_the_policy_as_money(player):
    assert 'readonly">1000.00' in employ(player, group="Auditor").get(POLICY).text


@pytest.mark.parametrize(
    ("model", "search", "rows"),
    [
        ("accounts/transfer", " First ", 2),
        ("accounts/transfer", "firs", 0),
        ("accounts/account", "mint", 1),
        ("accounts/account", "first", 1),
        ("admin/logentry", "boss", 1),
        ("admin/logentry", "First", 1),
        ("admin/logentry", "goodwill", 1),
        ("admin/logentry", "second", 0),
    ],
)
def test_lists_are_searched_by_whole_names_and_cannot_be_changed(operator, player, model, search, rows):
    adjust(operator, player, "5")
    found = operator.get(f"/admin/{model}/", {"q": search}).context["cl"]
    assert found.result_count == rows
    for row in found.result_list:
        assert operator.get(found.url_for_result(row)).status_code == 200
        assert operator.post(found.url_for_result(row)).status_code == 403


def test_an_old_policy_form_saves_only_what_was_changed_in_it(operator):
    old = form_values(operator.get(POLICY))
    submit(operator, POLICY, open_registration=None, refill_to="200")
    assert submit(operator, POLICY, old, starting_bankroll="5").status_code == 302
    policy = Policy.current()
    assert (policy.open_registration, policy.refill_to, policy.starting_bankroll) == (False, 200_00, 5_00)


def test_the_usual_table_is_checked_only_when_it_is_changed(operator, staff, player):
    table, pontoon = real_table(staff, decks=2), real_table(staff, variant="pontoon")
    for unfit in ("nowhere", pontoon[8:], player.open_table()[8:]):
        assert "is not a listed table that is open" in submit(operator, POLICY, usual_table=unfit).text
    submit(operator, POLICY, usual_table="TEST")
    assert player.get("/tables/@me")["rules"]["decks"] == 2
    assert "It is not open" not in operator.get(POLICY).text
    staff.patch(table, status="closed")
    assert "It is not open" in operator.get(POLICY).text
    assert submit(operator, POLICY, refill_to="200").status_code == 302
