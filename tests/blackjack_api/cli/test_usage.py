import sys

import pytest

from blackjack_api.cli import main

INVITE = "0123456789abcdef" * 2
LINK = f"http://127.0.0.1:1/#/tables/club?invite={INVITE}"


@pytest.mark.parametrize("arguments", [[LINK], ["play", "--lnik", "x", LINK], ["bots", "--invite", INVITE]])
def test_a_usage_error_does_not_repeat_an_invite(arguments, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["blackjack", *arguments])
    with pytest.raises(SystemExit):
        main()
    message = capsys.readouterr().err
    assert ("..." in message.partition("error:")[2], INVITE[:8] in message) == (True, False), message
