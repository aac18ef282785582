"""Whom the clock took for idle, against who really was."""


def injustices(events, idled, house_deals):
    """Each as (when, what). `idled` has, by player, the (table, turn) that they let run out on purpose.

    Clients never stop asking and always bet. But where a player deals, they may rightly lose a seat for want of a
    dealer, so seats are judged only at the tables in `house_deals`.
    """
    sitting, turns = {}, {}
    for table, number, event in events:
        where = f"(event {number} of {table})"
        match event:
            case {"type": "joined", "seat": seat, "player": name}:
                sitting[table, seat] = name
            case {"type": "turn", "turn": {"id": turn}}:
                turns[table] = turn, event["at"]
            case {"type": "timeout", "seat": seat}:
                name, (turn, since) = sitting[table, seat], turns[table]
                if (table, turn) not in idled[name]:
                    age = f"{(event['at'] - since) / 1000:.1f} s after it was last announced"
                    yield event["at"], f"{name} kept trying, and was timed out on turn {turn}, {age} {where}"
            case {"type": "left", "reason": "idle", "seat": None, "player": name}:
                yield event["at"], f"{name} kept asking, and was dropped from the queue {where}"
            case {"type": "left", "reason": "idle", "player": name} if table in house_deals:
                yield event["at"], f"{name} kept trying to bet, and was unseated {where}"
