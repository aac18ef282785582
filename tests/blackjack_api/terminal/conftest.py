import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

import pytest

from blackjack_api.terminal.storage import token_file, write_secret
from tests.support.servers import BLACKJACK, eventually


class Terminal:
    """The game in a pseudo-terminal that is its controlling one, so that Ctrl-C is a signal."""

    def __init__(self, arguments, columns=100, lines=40):
        self.keyboard, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        self.process = subprocess.Popen(
            [BLACKJACK, "play", *arguments],
            stdin=self.device,
            stdout=self.device,
            stderr=self.device,
            env=os.environ
            | {"TERM": "xterm-256color", "PYTHONUTF8": "1", "COLUMNS": str(columns), "LINES": str(lines)},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self._output, self._read_to = b"", 0

    @property
    def text(self):
        while select.select([self.keyboard], [], [], 0)[0]:
            self._output += os.read(self.keyboard, 65536)
        return re.sub(r"\x1b\[[0-9;]*[mK]", "", self._output.decode(errors="ignore"))

    def expect(self, pattern):
        """The next match, after the one before."""
        try:
            found = eventually(lambda: re.compile(pattern).search(self.text, self._read_to), 60)
        except AssertionError:
            pytest.fail(f"{pattern!r} did not follow in:\n{self.text}")
        self._read_to = found.end()
        return found

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def hang_up(self):
        os.close(self.keyboard)
        self.keyboard = None

    def close(self):
        self.process.kill()
        self.process.wait()
        if self.keyboard is not None:
            self.hang_up()
        os.close(self.device)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("BLACKJACK_DATA_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def regular(server):
    """A player whose token the game remembers."""
    player = server.register()
    write_secret(token_file(server.url), player.token)
    return player


@pytest.fixture
def terminal():
    started = []

    def start(*arguments, **size):
        started.append(Terminal(arguments, **size))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def piped():
    def play(answers, *arguments, status=0):
        result = subprocess.run(
            [BLACKJACK, "play", *arguments], input=answers.encode(), capture_output=True, timeout=90
        )
        output = (result.stdout + result.stderr).decode()
        assert result.returncode == status, output
        assert "\x1b" not in output
        assert "Traceback" not in output
        return output

    return play
