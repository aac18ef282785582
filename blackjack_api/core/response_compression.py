"""Compressing stored responses. Most are table views, so they are compressed against a sample of one."""

from blackjack_api.core.compression import Codec

_CODEC = Codec(
    "^",
    b'"insurance","double","split","surrender","blackjack","push","bust","win","waiting","penetration":0.75,"seats":7,'
    b'"turn_seconds":10,"bet_seconds":10,"pause_seconds":0,"idle_rounds":3,"idle_seconds":300,"drop_in":true,'
    b'"owner":false,"bankroll":null,"options":[]},"shoe":{"number":1,"cards_left":312,"private":false,"solo":false,'
    b'"deleted":false,"like":null,"external_id":null,"phase":"betting","deadline":null,"server_time":"20'
    b'"turn":null,"queue":[],"you":{"seat":1,"queue_position":null,"actions":["bet"],"max_bet":"500.00","last_result":'
    b'"stake":"0.00","bet":"0.00","last_action":"stand","hands":[{"cards":["'
    b'{"action":"double","legal":false,"cost":"10.00","free":false,"reason":"double_needs_two_cards"},'
    b'{"id":"own--p1","name":"Playing alone","variant":"blackjack","status":"open","practice":false,"hot_seat":false,'
    b'"version":1,"round":1,"phase":"playing","deadline":"20Z","server_time":"20Z","rules":{"decks":6,'
    b'"penetration":0.0,"seats":1,"min_bet":"1.00","max_bet":"500.00","turn_seconds":3600,"bet_seconds":10,'
    b'"pause_seconds":0,"idle_rounds":null,"idle_seconds":null,"drop_in":false,"dealer_hits_soft_17":false,'
    b'"hole_card":true,"face_down":false,"blackjack_pays":"3:2","insurance":false,"surrender":"none","charlie":null,'
    b'"double_on":"any","double_after_split":true,"max_hands":4,"split_by":"value","resplit_aces":false,'
    b'"hit_split_aces":false,"advice":true,"early_surrender":"none","for_less":false,"burn":0,"boxes":1,"side_bets":{},'
    b'"max_side_bet":"25.00"},"pending_rules":null,"dealer":{"cards":["9D",null],"total":10,"soft":false,"player":null,'
    b'"stake":null,"display_name":null},"seats":[{"seat":1,"player":"","bot":false,"stake":"0.00","bet":"10.00",'
    b'"last_action":"bet","hands":[{"cards":["AC","5S"],"total":16,"soft":false,"bet":"10.00","status":"playing",'
    b'"outcome":null,"net":null,"box":0,"free":"0.00","bonus":null}],"insurance":null,"insurance_net":null,'
    b'"leaving":false,"display_name":"","boxes":1,"side_bets":[]}],"turn":{"id":1,"seat":1,"hand":0},"queue":[],'
    b'"you":{"seat":1,"queue_position":null,"actions":["hit","stand","double"],"max_bet":"0.00","last_result":'
    b'{"round":1,"net":"-10.00","hands":[{"cards":["KS","7H"],"total":17,"soft":false,"bet":"10.00","status":"stood",'
    b'"outcome":"lose","net":"-10.00","box":0,"free":"0.00","bonus":null}],"dealer_cards":["TD","KH"],'
    b'"insurance_net":null,"side_bets":[]},"owner":true,"bankroll":"1000.00","options":[{"action":"insurance",'
    b'"legal":false,"cost":"5.00","free":false,"reason":"insurance_not_offered"},{"action":"hit","legal":true,'
    b'"cost":"0.00","free":false,"reason":null},{"action":"stand","legal":true,"cost":"0.00","free":false,'
    b'"reason":null},{"action":"double","legal":true,"cost":"10.00","free":false,"reason":null},{"action":"split",'
    b'"legal":false,"cost":"10.00","free":false,"reason":"not_a_pair"},{"action":"surrender","legal":false,'
    b'"cost":"0.00","free":false,"reason":"no_surrender"}]},"shoe":{"number":1,"cards_left":308,"commitment":"",'
    b'"next_commitment":""},"queue_display_names":[],"private":false,"solo":true,"deleted":false,"like":"classic",'
    b'"external_id":null,"group":null,"own_currency":false,"whole_amounts":false}',
)
_CODEC_OF_0_2 = Codec(
    "~",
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
    b'"private":false,"solo":false,"deleted":false,"like":null}',
)
_BY_MARK = {codec.mark: codec for codec in (_CODEC, _CODEC_OF_0_2)}


def pack(body: bytes) -> str:
    return _CODEC.pack(body)


def unpack(stored: str) -> bytes:
    """Decompress a stored body. Short ones, and those that version 0.1.0 stored, are not compressed."""
    codec = _BY_MARK.get(stored[:1])
    return codec.unpack(stored) if codec else stored.encode()
