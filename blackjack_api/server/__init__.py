"""The server process: its start, and the ASGI application in front of Django."""
