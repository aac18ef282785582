"""The browser table. Its scripts are in `tables/static/web/`."""
