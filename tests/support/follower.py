"""Keeps a view up to date from events alone, as docs/events.md describes them."""

import copy
import pickle
from decimal import Decimal

NO_OFFER = {"actions": [], "max_bet": "0.00"}


def comparable(view):
    """Without what only a view has."""
    you = view["you"] and {name: value for name, value in view["you"].items() if name != "options"}
    return {name: value for name, value in view.items() if name != "server_time"} | {"you": you}


def _pick(event, *names):
    return {name: event[name] for name in names}


class Follower:
    def __init__(self, snapshot, username=None):
        self.view, self.username = copy.deepcopy(comparable(snapshot)), username

    def apply(self, event):
        view, event = self.view, pickle.loads(pickle.dumps(event))  # deepcopy is far slower
        assert event["id"] == view["version"] + 1
        view["version"] = event["id"]
        getattr(self, f"on_{event['type']}")(event)
        if you := view["you"]:
            queue = view["queue"]
            you["queue_position"] = queue.index(self.username) + 1 if self.username in queue else None
            if "offer" in event:
                you.update(event["offer"] or NO_OFFER)

    def seat(self, event):
        if event["seat"] == 0:
            return self.view["dealer"]
        return next(seat for seat in self.view["seats"] if seat["seat"] == event["seat"])

    def hand(self, event):
        return self.seat(event) if event["seat"] == 0 else self.seat(event)["hands"][event["hand"]]

    def update_seat(self, event, **values):
        seat = self.seat(event)
        seat.update({name: value for name, value in values.items() if name in seat})  # a dealer shows fewer

    def dequeue(self, event):
        if event["player"] in (queue := self.view["queue"]):
            place = queue.index(event["player"])
            del queue[place], self.view["queue_display_names"][place]

    def on_joined(self, event):
        view = self.view
        self.dequeue(event)
        if event["seat"]:
            blank = {"bet": "0.00", "last_action": None, "hands": [], "insurance": None, "insurance_net": None}
            view["seats"].append(
                _pick(event, "seat", "player", "display_name", "stake", "bot")
                | blank
                | {"leaving": False, "boxes": 1, "side_bets": []}
            )
            view["seats"].sort(key=lambda seat: seat["seat"])
        else:
            view["dealer"].update(_pick(event, "player", "display_name", "stake"))
        if event["player"] == self.username:
            view["you"]["seat"] = event["seat"]

    def on_queued(self, event):
        self.view["queue"].append(event["player"])
        self.view["queue_display_names"].append(event["display_name"])

    def on_renamed(self, event):
        if event["seat"] is None:
            self.view["queue_display_names"][self.view["queue"].index(event["player"])] = event["display_name"]
        else:
            self.update_seat(event, display_name=event["display_name"])

    def on_leaving(self, event):
        self.update_seat(event, leaving=True)

    def on_left(self, event):
        if event["seat"] is None:
            self.dequeue(event)
        elif event["seat"] == 0:
            self.view["dealer"].update(player=None, display_name=None, stake=None)
        else:
            self.view["seats"].remove(self.seat(event))
        if event["player"] == self.username:
            self.view["you"].update(seat=None, last_result=None)

    def on_top_up(self, event):
        self.update_seat(event, stake=event["stake"])

    on_cash_out = on_top_up

    def on_bet(self, event):
        self.update_seat(event, stake=event["stake"], bet=event["amount"], last_action="bet")
        self.update_seat(event, boxes=event.get("boxes", 1), side_bets=event.get("side_bets", []))

    def on_bet_returned(self, event):
        self.update_seat(event, stake=event["stake"], bet="0.00", side_bets=[])

    def on_deal(self, event):
        self.view["round"] = event["round"]
        self.view["dealer"].update(cards=[], total=0, soft=False)
        for seat in self.view["seats"]:
            seat.update(hands=[], insurance=None, insurance_net=None)
            if seat["seat"] not in event["seats"]:
                seat["side_bets"] = []
                continue
            opening = (Decimal(seat["bet"]) - sum(Decimal(each["bet"]) for each in seat["side_bets"])) / seat["boxes"]
            blank = {"bet": f"{opening:.2f}", "status": "waiting", "outcome": None, "net": None, "free": "0.00"}
            seat["hands"] = [blank | {"cards": [], "box": box, "bonus": None} for box in range(seat["boxes"])]

    def on_card(self, event):
        self.hand(event)["cards"].append(event["card"])
        self.hand(event).update(_pick(event, "total", "soft"))
        self.view["shoe"]["cards_left"] = event["cards_left"]

    def on_reveal(self, event):
        self.hand(event).update(_pick(event, "cards", "total", "soft"))

    def on_turn(self, event):
        self.view.update(_pick(event, "phase", "turn", "deadline"))
        if event["turn"] and event["turn"]["seat"] and event["turn"]["hand"] is not None:
            self.hand(event["turn"])["status"] = "playing"

    def on_move(self, event):
        self.update_seat(event, stake=event["stake"], bet=event["bet"], last_action=event["action"])

    def on_timeout(self, event):
        self.update_seat(event, last_action="timeout")

    def on_insurance(self, event):
        self.update_seat(event, insurance=event["amount"])

    def on_split(self, event):
        self.seat(event)["hands"][event["hand"] : event["hand"] + 1] = event["hands"]

    def on_hand(self, event):
        self.hand(event).update(_pick(event, "status", "bet"), free=event.get("free", "0.00"))

    def on_paid(self, event):
        self.update_seat(event, **_pick(event, "stake", "bet"))
        self.view["dealer"]["stake"] = event["dealer_stake"]
        if event["hand"] is None:
            self.update_seat(event, insurance_net=event["net"])
        else:
            self.hand(event).update(_pick(event, "outcome", "net"), bonus=event.get("bonus"))

    def on_side_bet(self, event):
        self.update_seat(event, **_pick(event, "stake", "bet"))
        self.seat(event)["side_bets"][event["index"]] = event["side_bet"]

    def on_settled(self, event):
        assert not event["void"] or all(Decimal(result["net"]) == 0 for result in event["results"])
        for result in event["results"]:
            if result["player"] == self.username:
                self.view["you"]["last_result"] = {
                    "round": event["round"],
                    "net": result["net"],
                    "hands": copy.deepcopy(self.seat(result).get("hands", [])),
                    "dealer_cards": list(self.view["dealer"]["cards"]),
                    "insurance_net": self.seat(result).get("insurance_net"),
                    "side_bets": copy.deepcopy(self.seat(result).get("side_bets", [])),
                }

    def on_tournament(self, event):
        self.view["tournament"] = event["tournament"]
        for each in event["stakes"]:
            self.update_seat(each, stake=each["stake"])

    def on_shuffled(self, event):
        assert event["commitment"] == self.view["shoe"]["commitment"]

    def on_new_shoe(self, event):
        self.view["shoe"] = event["shoe"]

    def on_changed(self, event):
        self.view.update(_pick(event, "name", "status", "rules", "pending_rules"))
        self.view.update({name: event[name] for name in ("variant", "like", "deleted") if name in event})
