"""A table's stream, read in a thread of its own so that the keyboard never waits for it."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from blackjack_api.client import Client, Frame, RemoteTable


class EventReader:
    def __init__(self, table: RemoteTable, after: int) -> None:
        self._arrivals: queue.SimpleQueue[tuple[Frame, float] | Exception] = queue.SimpleQueue()
        self.is_wanted = True
        threading.Thread(target=self._read, args=[table, after], daemon=True).start()

    def _read(self, table: RemoteTable, after: int) -> None:
        try:
            with Client(table.client.url, table.client.token, patience=table.client.patience) as client:
                for frame in table.through(client).stream(after, views=True):
                    if not self.is_wanted:
                        return
                    self._arrivals.put((frame, time.monotonic()))
        except Exception as error:  # raised again where the game can deal with it
            self._arrivals.put(error)

    def arrivals(self, patience: float) -> Iterator[tuple[Frame, float]]:
        """The frames so far, each with the monotonic time at which it came."""
        with suppress(queue.Empty):
            while True:
                arrival = self._arrivals.get(timeout=patience)
                if isinstance(arrival, Exception):
                    raise arrival
                yield arrival
                patience = 0
