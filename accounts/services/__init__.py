"""The ways in which players and their bankrolls change."""
