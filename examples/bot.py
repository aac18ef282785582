"""Plays five rounds at a practice table by the server's advice: python examples/bot.py URL [TABLE]"""

import secrets
import sys

from blackjack_api.client import ApiError, Client

ROUNDS = 5

with Client(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000") as client:
    client.register(f"bot-{secrets.token_hex(4)}", bot=True)
    table = client.table(sys.argv[2]) if sys.argv[2:] else client.open_table("Example", practice=True)
    view = table.join()
    for _ in range(ROUNDS):
        before = view.you.last_result
        while view.you.last_result == before:
            try:
                if view.you.seat is None and view.you.queue_position is None:
                    sys.exit("The seat is lost.")
                elif not view.you.actions:
                    view = table.view(wait=30)
                elif "bet" in view.you.actions:
                    view = table.bet(view.rules["min_bet"], view)
                elif "insurance" in view.you.actions:
                    view = table.move("insurance", view, take=False)
                else:
                    action = table.read("advice")["action"]
                    for_less = action == "double" and view.you.max_bet != "0.00"  # the stake may not cover a full one
                    view = table.move(action, view, amount=view.you.max_bet if for_less else None)
            except ApiError as error:
                if error.code not in ("stale_turn", "not_your_turn"):  # these two: the table moved on
                    raise
                view = table.view()
        print(f"round {view.you.last_result.round}: net {view.you.last_result.net}")
    table.leave()
