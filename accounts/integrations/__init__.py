"""Apps: programs that bring users of their own, with their keys, event feeds and webhooks."""
