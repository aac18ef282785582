"""The shared Django code that belongs to no one feature."""
