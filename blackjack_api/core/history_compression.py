"""Compressing events and rules, which would otherwise be most of what a hand adds to the database.

A packed value is a string in a JSON column. The same column may hold plain values, as earlier releases stored them.
"""

from typing import Any

import msgspec

from blackjack_api.core.compression import Codec

# Events come in two orders of keys: as the engine makes them, and as Postgres returns them.
_CODEC = Codec(
    "^",
    b'{"decks":6,"penetration":0.75,"seats":7,"min_bet":"1.00","max_bet":"500.00","turn_seconds":10,"bet_seconds":10,'
    b'"pause_seconds":0,"idle_rounds":3,"idle_seconds":300,"penetration":0.0,"seats":1,"turn_seconds":3600,'
    b'"bet_seconds":10,"pause_seconds":0,"idle_rounds":null,"idle_seconds":null,"drop_in":false,'
    b'"dealer_hits_soft_17":false,"hole_card":true,"face_down":false,"blackjack_pays":"3:2","insurance":false,'
    b'"surrender":"none","charlie":null,"double_on":"any","double_after_split":true,"max_hands":4,"split_by":"value",'
    b'"resplit_aces":false,"hit_split_aces":false,"advice":true,"early_surrender":"none","for_less":false,"burn":0,'
    b'"boxes":1,"side_bets":{},"max_side_bet":"25.00"}"push","blackjack","double","split","display_name":"'
    b'{"seat":1,"type":"bet","stake":"0.00","amount":"10.00"}},{"type":"deal","round":1,"seats":[1,2,3]}},'
    b'{"card":"7H","hand":0,"seat":1,"shoe":2,"soft":false,"type":"card","total":17,"position":1,"cards_left":3'
    b'{"bet":"10.00","hand":0,"seat":1,"type":"move","stake":"0.00","action":"stand","amount":"0.00"}},'
    b'{"bet":"10.00","hand":0,"seat":1,"type":"hand","status":"stood"}},'
    b',"data":{"turn":{"id":3,"hand":0,"seat":1},"type":"turn","phase":"playing","deadline":"20'
    b',"data":{"type":"cash_out","seat":1,"amount":"20.00","stake":"0.00"}},{"number":'
    b',"data":{"type":"new_shoe","shoe":{"number":2,"cards_left":312,"commitment":"","next_commitment":""}}}]'
    b',"data":{"type":"turn","phase":"betting","turn":null,"deadline":null}},{"number":'
    b'[{"number":1,"at":1,"data":{"type":"top_up","seat":1,"amount":"10.00","stake":"10.00"}},{"number":'
    b',"data":{"type":"bet","seat":1,"amount":"10.00","stake":"0.00"}},{"number":'
    b',"data":{"type":"deal","round":1,"seats":[1]}},{"number":'
    b',"data":{"type":"shuffled","shoe":1,"decks":6,"commitment":"","client_seed":""}},{"number":'
    b',"soft":false,"shoe":1,"position":0,"cards_left":311}},{"number":,"position":1,"cards_left":310}},{"number":'
    b',"position":2,"cards_left":309}},{"number":,"position":4,"cards_left":307}},{"number":'
    b',"data":{"type":"card","seat":0,"hand":0,"card":null,"total":10,"soft":false,"shoe":1,"position":3,'
    b'"cards_left":308},"secrets":{"0":{"card":"KD","total":20,"soft":false}}},{"number":'
    b',"data":{"type":"turn","phase":"playing","turn":{"id":1,"seat":1,"hand":0},"deadline":"20Z"}},{"number":'
    b',"data":{"type":"move","seat":1,"hand":0,"action":"hit","amount":"0.00","stake":"0.00","bet":"10.00"},'
    b'"secrets":{"0":{"backing":100000}}},{"number":,"status":"bust","bet":"1,"outcome":"win","net":"10.00","stake":"2'
    b',"data":{"type":"move","seat":1,"hand":0,"action":"stand","amount":"0.00","stake":"0.00","bet":"1'
    b',"data":{"type":"hand","seat":1,"hand":0,"status":"stood","bet":"10.00"}},{"number":'
    b',"data":{"type":"reveal","seat":0,"hand":0,"cards":["9H","TS"],"total":19,"soft":false}},{"number":'
    b',"data":{"type":"paid","seat":1,"hand":0,"outcome":"lose","net":"-10.00","stake":"0.00","bet":"0.00",'
    b'"dealer_stake":null}},{"number":'
    b',"data":{"type":"settled","round":1,"void":false,"results":[{"seat":1,"player":"","net":"-10.00"}]}}]'
    b',"data":{"type":"card","seat":1,"hand":0,"card":"QC","total":12,"soft":false,"shoe":1,"position":5,'
    b'"cards_left":306}},{"number":',
)
# How a message from staff shows in JSON. The deletion of a player searches the database for these.
MESSAGE_MARK = '_message"'


def pack(value: Any) -> Any:
    """Return a value as it is to be stored. One with a message from staff stays as it is, so that SQL can find it."""
    text = msgspec.json.encode(value)
    return value if MESSAGE_MARK.encode() in text else _CODEC.pack(text)


def unpack(stored: str) -> str:
    """Return the JSON that a column's text stands for, whether or not it is packed."""
    return _CODEC.unpack(stored.strip('"')).decode() if stored.startswith('"') else stored
