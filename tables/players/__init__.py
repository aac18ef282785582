"""Handles what concerns a player across all tables: their account, display name, limits, export and deletion."""
