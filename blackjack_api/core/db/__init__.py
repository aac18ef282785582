"""Database access that no one feature owns: transactions, plain SQL, connections and group commit."""
