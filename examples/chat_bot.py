"""An IRC bot that deals blackjack for its own coins, at a table in each channel and alone in private messages.

Usage: APP_KEY=bjk_... python chat_bot.py http://127.0.0.1:8000 127.0.0.1:6667 '#casino' '#lounge'
It trusts nicknames, so use a network that protects them."""

import asyncio
import os
import re
import sqlite3
import sys
import time
from contextlib import suppress

from blackjack_api import client as bj

RULES = {"drop_in": True, "bet_seconds": 10, "turn_seconds": 30}
MOVES = ("hit", "stand", "double", "split")
db = sqlite3.connect("coins.sqlite3", isolation_level=None)
db.execute("CREATE TABLE IF NOT EXISTS coins (user TEXT PRIMARY KEY, balance INTEGER CHECK (balance >= 0))")
last_bet: dict[str, float] = {}


# The wallet commits these two together with its own records in `db`, so they have no use for the key.
def debit(user: str, amount: int, key: str) -> bool:
    return db.execute("UPDATE OR IGNORE coins SET balance = balance - ? WHERE user = ?", (amount, user)).rowcount == 1


def credit(user: str, amount: int, key: str) -> None:
    db.execute("UPDATE coins SET balance = balance + ? WHERE user = ?", (amount, user))


async def answer(user: str, table: str, words: list[str]) -> str | None:
    db.execute("INSERT OR IGNORE INTO coins VALUES (?, 1000)", (user,))
    (coins,) = db.execute("SELECT balance FROM coins WHERE user = ?", (user,)).fetchone()
    match words:
        case ["bj", amount] if time.monotonic() > last_bet.get(user, 0) + 1:  # a message sent twice is one bet
            if amount == "max":
                amount = str(min(coins, float((await app.act_for(user).table(table).view()).rules["max_bet"])))
            view = await wallet.bet(user, {"all": coins, "half": coins // 2}.get(amount, amount), table)
            last_bet[user] = time.monotonic()
            return "You are in. The deal comes soon." if view.phase == "betting" and view.deadline else None
        case [move] if move in MOVES:
            await wallet.move(user, move, table)
        case ["coins" | "bj"]:
            return f"You have {coins} coins. Bet with !bj 100, all, half or max."
    return None


def say(irc: asyncio.StreamWriter, channel: str | None, user: str, text: str) -> None:
    line = re.sub(r"[\x00-\x1f]", " ", f"PRIVMSG {channel or user} :{user}: {text}")  # a line break starts a command
    irc.write(line.encode()[:450] + b"\r\n")


async def announce(irc: asyncio.StreamWriter) -> None:
    async for event in wallet.follow():
        match event.data:
            case bj.TurnStarted(external_id=str(user), phase="insurance") as turn if not turn.tournament:
                with suppress(bj.ApiError, bj.Unreachable):  # if this fails, the time-out declines it
                    await wallet.move(user, "insurance", turn.table, turn, take=False)
            case bj.TurnStarted(external_id=str(user), hand=int(number)) as turn if not turn.tournament:
                hand, moves = turn.hands[number], " ".join(f"!{move}" for move in turn.actions if move in MOVES)
                text = f"{' '.join(map(str, hand.cards))} ({hand.total}) against {turn.dealer_cards[0]}. {moves}"
                say(irc, turn.table_external_id, user, text)
            case bj.RoundSettled(dealer_cards=dealer, table_external_id=channel) as settled if not settled.tournament:
                for result in (each for each in settled.results if each.external_id):
                    hands = ", ".join(f"{' '.join(map(str, hand.cards))} ({hand.outcome})" for hand in result.hands)
                    say(irc, channel, str(result.external_id), f"{hands} against {' '.join(dealer)}. Net {result.net}.")
            case bj.TournamentStarted(tournament=cup, entrants=entrants):
                say(irc, ",".join(sys.argv[3:]), f"Tournament {cup}", f"It has started. Players: {entrants}.")
            case bj.TournamentFinished(tournament=cup, results=results):
                winners = " and ".join(each.external_id or each.player for each in results if each.rank == 1)
                say(irc, ",".join(sys.argv[3:]), f"Tournament {cup}", f"It is won by {winners}.")


async def main() -> None:
    await app.change_settings(currency="own", whole_amounts=True, turn_seconds=RULES["turn_seconds"])
    tables = {name.lower(): (await app.put_table(name.lower(), name, rules=RULES)).id for name in sys.argv[3:]}
    lines, irc = await asyncio.open_connection(*sys.argv[2].rsplit(":", 1))
    irc.write(b"NICK dealer\r\nUSER dealer 0 * :Blackjack\r\n")
    async with asyncio.TaskGroup() as tasks:
        while line := await lines.readline():
            if line.startswith(b"PING"):
                irc.write(b"PONG" + line[4:])
            elif re.match(rb":\S+ 001 ", line):  # the server's welcome
                irc.write(f"JOIN {','.join(tables)}\r\n".encode())
                tasks.create_task(announce(irc))
            elif message := re.match(r":([^! ]+)!\S+ privmsg (\S+) :?!(.*)", line.decode(errors="replace").lower()):
                user, channel = message[1], message[2] if message[2] in tables else ""
                try:
                    if reply := await answer(user, tables.get(channel, "@me"), message[3].split()):
                        say(irc, channel, user, reply)
                except (bj.ApiError, bj.NotEnoughCoins, bj.Unreachable, ValueError) as refusal:
                    say(irc, channel, user, str(refusal))
        raise ConnectionError("The IRC server hung up. Is the nickname taken?")


app = bj.AsyncApp(sys.argv[1], os.environ["APP_KEY"], patience=15)
wallet = bj.AsyncWallet(app, db, debit, credit)
if __name__ == "__main__":
    asyncio.run(main())
