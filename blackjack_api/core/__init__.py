"""What needs the database, and belongs to no one feature."""
