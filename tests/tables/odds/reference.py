"""House edges in percent from Eric Farmer's analyser, for a fresh shoe and the best play of the cards held."""

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.engine.variants.exposure import ExposureRules
from tables.engine.variants.freebet import FreeBetRules
from tables.engine.variants.spanish21 import Spanish21Rules

EDGES = {
    "6 decks": (BlackjackRules(decks=6), 0.4029),
    "6 decks, hits soft 17": (BlackjackRules(decks=6, dealer_hits_soft_17=True), 0.6154),
    "6 decks, late surrender": (BlackjackRules(decks=6, surrender="late"), 0.3303),
    "6 decks, no double after split": (BlackjackRules(decks=6, double_after_split=False), 0.5446),
    "6 decks, resplit aces": (BlackjackRules(decks=6, resplit_aces=True), 0.3340),
    "6 decks, two hands at most": (BlackjackRules(decks=6, max_hands=2), 0.4569),
    "6 decks, double 9-11": (BlackjackRules(decks=6, double_on="9-11"), 0.4990),
    "6 decks, double 10-11": (BlackjackRules(decks=6, double_on="10-11"), 0.5949),
    "6 decks, hits soft 17, 6:5": (BlackjackRules(decks=6, dealer_hits_soft_17=True, blackjack_pays="6:5"), 1.9751),
    "8 decks": (BlackjackRules(decks=8), 0.4306),
    "2 decks, hits soft 17": (BlackjackRules(decks=2, dealer_hits_soft_17=True), 0.3804),
    "1 deck": (BlackjackRules(decks=1), -0.1819),
}

# As widely quoted from Wizard of Odds. Their small print differs, so each has a margin.
VARIANT_EDGES = {
    "Spanish 21": (Spanish21Rules(), 0.37, 0.04),
    "Spanish 21, hits soft 17": (Spanish21Rules(dealer_hits_soft_17=True), 0.78, 0.04),
    "Free Bet": (FreeBetRules(), 1.04, 0.06),
    "Double Exposure": (ExposureRules(), 0.66, 0.10),
}
