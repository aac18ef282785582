"""Kills the example IRC bot and the service at random steps, and checks that their books agree to the coin.

It needs ngircd. With DATABASE_URL the service runs on that Postgres, and else on SQLite.
"""

import argparse
import json
import os
import random
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.kills.bot import STEPS
from blackjack_api.client import App
from tests.support.irc import CHAT_BOT, Chatter, irc_server
from tests.support.servers import ROOT, Site, eventually

CHANNELS = ("#one", "#two")
# The poor ones often cannot pay. 600 is above the limit, so the service refuses it after the debit.
COINS = {f"user{number}": 40 if number % 8 == 7 else 20_000 for number in range(16)}
BETS = ("5", "10", "25", "33", "100", "600", "max", "half", "all")
LIVES_BETWEEN_OUTAGES = 6
LONGEST_LIFE = 6  # in seconds; a bot whose step has not come by then is killed wherever it is


class Player(Chatter):
    """Answers the bot, and speaks again after a silence, since a dead bot hears nothing."""

    def __init__(self, port, nick):
        super().__init__(port, nick, ",".join(CHANNELS))
        self._due, self._is_stuck = 0, False

    def play(self):
        told = [line for line in self.read() if f" :{self.nick}: " in line]
        self.heard.clear()
        for line in told:
            place = line.split()[2] if line.split()[2] in CHANNELS else "dealer"
            if moves := re.findall(r"!(hit|stand|double|split)", line):
                self.send(f"PRIVMSG {place} :!{'split' if 'split' in moves else random.choice(moves)}")
            elif place == "dealer" and "Net" not in line:  # perhaps a hand is open, and its prompt was lost
                self._is_stuck = True
        if time.monotonic() > self._due:
            if self._is_stuck:
                self.send("PRIVMSG dealer :!stand")
            self._due, self._is_stuck = time.monotonic() + random.uniform(1, 1.6), False
            self.send(f"PRIVMSG {random.choice([*CHANNELS, 'dealer', 'dealer', 'dealer'])} :!bj {random.choice(BETS)}")


def steps_for_ever():
    """Every step in turn, in random order. A cancellation comes only after a kill that left a payment in doubt."""
    while True:
        for step in random.sample(STEPS, len(STEPS)):
            if "cancellation" in step:
                yield random.choice(["before the payment", "after the payment"]), random.randint(1, 10)
            yield step, 1 if "cancellation" in step else random.randint(1, 30)


def disagreements(app, coins):
    """Compare each user's coins with what they started with and what the service says that they won."""
    known = {each.external_id for each in app.players()}
    faults = []
    for user, start in COINS.items():
        net = Decimal(app.act_for(user).stats()["net"]) if user in known else 0
        if coins[user] != start + net:
            faults.append(f"{user} has {coins[user]} coins, but started with {start} and won {net}")
    return faults


def run_kills(site, rounds):
    """Return the faults, the kills by victim and step, and the number of stakes in each state."""
    server, kills, steps = site.serve(), Counter(), steps_for_ever()
    key = server.add_app()[0].token
    with ExitStack() as stack:
        port = stack.enter_context(irc_server())
        app = stack.enter_context(App(server.url, key))
        db = stack.enter_context(closing(sqlite3.connect(site.folder / "coins.sqlite3", isolation_level=None)))
        db.execute("CREATE TABLE coins (user TEXT PRIMARY KEY, balance INTEGER CHECK (balance >= 0))")
        db.executemany("INSERT INTO coins VALUES (?, ?)", COINS.items())
        players = [Player(port, nick) for nick in COINS]
        for player in players:
            stack.enter_context(player.socket)

        def start_bot(plan):
            command = [sys.executable, "-m", "benchmarks.kills.bot", CHAT_BOT, server.url, f"127.0.0.1:{port}"]
            environment = os.environ | {"APP_KEY": key, "KILLS": json.dumps(plan), "PYTHONPATH": str(ROOT)}
            bot = subprocess.Popen([*command, *CHANNELS], cwd=site.folder, env=environment, stdout=subprocess.PIPE)
            stack.enter_context(bot)
            stack.callback(bot.kill)
            return bot

        lives = 0
        while site.query("SELECT count(*) FROM tables_round")[0][0] < rounds:
            lives += 1
            plan = [[*next(steps), 0]]
            if lives % LIVES_BETWEEN_OUTAGES == 1:
                step = random.choice([each for each in STEPS if "cancellation" not in each])
                plan.insert(0, [step, random.randint(1, 3), server.popen.pid])
            bot, end = start_bot(plan), time.monotonic() + LONGEST_LIFE * random.uniform(1, 1.2)
            while bot.poll() is None and time.monotonic() < end:
                if server.popen.poll() is not None:
                    server.kill()
                    server = site.serve("--port", str(urlsplit(server.url).port))
                    end = time.monotonic() + LONGEST_LIFE
                for player in players:
                    player.play()
                time.sleep(0.02)
            kills["bot: at any moment"] += bot.poll() is None
            bot.kill()
            kills.update(killed := bot.communicate()[0].decode().splitlines())
            assert bot.returncode == -signal.SIGKILL, f"the bot ended by itself after {killed}"
            if any(each.startswith("service") for each in killed) and server.popen.pid == plan[0][2]:
                server.kill()  # it died together with the bot
                server = site.serve("--port", str(urlsplit(server.url).port))

        def is_quiet():
            time.sleep(0.3)
            unpaid = "state IN ('noted', 'debited') OR state = 'accepted' AND key = bet_key"
            return not db.execute(f"SELECT 1 FROM blackjack_stakes WHERE {unpaid}").fetchall()

        start_bot([])
        eventually(is_quiet, 120)  # open hands time out
        faults = disagreements(app, dict(db.execute("SELECT * FROM coins").fetchall()))
        faults += [f"{each.external_id} has {each.in_play} in play" for each in app.players() if each.in_play != "0.00"]
        if (audit := site.run("audit")).returncode:
            faults.append(audit.stdout + audit.stderr)
        return faults, +kills, dict(db.execute("SELECT state, count(*) FROM blackjack_stakes GROUP BY 1").fetchall())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1000)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        faults, kills, stakes = run_kills(site, rounds)
        print(f"{site.query('SELECT count(*) FROM tables_round')[0][0]} rounds. Stakes: {stakes}")
    for victim in ("bot", "service"):
        steps = {name.partition(": ")[2]: count for name, count in sorted(kills.items()) if name.startswith(victim)}
        print(f"The {victim} was killed {sum(steps.values())} times: {steps}")
    print("\n".join(faults) or "Every user's coins agree with the service's books, and the audit passes.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
