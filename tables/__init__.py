"""Everything about tables, in a package for each feature. docs/architecture.md lists them."""
