"""What concerns a player at all tables at once: their standing, name, export and deletion."""
