"""Reads the engine's state from the database, and writes its changes back."""
