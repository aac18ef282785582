"""Lifting Postgres's time-outs for a long transaction: a backup, a restore, the audit or the startup lock."""

# It holds until the transaction ends. `tcp_user_timeout` also cuts off a client that only pauses in its reading, as a
# backup into a slow pipe does. The names are looked up because `transaction_timeout` is new in Postgres 17.
LIFT_TIMEOUTS = """
    SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN
    ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout', 'tcp_user_timeout')
"""
