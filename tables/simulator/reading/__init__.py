"""Parses a plan from what people type and save. Each parser raises ValueError with the place and the cause."""
