import pytest

FORM = "application/x-www-form-urlencoded"
MULTIPART = b'--b\r\nContent-Disposition: form-data; name="buy_in"\r\n\r\n12.5\r\n--b--\r\n'


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b'{"buy_in": 12.5}', "application/json"),
        (b'{"buy_in": "12.50"}', FORM),
        (b'{"buy_in": 12.5, "seat": null}', "text/plain"),
        (b'\xef\xbb\xbf{"buy_in": 12.5}\r\n', "application/json"),
        ('{"buy_in": 12.5}'.encode("utf-16"), "application/json"),
        (b'{" Buy_In": " 12.5 "}', "application/json"),
        (b"buy_in=12.5\n", FORM),
        (b"buy_in = 12.5", "application/json"),
        (MULTIPART, "multipart/form-data; boundary=b"),
    ],
)
def test_every_spelling_of_a_body_means_the_same(player, body, content_type):
    response = player.send("POST", f"{player.open_table()}/join", body, {"Content-Type": content_type})
    assert response.json()["seats"][0]["stake"] == "12.50"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"buyin": 5}', "buyin: Unknown field. Did you mean buy_in?"),
        (b'{"buy_in": 5,}', "line 1"),
        (b"{'buy_in': 5}", "double quotes"),
        (b"[5]", "object"),
        (b"5", "object"),
        (b'{"buy_in": 5, "BUY_IN": 6}', "more than once"),
        (b"buy_in=5&buy_in=6", "more than once"),
        (b"buy_in=5&buy_in.x=6", "whole"),
        (b'{"buy_in": NaN}', "digits"),
        (b'{"buy_in": 1e99999999999999999999}', "out of range"),
        (b'{"seat": "1_0"}', "whole number"),
        (b'{"seat": true}', "whole number"),
        (b'{"seat": 1.5}', "whole number"),
        pytest.param(b'{"seat": ' + b"9" * 5000 + b"}", "whole number", id="a huge number"),
        (b'{"client_seed": "a\\u0000"}', "U+0000"),
        (b'{"client_seed": "\\ud800"}', "U+D800"),
        (b'{"\\ud800": 1}', "Unknown field"),
        (b'{"client_seed": "a|b"}', "|"),
        (b"client_seed=%ff", "UTF-8"),
        (b"\xff\x00", "UTF-8"),
        (b"%7b%22buy_in%22%3a5%7d", "percent-escaped"),
        pytest.param(b"[" * 2000, "8 levels", id="deep nesting"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(player, body, cause):
    assert cause in player.refused("invalid", f"{player.open_table()}/join", body)["detail"]


def test_brackets_in_a_string_are_no_nesting(player):
    assert player.post("/tables", name='"[[[[[[[[[[[[', practice=True)["name"] == '"[[[[[[[[[[[['


def test_a_form_can_give_rules_and_lists(player):
    form = b"name=T&practice=Yes&rules.decks=2&rules[blackjack_pays]=6:5&players=a&players=b&script=as,10h"
    view = player.ok("POST", "/tables", form)
    assert (view["rules"]["decks"], view["rules"]["blackjack_pays"]) == (2, "6:5")
    assert [seat["player"] for seat in view["seats"]] == ["a", "b"]


def test_a_field_in_the_query_of_a_post_does_not_pass_in_silence(player):
    assert "buy_in" in player.refused("invalid", f"{player.open_table()}/join?buy_in=5")["errors"]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        pytest.param("POST", "/tables", b"name=T&practice=1&script=[" + b'{"a":' * 11_000, id="JSON nested in a form"),
        ("POST", "/tables", b'{"name": "T", "practice": true, "rules": {"decks": "\\ud800"}}'),
        ("GET", "/me/ledger?table.x=1", None),
        ("GET", "/me/hands?since.x=1", None),
        ("GET", "/me/hands?format.x=1&cursor.x=1", None),
    ],
)
def test_a_value_of_the_wrong_shape_is_no_500(player, method, path, body):
    player.refused("invalid", path, body, method, {"Idempotency-Key": "k"})


def test_a_multipart_form_works_on_any_method(player):
    form = MULTIPART.replace(b"buy_in", b"name")
    response = player.send("PATCH", player.open_table(), form, {"Content-Type": "multipart/form-data; boundary=b"})
    assert response.json()["name"] == "12.5"


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        *[('{"name": "Café €"}'.encode(name), name) for name in ("windows-1252", "ISO-8859-15", "UTF-16LE", "gb18030")],
        ('{"name": "Café €"}'.encode("utf-32"), "utf-32"),
        ('{"name": "Café €"}'.encode("utf-8-sig"), "ISO-8859-1"),
        *[('{"name": "Café €"}'.encode(), name) for name in ('"UTF-8"', "us-ascii", "utf8mb4", "base64", "punycode")],
        (b"name=Caf%E9+%80", "windows-1252"),
    ],
)
def test_a_body_is_read_in_the_charset_that_it_declares(server, body, charset):
    player = server.register()
    response = player.send("PATCH", player.open_table(), body, {"Content-Type": f"text/plain; charset={charset}"})
    assert response.json()["name"] == "Café €"


def test_a_body_of_null_is_no_body(player):
    assert player.ok("POST", f"{player.open_table()}/join", b"null")["you"]["seat"] == 1


def test_a_rule_of_null_is_left_out_unless_null_is_a_value_of_it(player):
    table = player.open_table(decks=2, charlie=5, surrender=None, buy_limit=None)
    rules = player.patch(table, rules={"decks": None, "min_bet": None, "charlie": None})["rules"]
    assert (rules["decks"], rules["min_bet"], rules["surrender"], rules["charlie"]) == (2, "1.00", "none", None)
    for rules, cause in (
        ({"turn_seconds": "none"}, "Only a hot-seat table"),
        ({"charly": None}, "Did you mean charlie"),
    ):
        assert cause in player.refused("invalid", table, {"rules": rules}, "PATCH")["detail"]
    hot_seat = player.open_table(players=["North"], turn_seconds=5)
    assert player.patch(hot_seat, rules={"turn_seconds": None})["rules"]["turn_seconds"] is None


@pytest.mark.parametrize("variant", ["blackjack", "pontoon"])
def test_a_client_that_writes_every_unset_field_as_null_opens_a_table(player, variant):
    types = player.get("/schema")["components"]["schemas"]
    body, rules = (dict.fromkeys(types[name]["properties"]) for name in ("NewTable", "RuleChanges"))
    body |= {"name": "T", "practice": True, "variant": variant, "rules": rules | {"seats": 3}}
    made = player.ok("POST", "/tables", body)["rules"]
    assert (made["seats"], made["turn_seconds"]) == (3, 10)
