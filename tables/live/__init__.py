"""Streams and long polls: waiting for a table to change, without a thread or a connection each."""
