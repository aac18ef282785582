"""The rules of the game in plain Python: no Django, no I/O, no clock and no randomness of its own.

A table is a `state.State`. A function of `commands` or `management` changes it in place through a `variant.GameStep`,
which collects the events and payments for the caller to store. `flow.advance` then plays on until the table must wait.
Money is in cents, and instants are in milliseconds. A player's bankroll is their account; a stake is the part of it
that they have brought to a seat; a bet is the part of the stake that is at risk.
"""
