"""Runs the example bot as it is, and sends SIGKILL to it or to the service when it reaches a chosen step.

KILLS is a JSON list of [step, how many times it must come, the process group to kill or 0 for this one].
"""

import asyncio
import json
import os
import random
import runpy
import signal
import sys

import httpx

STATEMENTS = {
    "INSERT INTO blackjack_stakes": "the note",
    "UPDATE OR IGNORE coins": "the debit",
    "UPDATE coins": "the credit",
    "REPLACE INTO blackjack_cursor": "the cursor",
}
STEPS = [
    *(f"{when} {what}" for what in STATEMENTS.values() for when in ("before", "before committing", "after")),
    *(f"{when} the {what}" for what in ("payment", "free move", "cancellation") for when in ("before", "in", "after")),
]


class Killer:
    def __init__(self, kills):
        self.kills, self.next_steps = kills, []

    def reach(self, step, delay=0):
        if not self.kills or self.kills[0][0] != step:
            return
        self.kills[0][1] -= 1
        if not self.kills[0][1]:
            group = self.kills.pop(0)[2]
            asyncio.get_running_loop().call_later(delay, self.kill, step, group) if delay else self.kill(step, group)

    def kill(self, step, group):
        print(f"{'service' if group else 'bot'}: {step}", flush=True)
        os.killpg(group, signal.SIGKILL) if group else os.kill(os.getpid(), signal.SIGKILL)

    def before_statement(self, sql):
        """The statement after a watched one is its COMMIT."""
        if self.next_steps:
            self.reach(self.next_steps.pop(0))
        if what := next((name for start, name in STATEMENTS.items() if sql.startswith(start)), None):
            self.reach(f"before {what}")
            self.next_steps = [f"before committing {what}", f"after {what}"]

    def around(self, send):
        async def watched(client, request, **options):
            if request.method != "POST":
                return await send(client, request, **options)
            what = "payment" if b'"pay"' in request.content else "free move"
            what = "cancellation" if request.url.path.endswith("cancel-payment") else what
            self.reach(f"before the {what}")
            self.reach(f"in the {what}", delay=random.uniform(0.001, 0.02))
            response = await send(client, request, **options)
            self.reach(f"after the {what}")
            return response

        return watched


if __name__ == "__main__":
    del sys.argv[0]
    example, killer = runpy.run_path(sys.argv[0]), Killer(json.loads(os.environ["KILLS"]))
    example["RULES"].update(bet_seconds=1, turn_seconds=3)
    example["db"].set_trace_callback(killer.before_statement)
    httpx.AsyncClient.send = killer.around(httpx.AsyncClient.send)
    asyncio.run(example["main"]())
