"""Between the engine and the database."""
