"""What the clients were told, against what the database holds: one effect for each 200, and none besides."""

import json
from collections import defaultdict
from itertools import zip_longest
from typing import NamedTuple

from blackjack_api.core.history_compression import unpack
from blackjack_api.values.ids import SOLO_PREFIX
from blackjack_api.values.money import cents_of

TYPES = ("queued", "joined", "leaving", "left", "top_up", "bet", "move", "turn", "timeout", "cash_out")
EVENTS = f"""
    SELECT table_id, number, at, data, earlier::text FROM tables_event
    WHERE data->>'type' IN {TYPES} OR earlier IS NOT NULL ORDER BY at, table_id, number
"""
EXCHANGES = """
    SELECT username, kind, amount FROM accounts_transfer AS t JOIN accounts_player AS p
        ON p.id = coalesce(t.player_id, substring(source_id || ' ' || target_id FROM 'chips:\\S+:(\\d+)')::bigint)
    WHERE kind IN ('buy_in', 'top_up', 'cash_out', 'pay_in', 'payout')
        AND coalesce(t.table, '') NOT LIKE 'tournament--%' -- fees and prizes have a check of their own
    ORDER BY t.id
"""
IN_OWN_CURRENCY = {"buy_in": "pay_in", "top_up": "pay_in", "cash_out": "payout"}


class Effect(NamedTuple):
    action: str
    amount: str | None
    event: int


def _events_in(rows):
    for table, number, at, data, earlier in rows:
        for event in [*json.loads(unpack(earlier or "[]")), {"number": number, "data": data}]:
            if event["data"]["type"] in TYPES:
                yield table, event["number"], event["data"] | {"at": at}


def read_snapshot(site):
    """The events and the transfers as of one moment, since the clock goes on unseating players."""
    with site.connect() as connection:
        connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        return list(_events_in(connection.execute(EVENTS))), connection.execute(EXCHANGES).fetchall()


def _without_automatic(events, tournament_tables):
    """A tournament unseats its players unasked, and bets for one who is timed out."""
    last = {}
    for table, number, event in events:
        is_automatic = event["type"] == "left" or (last.get(table), event["type"]) == ("timeout", "bet")
        last[table] = event["type"]
        if not (is_automatic and table in tournament_tables):
            yield table, number, event


def read_log(events, drop_in_tables, tournament_tables):
    """By player, in order: the events that only a request of theirs can cause, and the money they brought or took."""
    effects, bankroll_transfers = defaultdict(list), defaultdict(list)
    sitting, queued, leaving = {}, set(), set()
    for table, number, event in _without_automatic(events, tournament_tables):
        name = event.get("player") or sitting.get((table, event.get("seat")))
        action = amount = None
        from_bankroll = table.startswith(SOLO_PREFIX) or table in drop_in_tables
        match event["type"]:
            case "joined" if from_bankroll or table in tournament_tables:
                sitting[table, event["seat"]] = name
            case "cash_out":
                bankroll_transfers[name].append(("cash_out", cents_of(event["amount"])))
            case "queued":
                action = "join"
                queued.add(name)
            case "joined":
                action = None if name in queued else "join"
                queued.discard(name)
                sitting[table, event["seat"]] = name
                bankroll_transfers[name].append(("buy_in", cents_of(event["stake"])))
            case "leaving":
                action = "leave"
                leaving.add(name)
            case "left":
                action = "leave" if event["reason"] == "left" and name not in leaving and not from_bankroll else None
                queued.discard(name)
                leaving.discard(name)
                if cents := cents_of(event["amount"]):
                    bankroll_transfers[name].append(("cash_out", cents))
            case "top_up":
                action, amount = "top-up", event["amount"]
                bankroll_transfers[name].append(("top_up", cents_of(amount)))
            case "bet":
                action, amount = "bet", event["amount"]
            case "move":
                action, amount = event["action"], event["amount"] if event["action"] == "buy" else None
        if from_bankroll and action and (cents := cents_of(event["amount"])):
            bankroll_transfers[name].append(("buy_in" if action == "bet" else "top_up", cents))
        if action:
            effects[name].append(Effect(action, amount, number))
    return effects, bankroll_transfers


def _is_effect_of(effect, request):
    same = (effect.action, effect.amount) == (request.action, request.amount)
    return same and request.after < effect.event <= request.by


def mismatches(acknowledged, events, transfers, drop_in_tables=(), tournament_tables=()):
    """`acknowledged` has each player's requests in order. Only a player's first mismatch is told: the rest follow."""
    effects, bankroll_transfers = read_log(events, drop_in_tables, tournament_tables)
    posted = defaultdict(list)
    for name, kind, cents in transfers:
        posted[name].append((kind, cents))
    for name, requests in acknowledged.items():
        for request, effect in zip_longest(requests, effects[name]):
            if not (request and effect and _is_effect_of(effect, request)):
                yield f"{name} was told {request}, and the events have {effect}"
                break
        for announced, transfer in zip_longest(bankroll_transfers[name], posted[name]):
            if not (announced and transfer in (announced, (IN_OWN_CURRENCY[announced[0]], announced[1]))):
                yield f"{name} has {announced} in the events, and {transfer} in the ledger"
                break
