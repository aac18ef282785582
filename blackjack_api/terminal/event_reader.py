"""Reads a table's event stream in a thread of its own, so that the keyboard never waits for it."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from blackjack_api.client import Client, Frame, RemoteTable


class EventReader:
    def __init__(self, table: RemoteTable, after: int) -> None:
        self._arrivals: queue.SimpleQueue[tuple[Frame, float] | Exception] = queue.SimpleQueue()
        self.is_stopped = False
        threading.Thread(target=self._read, args=[table, after], daemon=True).start()

    def _read(self, table: RemoteTable, after: int) -> None:
        try:
            with Client(table.client.url, table.client.token, patience=table.client.patience) as client:
                for frame in client.table(table.id).stream(after, views=True):
                    if self.is_stopped:
                        return
                    self._arrivals.put((frame, time.monotonic()))
        except Exception as error:  # `arrivals` raises it in the main thread
            self._arrivals.put(error)

    def arrivals(self, timeout: float) -> Iterator[tuple[Frame, float]]:
        """Yield the frames so far, each with the monotonic time at which it came. Only the first is waited for."""
        with suppress(queue.Empty):
            while True:
                arrival = self._arrivals.get(timeout=timeout)
                if isinstance(arrival, Exception):
                    raise arrival
                yield arrival
                timeout = 0
