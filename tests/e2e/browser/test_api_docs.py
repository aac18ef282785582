"""/docs, used as a newcomer would: with what it fills in."""

import json

import pytest

from tests.support.browser import open_page


def execute(page, operation):
    block = page.locator(f"[id^=operations-][id$=-{operation}]")
    if not block.get_by_role("button", name="Execute").count():
        block.locator(".opblock-summary-control").click()
        block.get_by_role("button", name="Try it out").click()
    with page.expect_response(lambda response: "/api/v1/" in response.url) as answer:
        block.get_by_role("button", name="Execute").click()
    return answer.value.status, json.loads(answer.value.text())


@pytest.mark.slow
def test_a_round_is_played_with_the_filled_in_bodies_as_the_tokens_player(browser, site):
    server = site.serve()
    page, someone_else = open_page(browser, server), server.register()
    page.request.post("/api/v1/sessions", headers={"Authorization": f"Bearer {someone_else.token}"})
    page.goto("/docs")
    assert execute(page, "join")[0] == 401

    status, player = execute(page, "register")
    assert status == 201
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").first.fill(player["token"])
    page.get_by_role("button", name="Apply credentials").first.click()
    page.locator(".auth-container").get_by_role("button", name="Close").first.click()

    assert execute(page, "bet")[1]["solo"]

    assert execute(page, "join")[1]["seats"][0]["player"] == player["username"]
    while not (view := execute(page, "bet")[1])["turn"]:  # a natural ends a round at the deal
        pass
    assert (view["id"], view["seats"][0]["bet"]) == ("relaxed", "10.00")
    assert execute(page, "stand")[1]["you"]["last_result"]["round"] == view["round"]
    assert someone_else.get("/me")["tables"] == []

    page.goto("/docs")
    assert execute(page, "register")[0] == 201
