"""Builds the API's views of tables, events and rounds."""
