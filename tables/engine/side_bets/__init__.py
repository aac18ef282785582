"""Wagers beside a hand. Each module says when its bet is offered and what it wins; all else treats it as any wager."""
