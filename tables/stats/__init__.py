"""History and analysis: statements, grading, odds, leaderboards and reports."""
