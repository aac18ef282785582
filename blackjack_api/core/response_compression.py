"""Compressing stored responses, which would otherwise be most of what a move adds to the database.

Most are table views, and too short to compress well alone. They are compressed against a sample of one.
"""

import zlib
from base64 import b64decode, b64encode

_MARK = "~"  # starts a compressed body; no JSON or URL begins with it

# Stored responses cannot be read without these very bytes. Another sample would need another mark.
_SAMPLE = (
    b'"insurance","double","split","surrender","blackjack","push","bust","betting","actions":["bet"],"turn":null,'
    b'{"id":"","name":"","variant":"blackjack","status":"open","practice":false,"hot_seat":false,"version":1,"round":1,'
    b'"phase":"playing","deadline":"20Z","server_time":"20Z","rules":{"decks":6,"penetration":0.75,"seats":7,'
    b'"min_bet":"1.00","max_bet":"500.00","turn_seconds":10,"bet_seconds":10,"pause_seconds":0,"idle_rounds":3,'
    b'"idle_seconds":300,"dealer_hits_soft_17":false,"hole_card":true,"face_down":false,"blackjack_pays":"3:2",'
    b'"insurance":false,"surrender":"none","charlie":null,"double_on":"any","double_after_split":true,"max_hands":4,'
    b'"split_by":"value","resplit_aces":false,"hit_split_aces":false,"advice":true,"early_surrender":"none",'
    b'"for_less":false,"burn":0,"boxes":1,"side_bets":{},"max_side_bet":"25.00"},"pending_rules":null,'
    b'"dealer":{"cards":["9D",null],"total":9,"soft":false,"player":null,"stake":null,"display_name":null},'
    b'"seats":[{"seat":1,"player":"","bot":false,"stake":"1000.00","bet":"0.00","last_action":"stand",'
    b'"hands":[{"cards":["AC","5S"],"total":16,"soft":true,"bet":"10.00","status":"playing","outcome":null,"net":null,'
    b'"box":0,"free":"0.00","bonus":null}],"insurance":null,"insurance_net":null,"leaving":false,"display_name":"",'
    b'"boxes":1,"side_bets":[]}],"turn":{"id":1,"seat":1,"hand":0},"queue":[],"you":{"seat":1,"queue_position":null,'
    b'"actions":["hit","stand"],"max_bet":"0.00","last_result":{"round":1,"net":"-10.00","hands":[{"cards":["KS","7H"],'
    b'"total":17,"soft":false,"bet":"10.00","status":"stood","outcome":"lose","net":"-10.00","box":0,"free":"0.00",'
    b'"bonus":null}],"dealer_cards":["TD","KH"],"insurance_net":null,"side_bets":[]},"owner":false,"bankroll":null},'
    b'"shoe":{"number":1,"cards_left":300,"commitment":"","next_commitment":""},"queue_display_names":[],'
    b'"private":false,"solo":false,"deleted":false,"like":null}'
)


def pack(body: bytes) -> str:
    packer = zlib.compressobj(3, wbits=13, memLevel=4, zdict=_SAMPLE)  # zlib's defaults are too slow for a move
    return _MARK + b64encode(packer.compress(body) + packer.flush()).decode()


def unpack(stored: str) -> bytes:
    """Decompress a stored body. Short ones, and those that version 0.1.0 stored, are not compressed."""
    if not stored.startswith(_MARK):
        return stored.encode()
    return zlib.decompressobj(zdict=_SAMPLE).decompress(b64decode(stored.removeprefix(_MARK)))
