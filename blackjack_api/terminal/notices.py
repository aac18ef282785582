"""Shows the operator's notice. A thread of its own asks for it, so that the keyboard never waits."""

import threading
import time
from contextlib import suppress

from blackjack_api.client import ApiError, Client, Unreachable
from blackjack_api.terminal.names import isolated
from blackjack_api.terminal.screen import Screen

_POLL_SECONDS = 10


class Notices:
    def __init__(self, screen: Screen, url: str) -> None:
        self._screen, self._url = screen, url
        self._latest = self._shown = ""
        self._is_watching = False

    def watch(self) -> None:
        """Show the present notice, and start to look for later ones."""
        if self._is_watching:
            return
        self._is_watching = True
        client = Client(self._url, patience=0)
        self._read(client)
        self.show_if_new()
        threading.Thread(target=self._keep_reading, args=[client], daemon=True).start()

    def _read(self, client: Client) -> None:
        with suppress(ApiError, Unreachable):  # the table's own requests report any trouble
            notice = client.service().notice
            self._latest = notice.text if notice else ""

    def _keep_reading(self, client: Client) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            self._read(client)

    def show_if_new(self) -> None:
        if (text := self._latest) != self._shown:
            self._shown = text
            if text:
                self._screen.say(f"Notice: {isolated(text)}", "bold yellow")
