import pytest

from accounts.models import App
from tables.lobby.services.opening import open_table
from tests.support.admin_pages import last_logged
from tests.support.forms import form_values, submit

pytestmark = pytest.mark.usefixtures("sound_books")


def refusal(app, **changes):
    before = app.get("/app")
    problem = app.refused("invalid", "/app", changes, "PATCH")
    assert app.get("/app") == before
    return problem["reason"], *problem["errors"]


def page():
    return f"/admin/accounts/app/{App.objects.get().pk}/change/"


def test_settings_take_effect_and_null_returns_to_the_policy(app, rival):
    new = app.get("/app")
    assert new == dict.fromkeys(new) | {
        "name": "Bot",
        "currency": "chips",
        "whole_amounts": False,
        "users_may": [],
        "origins": [],
    }
    own = app.post("/tables", name="Own")["id"]
    changes = {"starting_bankroll": "0.00", "usual_table": own, "turn_seconds": 45, "refill_enabled": False}
    assert app.patch("/app", **changes) == app.get("/app") == new | changes
    view = app.acting_for("ann").get("/tables/@me")
    assert (view["like"], view["rules"]["turn_seconds"], view["you"]["bankroll"]) == (own, 45, "0.00")
    assert rival.get("/app") == new | {"name": "Rival"}
    assert app.patch("/app", **dict.fromkeys(changes)) == new
    assert app.acting_for("bob").get("/me")["bankroll"] == "1000.00"


def test_the_currency_reaches_the_tables_and_is_fixed_by_the_first_player(app):
    table = app.open_table(practice=False, min_bet="0.50", max_bet="99.50")
    app.patch("/app", currency="own", whole_amounts=True)
    view = app.get(table)
    assert (view["own_currency"], view["whole_amounts"]) == (True, True)
    assert (view["rules"]["min_bet"], view["rules"]["max_bet"]) == ("1.00", "99.00")
    app.ok("PUT", "/app/players/ann")
    app.ok("DELETE", "/app/players/ann")
    assert refusal(app, currency="chips", whole_amounts=False) == ("app_has_players", "currency", "whole_amounts")
    assert app.patch("/app", currency="own", whole_amounts=True, name="Same")["name"] == "Same"


def test_settings_that_do_not_fit_together_are_refused(app, rival):
    open_table(name="Pontoon", variant="pontoon")
    app.patch("/app", starting_bankroll="12.50", refill_below=5)
    assert refusal(app, whole_amounts=True) == ("amount_not_whole", "starting_bankroll")
    app.patch("/app", whole_amounts=True, starting_bankroll=12)
    assert refusal(app, refill_to="7.50") == ("amount_not_whole", "refill_to")
    assert refusal(app, refill_to=4) == ("refill_takes_away", "refill_to")
    assert refusal(app, name="RIVAL") == ("app_name_taken", "name")
    for table in ("pontoon", "nowhere", rival.post("/tables", name="Theirs")["id"]):
        assert refusal(app, usual_table=table) == ("usual_table_not_open", "usual_table")
    for name, value in {"users_may": ["cheat"], "webhook_url": "x", "most_players": 1, "turn_seconds": 0}.items():
        assert refusal(app, **{name: value})[1] == name


def test_origins_are_stored_as_a_browser_sends_them(app):
    typed = ["HTTPS://Example.com:443/", "https://example.com", " http://localhost:5173", "http://[0:0::1]:80"]
    assert app.patch("/app", origins=typed)["origins"] == [
        "https://example.com",
        "http://localhost:5173",
        "http://[::1]",
    ]
    wrong = "* null example.com https://*.example.com https://a.example/b https://a@b.example http://a:0 http://a:65536"
    for origin in (*wrong.split(), "ftp://a.example", "https://é.example", "http://[:::]", "", 7):
        assert refusal(app, origins=[origin])[1] == "origins"
    assert refusal(app, origins=[f"https://{number}.example" for number in range(21)])[1] == "origins"
    assert app.ok("PATCH", "/app", b"origins=")["origins"] == []


def test_the_admin_changes_the_same_settings(operator, app):
    table, old = app.open_table(practice=False), form_values(operator.get(page()))
    typed = {"users_may": ["rename", "refill"], "origins": "https://A.example/\r\n\r\nhttp://b.example:81\r\n"}
    submit(operator, page(), currency="own", **typed)
    assert last_logged()[2].startswith("Changed currency from chips to own; users may from none to ")
    assert app.get(table)["own_currency"] is True
    assert "\nhttps://a.example\nhttp://b.example:81</textarea>" in operator.get(page()).text
    submit(operator, page(), old, turn_seconds=30)
    stored = app.get("/app")
    assert (stored["currency"], stored["turn_seconds"], stored["users_may"]) == ("own", 30, ["refill", "rename"])
    assert stored["origins"] == ["https://a.example", "http://b.example:81"]
    app.ok("PUT", "/app/players/ann")
    errors = submit(operator, page(), currency="chips", origins="*").context["adminform"].form.errors
    assert sorted(errors) == ["currency", "origins"]


def test_the_admin_can_take_away_every_right_and_origin(operator, app):
    app.patch("/app", users_may=["refill"], origins=["https://a.example"])
    submit(operator, page(), users_may=None, origins="")
    assert (App.objects.get().users_may, App.objects.get().origins) == ([], [])
