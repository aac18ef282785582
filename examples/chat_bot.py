"""A chat bot on standard input and output: APP_KEY=bjk_... python examples/chat_bot.py [URL [TURN_SECONDS]]

Type lines such as `ana: !blackjack 100`. For a real chat, replace `say` and `listen`.
"""

import asyncio
import os
import signal
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote, unquote

from blackjack_api.client import (
    ApiError,
    AsyncApp,
    AsyncClient,
    AsyncRemoteTable,
    RoundSettled,
    TableView,
    TurnTimedOut,
    Unreachable,
)

URL = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000"
TURN_SECONDS = int(sys.argv[2]) if sys.argv[2:] else 60
CURSOR = Path("chat_bot.cursor")
HELP = "Try !blackjack 100, !hit, !stand or !daily."
NO_HAND = "You have no hand. Start one with !blackjack 100."
FRIENDLY = {
    "not_seated": NO_HAND,
    "not_your_turn": NO_HAND,
    "stale_turn": NO_HAND,
    "insufficient_funds": "You do not have that many chips. Try !daily.",
}


async def table_of(player: AsyncClient) -> AsyncRemoteTable:
    for table in await player.tables(mine=True):
        if table.private and table.owned and table.status != "closed":
            return player.table(table.id)
    return await player.open_private_table("Chat")


async def deal(table: AsyncRemoteTable, amount: str) -> TableView:
    view = await table.change(rules={"seats": 1, "turn_seconds": TURN_SECONDS, "pause_seconds": 0})
    if view.turn:
        return view  # the hand that is open comes first
    if view.seats:
        await table.leave()  # takes the last hand's chips back to the bankroll
    view = await table.bet(amount, await table.join(buy_in=amount))
    return await table.move("insurance", view, take=False) if view.phase == "insurance" else view


async def answer(app: AsyncApp, user: str, words: list[str]) -> str:
    player = app.act_for(user)
    match words:
        case ["!blackjack", amount]:
            view = await deal(await table_of(player), amount)
        case ["!hit" | "!stand" as command]:
            view = await (await table_of(player)).move(command[1:])
        case ["!daily"]:
            reward = await app.adjust(user, 100, "Daily reward", key=f"daily {datetime.now(UTC).date()} {user}")
            news = "You have had today's reward." if reward.replayed else "Here are 100 chips."
            return f"{news} {await chips(app, user)}"
        case _:
            return HELP
    return describe(view) if view.turn else f"{describe(view)} {await chips(app, user)}"


async def announce_timeouts(app: AsyncApp) -> None:
    late: set[str] = set()
    async for event in app.follow(int(CURSOR.read_text() or 0) if CURSOR.exists() else None):
        CURSOR.write_text(str(event.id))
        match event.data:
            case TurnTimedOut(external_id=str(user), table=table):
                late.add(table)
                say(user, "Your time is up, so you stand.")
            case RoundSettled(table=table, results=[result]) if table in late and result.external_id:
                late.remove(table)
                say(result.external_id, outcome(result.net))


async def keep_announcing(app: AsyncApp) -> None:
    try:
        await announce_timeouts(app)
    except ApiError as error:
        if "after" not in error.errors:
            raise
        CURSOR.unlink()  # it is older than the events that are kept, or another app's
        await announce_timeouts(app)


async def chips(app: AsyncApp, user: str) -> str:
    player = await app.get_player(user)
    return f"Chips: {Decimal(player.bankroll) + Decimal(player.in_play)}."


def outcome(net: str) -> str:
    amount = Decimal(net)
    return f"You win {amount}." if amount > 0 else f"You lose {-amount}." if amount < 0 else "It is a push."


def describe(view: TableView) -> str:
    def shown(cards: list[str | None], total: int | None) -> str:
        return f"{' '.join(card or '??' for card in cards)} ({total})"

    hand = view.seats[0].hands[0]
    cards = f"{shown(hand.cards, hand.total)} against {shown(view.dealer.cards, view.dealer.total)}."
    return f"{cards} {'!hit or !stand?' if hand.net is None else outcome(hand.net)}"


async def reply(app: AsyncApp, user: str, words: list[str]) -> str:
    if len(user) > 128:
        return "Your name is too long for me."
    try:
        return await answer(app, user, words)
    except ApiError as error:
        by_field = " ".join(message for messages in error.errors.values() for message in messages)
        return FRIENDLY.get(error.code) or by_field or str(error)
    except Unreachable:
        return "The casino does not answer. Try again later."


def say(user: str, text: str) -> None:
    # Names and errors repeat what people typed, which must not reach a terminal as control codes.
    print("".join(each for each in f"@{unquote(user)} {text}" if each.isprintable()), flush=True)


async def listen(app: AsyncApp) -> None:
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        name, _, text = line.decode(errors="replace").partition(":")
        # An external id is ASCII. A real chat has an id for each user, which is better than a name.
        if (user := quote(name.strip())) and text.strip().startswith("!"):
            say(user, await reply(app, user, text.lower().split()))


async def main(key: str) -> None:
    async with AsyncApp(URL, key, patience=10) as app:
        try:
            await app.events(limit=1)
        except (ApiError, Unreachable) as error:
            sys.exit(f"The bot cannot start. {error}")
        async with asyncio.TaskGroup() as tasks:
            announcer = tasks.create_task(keep_announcing(app))
            await listen(app)
            announcer.cancel()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl-C would wait for the next line
    asyncio.run(main(os.environ.get("APP_KEY", "").strip() or sys.exit("Set APP_KEY to the app's key.")))
