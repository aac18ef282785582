"""Tournaments: opening and entering them, their stages, their pools, and their standings."""
