"""The project: settings, the server, the command and the Python client."""
