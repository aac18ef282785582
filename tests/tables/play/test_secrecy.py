import json
import re

from django.contrib import admin
from django.urls import reverse

from tables.models import Shoe
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, stack_cards


def admin_pages(operator):
    yield operator.get("/admin/")
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield operator.get(reverse(f"{name}_changelist"))
        for key in model.objects.values_list("pk", flat=True):
            yield operator.get(reverse(f"{name}_change", args=[admin.utils.quote(key)]))


def test_nothing_shows_the_hole_card_an_undealt_card_or_a_seed(staff, player, visitor, operator):
    table = real_table(staff, "2S 9C 3S")  # the hole card comes from the shoe, so one is shuffled
    sit_and_bet(table, player)
    player.post(f"{table}/stand")
    stack_cards(table, "2S 9C 3S 7H 4S 5D")
    answers = [player.send("POST", f"{table}/bet", {"amount": 1}), player.send("POST", f"{table}/hit")]
    first_round = Shoe.objects.get(number=1).cards[: 2 * (312 - answers[0].json()["shoe"]["cards_left"])]
    answers += [player.send("POST", f"{table}/{action}") for action in ("split", "double", "join", "bet")]
    for caller in (staff, player, visitor):
        answers += [caller.send("GET", path) for path in (table, f"{table}/events", "/tables", "/me")]
    pages = list(admin_pages(operator))
    assert {page.status_code for page in pages} == {200}
    text = " ".join(response.content.decode() for response in answers + pages)
    assert set(re.findall(r"(?<![\w%-])[A2-9TJQK][SHDC](?![\w-])", text)) == {"2S", "9C", "3S", "4S"} | set(
        re.findall("..", first_round)
    )
    for shoe in Shoe.objects.all():
        assert shoe.server_seed not in text
    assert Shoe.objects.get(number=1).cards[-20:] not in text


def test_the_admin_cannot_be_asked_about_the_state(staff, player, operator):
    sit_and_bet(real_table(staff, "2S 9C 3S 7H"), player)

    def probe(card):
        response = operator.get("/admin/tables/table/", {"state__dealer__cards__1": json.dumps(card).strip('"')})
        return response.status_code, b"/table/test/" in response.content

    assert probe("7H") == probe("8H") == (400, False)
