"""The rules and strategies, precomputed as arrays for the compiled loop. A card is its index in `DECK`."""
