from tests.blackjack_api.terminal.test_piped import assert_in_order


def test_a_newcomer_may_give_any_display_name(server, piped):
    output = piped("\nThe Dealer\nJosé María\nq", server.url, "--table", "relaxed")
    assert_in_order(output, "could be taken for the house's dealer", "Your username is jose_maria.", "José María")
