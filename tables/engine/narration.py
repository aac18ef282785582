"""Describes events in English. It reads them in the form that the API sends, so clients can use it too."""

from collections.abc import Mapping
from typing import Any

from tables.engine.side_bets.catalog import SIDE_BETS

_LEAVES = {
    "left": "leaves",
    "idle": "is unseated for idling",
    "removed": "is removed from the table",
    "closed": "leaves as the table closes",
    "cannot_pay": "is passed over, unable to pay the buy-in",
    "cannot_cover": "can no longer cover the bets, and gives up dealing",
    "yielded": "yields to the next dealer",
}
# By event type, unless `describe` has a special case. A sentence may name any field of its event.
_SENTENCES = {
    "queued": "{who} joins the queue.",
    "leaving": "{who} will leave when this round is over.",
    "renamed": "{player} is now called {who}.",
    "top_up": "{who} tops up by {amount}.",
    "bet": "{who} bets {amount}.",
    "bet_returned": "{who} gets the bet of {amount} back.",
    "deal": "Round {round} is dealt.",
    "card": "{who} gets {card}.",
    "insurance": "{who} takes insurance for {amount}.",
    "timeout": "{who} runs out of time.",
}
_MOVES = {"buy": "buys a card"}
_OUTCOMES = {
    "win": "wins",
    "blackjack": "wins with a blackjack",
    "lose": "loses",
    "surrender": "gives up",
    "push": "pushes",
}


def in_words(line: str) -> str:
    return line.replace("_", " ")


def side_bet_title(name: str) -> str:
    return SIDE_BETS[name].title if name in SIDE_BETS else in_words(name)


def _voided(who: str, on: str, event: Mapping[str, Any]) -> str:
    """Describe a voided bet. A caller that saw the whole round adds `earlier_net`, which is None for an open bet."""
    earlier = event.get("earlier_net", "0.00")
    if earlier is None:
        return f"{who} is refunded{on}."
    if earlier == "0.00":
        return f"The bet of {who}{on} is void, so nothing is won or lost."
    if earlier.startswith("-"):
        return f"{who} gets back the {earlier.removeprefix('-')} lost{on}."
    return f"{who} gives back the {earlier} won{on}."


def _payment(who: str, event: Mapping[str, Any], on: str, line: str | None, net: str) -> str:
    if (outcome := event["outcome"]) == "void":
        return _voided(who, on, event)
    amount = "" if net == "0.00" else f": {net.removeprefix('-')}"
    return f"{who} {_OUTCOMES[outcome]}{on}{f' ({in_words(line)})' if line else ''}{amount}."


def _told(event: Mapping[str, Any], field: str) -> str:
    return f" Staff say: {event[field]}" if field in event else ""


def _progress(now: Mapping[str, Any], names: Mapping[int, str]) -> str:
    def listed(seats: list[int]) -> str:
        return ", ".join(names.get(seat) or f"seat {seat}" for seat in seats)

    if now["over"]:
        return f"Play here is over. Going on: {listed(now['advancing'])}." if now["advancing"] else "Play here is over."
    if now["playoff"]:
        return f"Play-off hand {now['playoff_hand']}, with fresh stacks: {listed(now['playoff'])}."
    button = f" The button is with {listed([now['button']])}." if now["format"] == "knockout" else ""
    return f"Hand {now['hand']} of {now['hands']}.{button}"


def describe(event: Mapping[str, Any], names: Mapping[int, str]) -> str | None:
    """Return one sentence, or None for an event that only repeats its neighbours. `names` are by seat number."""
    seat = event.get("seat")
    unnamed = f"Seat {seat}" if seat else "The dealer"
    who = event.get("display_name") or event.get("player") or names.get(seat or 0) or unnamed
    if event.get("hand"):
        who += f" (hand {event['hand'] + 1})"
    match event["type"]:
        case "joined":
            return f"{who} {f'takes seat {seat}' if seat else 'sits down to deal'} with {event['stake']}."
        case "leaving" if event.get("new_season"):
            return f"{who} will leave when this round is over, because a new season is starting."
        case "left" if event.get("new_season"):
            return f"{who} leaves, because a new season is starting."
        case "leaving" if event.get("reason") == "removed":
            return f"{who} {_LEAVES['removed']}, and will leave when this round is over."
        case "left" if seat is None:
            is_told = event["reason"] in ("cannot_pay", "removed")
            return f"{who} {_LEAVES[event['reason']] if is_told else 'is out of the queue'}."
        case "left":
            return f"{who} {_LEAVES[event['reason']]}, with {event['amount']}."
        case "bet" if "opening" in event:
            boxes = f" on each of {event['boxes']} boxes" if event["boxes"] > 1 else ""
            first_box = [each for each in event["side_bets"] if not each["box"]]
            side = [f", {each['bet']} on {side_bet_title(each['name'])}" for each in first_box]
            return f"{who} bets {event['opening']}{''.join(side)}{',' if side and boxes else ''}{boxes}."
        case "card" if event["card"] is None:
            return f"{who} gets a card face down."
        case "reveal":
            return f"{who} shows {' '.join(event['cards'])}: {event['total']}."
        case "insurance" if event["amount"] == "0.00":
            return f"{who} declines insurance."
        case "move" if event["action"] != "insurance":
            unpaid = " for free" if event["action"] in ("double", "split") else ""
            cost = unpaid if event["amount"] == "0.00" else f" for {event['amount']}"
            return f"{who} {_MOVES.get(event['action'], event['action'] + 's')}{cost}."
        case "hand" if event["status"] in ("bust", "blackjack"):
            return f"{who} {'busts' if event['status'] == 'bust' else 'has a blackjack'}."
        case "paid":
            on = " on insurance" if event["hand"] is None else ""
            return _payment(who, event, on, event.get("bonus"), event["net"])
        case "side_bet":
            bet = event["side_bet"]
            who += f" (box {bet['box'] + 1})" if bet["box"] else ""
            return _payment(who, event, f" on {side_bet_title(bet['name'])}", bet["line"], bet["net"])
        case "settled":
            return f"Round {event['round']} is {'void' if event['void'] else 'settled'}.{_told(event, 'void_message')}"
        case "tournament":
            return _progress(event["tournament"], names)
        case "shuffled":
            burnt = f", and {event['burnt']} burnt" if "burnt" in event else ""
            return f"Shoe {event['shoe']} is shuffled{burnt}."
        case "changed" if "maintenance" in event:
            return "Maintenance has begun: no new bets are taken." if event["maintenance"] else "Maintenance is over."
        case "changed":
            waiting = "; new rules wait for the next round" if event["pending_rules"] else ""
            return f"The table is {event['status']}{waiting}.{_told(event, 'pause_message')}"
    return _SENTENCES.get(event["type"], "").format(who=who, **event) or None
