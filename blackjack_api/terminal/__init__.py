"""The game in a terminal. It reaches a table through the public API alone."""
