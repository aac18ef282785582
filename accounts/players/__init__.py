"""Players: registration, passwords, tokens, sessions and their own limits."""
