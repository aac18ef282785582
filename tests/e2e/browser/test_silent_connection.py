"""A connection that dies without being closed."""

import pytest

from tests.support.callers import sit_and_bet
from tests.support.relay import relay_to

# Answers each claim as three tabs would that already have a stream.
OTHER_TABS = """() => {
    window.otherTabs = new BroadcastChannel("streams");
    otherTabs.onmessage = ({ data }) => [1, 2, 3].forEach(() => otherTabs.postMessage({ isAheadOf: data.asks }));
}"""


@pytest.mark.parametrize("route", ["stream", "events"])
def test_silence_is_noticed_within_five_seconds_and_the_page_catches_up(server, visit, route):
    other, player = server.register(), server.register()
    table = other.open_table("TS 5S 9C TH 6H 9D")
    sit_and_bet(table, other, player)
    with relay_to(server) as relay:
        guest = visit(relay).become(player, "/practice")
        guest.expected_errors = ["net::ERR_"]
        page = guest.page
        page.clock.install(time=0)
        page.clock.pause_at(60)  # held, so that the seconds are exact on a busy machine too
        if route == "events":
            page.evaluate(OTHER_TABS)
        with page.expect_response(lambda response: f"{table}/{route}?" in response.url):
            page.evaluate(f"location.hash = '{table}'")
        guest.reads("Waiting for")
        with relay.silence():
            other.post(f"{table}/stand")
            for milliseconds in (500, 4400):  # a poll starts after the first
                page.clock.run_for(milliseconds)
            guest.reads("The connection is lost.")
        page.clock.resume()
        guest.reads("Your turn: 11.")
