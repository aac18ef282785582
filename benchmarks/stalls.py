"""Latency at half the peak, beside that of a control: a server with no database and no background work."""

import argparse
import asyncio
import multiprocessing
import socket
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import uvloop

from benchmarks.support.load import PRODUCTION, PlainLoad, settled_postgres, table_loads
from benchmarks.throughput import CLIENTS, WORKERS, describe_latency, half_peak_window, moves_per_second
from tests.support.servers import Site

SECONDS = 2  # of each measurement of the peak


def _serve(listener, sums):
    """Every request costs the same arithmetic. There is no database, no disk and no other work."""

    class Arithmetic(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport

        def data_received(self, data):
            if data.endswith(b"}"):  # the end of a request's body
                sum(number * number for number in range(sums.value))
                self.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")

    async def serve():
        server = await asyncio.get_running_loop().create_server(Arithmetic, sock=listener)
        await server.serve_forever()

    uvloop.run(serve())


@contextmanager
def control_loads(sums):
    with ExitStack() as stack:
        urls = []
        for _ in range(WORKERS):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            worker = multiprocessing.Process(target=_serve, args=(listener, sums), daemon=True)
            worker.start()
            stack.callback(worker.terminate)
            urls.append(f"http://127.0.0.1:{listener.getsockname()[1]}")
        yield [PlainLoad(urls[number % WORKERS], "any", "any") for number in range(CLIENTS)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--windows", type=int, default=9, help="that each side takes")
    options = parser.parse_args()
    sums = multiprocessing.RawValue("i", 30_000)
    with (
        control_loads(sums) as control,
        tempfile.TemporaryDirectory() as folder,
        settled_postgres() as postgres,
        Site(Path(folder), postgres.url()) as site,
    ):
        ours = table_loads(site.serve("--workers", str(WORKERS), **PRODUCTION), CLIENTS)
        for _ in range(4):  # this warms the service up, and gives the control about the same peak
            sums.value = round(sums.value * moves_per_second(control, SECONDS) / moves_per_second(ours, 2 * SECONDS))
        turns = [[half_peak_window(loads, SECONDS) for loads in (ours, control)] for _ in range(options.windows)]
    for name, windows in zip(("This service", "The control"), zip(*turns, strict=True), strict=True):
        peaks = [peak for peak, _ in windows]
        print(f"{name}, with peaks of {min(peaks):.0f} to {max(peaks):.0f} a second. {describe_latency(windows)}")


if __name__ == "__main__":
    main()
