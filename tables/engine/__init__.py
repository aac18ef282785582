"""The game in plain Python: no Django, no I/O, no clock and no randomness of its own."""
