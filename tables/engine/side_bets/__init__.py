"""Side bets: extra wagers on the cards dealt, which win or lose apart from the hand. Insurance is one of them."""
