import argparse

from blackjack_api.cli.arguments import whole_number
from blackjack_api.server.launch import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=whole_number(0, 65535), default=8000, help="default: 8000; 0 takes a free one")
    parser.add_argument("--workers", type=whole_number(1, 256), default=1, help="processes; above 1 needs Postgres")
    parser.add_argument("--no-clock", dest="clock", action="store_false", help="leave deadlines to `blackjack clock`")
    parser.add_argument("--demo", action="store_true", help="seat a few bots at the table classic")


def run(options: argparse.Namespace) -> None:
    serve(host=options.host, port=options.port, workers=options.workers, clock=options.clock, demo=options.demo)
