import pytest

from accounts.ledger.services import bankrolls
from accounts.models import AppEvent, Player, Transfer
from blackjack_api.core.idempotency import NO_RESPONSE
from blackjack_api.core.models import IdempotencyRecord
from tables.audit import run_audit
from tests.blackjack_api.core.test_schema import validate
from tests.support.admin_pages import words
from tests.support.callers import expect_problem

GIFT = {"from": "ann-id", "to": "bob-id", "amount": "25.50", "reason": "A gift"}
ANNS = "/app/players/ann-id/adjustments"


def give(app, **changes):
    return app.send("POST", "/app/transfers", GIFT | changes, {"Idempotency-Key": "gift"})


def held(app):
    return {each["external_id"]: each["bankroll"] for each in app.all_of("/app/players")}


def test_a_transfer_is_made_once_and_shows_in_both_ledgers(app, sound_books):
    first, again = give(app), give(app)
    assert (first.status_code, again.status_code, again["Idempotent-Replayed"]) == (201, 201, "true")
    assert first.json() == again.json() == GIFT | {"from_bankroll": "974.50", "to_bankroll": "1025.50"}
    expect_problem(give(app, amount=1), "idempotency_mismatch")
    assert IdempotencyRecord.objects.filter(permanent=True).update(**NO_RESPONSE) == 1
    assert give(app).json() == first.json()
    page = app.acting_for("ann-id").get("/me/ledger")
    validate(app.get("/schema"), "LedgerLine", page["results"][0])
    assert [page["results"][0][name] for name in ("kind", "amount", "reason")] == ["transfer", "-25.50", "A gift"]
    assert b",transfer,25.50,1025.50,,A gift" in b"".join(app.acting_for("bob-id").send("GET", "/me/ledger.csv"))


@pytest.mark.parametrize(
    ("changes", "code", "reason"),
    [
        ({"amount": 1001}, "insufficient_funds", "debit_exceeds_bankroll"),
        ({"amount": "1.50"}, "invalid", "amount_not_whole"),
        ({"amount": -1}, "invalid", "amount_not_positive"),
        ({"to": " ann-id"}, "invalid", "transfer_to_self"),
        ({"to": ["bob"]}, "invalid", "not_a_string"),
        ({"from": "é"}, "invalid", "invalid_value"),
    ],
)
def test_a_refused_transfer_moves_nothing_and_makes_nobody(app, changes, code, reason):
    app.patch("/app", whole_amounts=True)
    assert expect_problem(give(app, **changes), code)["reason"] == reason
    assert not any(model.objects.exists() for model in (Player, Transfer, AppEvent))


@pytest.mark.parametrize(("gone", "kept"), [("ann-id", {"bob-id": "1025.50"}), ("bob-id", {"ann-id": "974.50"})])
def test_deleting_either_user_leaves_no_name_and_a_repeat_makes_nobody(app, gone, kept, sound_books):
    app.ok("PUT", f"/app/players/{gone}", {"display_name": "Zoe Z"})
    give(app)
    app.ok("DELETE", f"/app/players/{gone}")
    stored = str([*IdempotencyRecord.objects.values(), *AppEvent.objects.values(), app.get("/app/events")])
    assert not any(each in stored for each in (gone, "Zoe Z", "A gift"))
    assert not Transfer.objects.filter(player__external_id=None).exclude(reason="").exists()
    assert (give(app)["Idempotent-Replayed"], held(app)) == ("true", kept)


def test_the_audit_sees_half_a_transfer(app):
    give(app)
    bankrolls.mint(player=Player.objects.first(), kind="transfer", amount=5, reference="transfer/x/to")
    (fault,) = run_audit()
    assert fault.startswith("transfers between users: transfer/x pays 0.00 into mint:app:")


def test_an_adjustment_can_set_the_bankroll(app, sound_books):
    changes = [app.post(ANNS, to=to, reason="Sync")["amount"] for to in (1200, 1200, 0)]
    assert (changes, held(app)) == (["200.00", "0.00", "-1200.00"], {"ann-id": "0.00"})
    assert Transfer.objects.filter(kind="adjustment").count() == 2
    for body, reason in (
        ({"to": 1, "amount": 1}, "amount_or_to"),
        ({}, "field_required"),
        ({"to": -1}, "amount_not_positive"),
    ):
        assert app.refused("invalid", ANNS, body | {"reason": "Sync"})["reason"] == reason


def test_whole_amounts_hold_for_the_app_and_for_staff(app, staff):
    app.patch("/app", whole_amounts=True)
    by_staff = f"/players/{app.acting_for('ann-id').get('/me')['username']}/adjustments"
    for caller, path, field in ((app, ANNS, "amount"), (app, ANNS, "to"), (staff, by_staff, "amount")):
        problem = caller.refused("invalid", path, {field: "0.50", "reason": "Prize"})
        assert (problem["reason"], *problem["errors"]) == ("amount_not_whole", field)


def test_an_own_currency_has_no_bankrolls_to_change(app, staff, operator, sound_books):
    app.patch("/app", currency="own", starting_bankroll=5, refill_enabled=True)
    user = Player.objects.get(username=app.acting_for("ann-id").get("/me")["username"])
    for caller, path, body in (
        (app, ANNS, {"amount": 1}),
        (app, ANNS, {"to": 0}),
        (app, "/app/transfers", GIFT),
        (staff, f"/players/{user.username}/adjustments", {"amount": 1}),
    ):
        assert caller.refused("forbidden", path, body | {"reason": "Prize"})["reason"] == "app_keeps_balances"
    app.acting_for("ann-id").refused("forbidden", "/me/refill")
    page = operator.post(f"/admin/accounts/player/{user.pk}/adjust/", {"amount": 1, "reason": "Prize"})
    assert "has its own currency" in words(page)
    assert (held(app), AppEvent.objects.count()) == ({"ann-id": "0.00"}, 0)
