"""A real IRC server on loopback, and people who chat on it."""

import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from scripts.postgres import free_port
from tests.support.servers import ROOT, eventually, listens

NGIRCD = shutil.which("ngircd") or shutil.which("ngircd", path="/usr/sbin") or "ngircd"
CHAT_BOT = ROOT / "examples" / "chat_bot.py"
SETTINGS = """
[Global]
Name = irc.test
Info = Tests
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = Hello
[Limits]
MaxConnectionsIP = 0
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
"""


@contextmanager
def irc_server():
    """Yields its port."""
    with tempfile.TemporaryDirectory() as folder:
        port, settings = free_port(), Path(folder) / "ngircd.conf"
        settings.write_text(SETTINGS.format(port=port))
        with subprocess.Popen([NGIRCD, "--nodaemon", "--config", settings], stdout=subprocess.DEVNULL) as process:
            try:
                eventually(lambda: listens(port))
                yield port
            finally:
                process.kill()


class Chatter:
    def __init__(self, port, nick, channels):
        self.nick, self.heard, self._rest = nick, [], b""
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.send(f"NICK {nick}", "USER someone 0 * :Someone")
        self.wait_for(" 001 ")
        self.send(f"JOIN {channels}")
        self.wait_for(" 366 ")

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def read(self):
        """Add the lines that have come to `heard`, and return that."""
        with suppress(BlockingIOError):
            *lines, self._rest = (self._rest + self.socket.recv(1 << 20, socket.MSG_DONTWAIT)).split(b"\r\n")
            for line in (each.decode(errors="replace") for each in lines):
                self.send("PONG" + line[4:]) if line.startswith("PING") else self.heard.append(line)
        return self.heard

    def wait_for(self, text):
        """Return the first line with this text, and forget it and all before it."""
        line = eventually(lambda: next((each for each in self.read() if text in each), None))
        del self.heard[: self.heard.index(line) + 1]
        return line
