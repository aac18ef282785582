"""The ways in which a table changes. The API, the admin and the clock all come through here."""
