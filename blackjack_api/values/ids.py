"""What a table's id looks like. The ledger names tables by it, and knows nothing else of them."""

LONGEST_ID = 64
TABLE_ID = f"[-A-Za-z0-9_]{{1,{LONGEST_ID}}}"
