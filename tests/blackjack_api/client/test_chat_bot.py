import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from tests.support.docs import code_blocks
from tests.support.servers import ROOT

EXAMPLE = ROOT / "examples" / "chat_bot.py"
ASKS = "!hit or !stand?"


@pytest.fixture
def chat(server, app_key, tmp_path):
    @contextmanager
    def start(turn_seconds):
        """Yields a function that types a line, if it is given one, and returns the bot's next line."""
        command = [sys.executable, EXAMPLE, server.url, str(turn_seconds)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"APP_KEY": app_key}, **pipes) as bot:

            def talk(line=None):
                if line:
                    print(line, file=bot.stdin, flush=True)
                answer = bot.stdout.readline()
                assert answer, "the bot has ended"
                return answer.rstrip("\n")

            (guard := threading.Timer(60, bot.kill)).start()  # only keeps a failing test from hanging
            try:
                yield talk
                assert (bot.communicate()[0], bot.returncode) == ("", 0)
            finally:
                guard.cancel()

    return start


def open_hand(talk, name):
    """The cards are random, and a natural ends a hand at once."""
    return next(line for _ in range(20) if (line := talk(f"{name}: !blackjack 10")).endswith(ASKS))


def test_the_bot_plays_rewards_and_tells_of_timeouts_across_restarts(chat, tmp_path):
    day = datetime.now(UTC).date()
    with chat(600) as talk:
        assert talk("ana: !daily") == "@ana Here are 100 chips. Chips: 1100.00."
        assert talk("ana: hello\n!hit\nana: !hit") == "@ana You have no hand. Start one with !blackjack 100."
        assert talk("ana: !blackjack 5000") == "@ana You do not have that many chips. Try !daily."
        assert "\x1b" not in talk("\x1b[2J{0}: !blackjack \x1b[2J")
        assert talk("ana: !help").startswith("@ana Try")
        assert talk("é" * 30 + ": !daily").endswith("too long for me.")
        open_hand(talk, "ana")
        assert re.match(r"@ana \w\w \w\w \w\w \(\d+\) against", talk("ana: !HIT"))
        hand = open_hand(talk, "bo")
        assert talk("bo: !blackjack 20") == hand

    (tmp_path / "chat_bot.cursor").write_text("999999")  # not this app's
    with chat(1) as talk:
        assert "You have had today's reward." in talk("ana: !daily") or datetime.now(UTC).date() != day
        stood = talk("bo: !stand")
        assert stood.startswith(hand.partition("??")[0])
        assert re.search(r"(You win 10.00|You lose 10.00|It is a push)\. Chips: \d+\.\d\d\.$", stood)
        open_hand(talk, "Zoë/1")
        assert talk() == "@Zoë/1 Your time is up, so you stand."
        assert re.fullmatch(r"@Zoë/1 (You win 10.00|You lose 10.00|It is a push)\.", talk())

    with chat(600) as talk:  # and it says no more than this, so it does not tell of the timeout again
        assert "no hand" in talk("Zoë/1: !stand")


def test_the_manual_shows_the_examples_own_code():
    blocks = code_blocks("docs/apps.md", "python")
    assert len(blocks) >= 3
    assert [block for block in blocks if block not in EXAMPLE.read_text()] == []
