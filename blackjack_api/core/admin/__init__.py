"""The base classes of the admin. Its templates and static files are in the app `core`."""
