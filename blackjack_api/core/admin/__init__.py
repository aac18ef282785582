"""The frame of the admin. Its templates and static files are with the app `core`."""
