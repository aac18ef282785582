"""The admin's first page and its search box, which look across all other features."""
