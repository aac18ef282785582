-- The service's role and database. Give this file to psql once, as a superuser.
-- The role has no password, so only the system user blackjack can use it, through the local socket.
-- For a node on another machine, set one with: \password blackjack
\set ON_ERROR_STOP on

CREATE ROLE blackjack LOGIN;
CREATE DATABASE blackjack OWNER blackjack ENCODING 'UTF8' TEMPLATE template0;
REVOKE ALL ON DATABASE blackjack FROM PUBLIC;

-- The service asks for these when it connects, but a connection pooler does not pass that on.
ALTER ROLE blackjack SET lock_timeout = '3s';
ALTER ROLE blackjack SET idle_in_transaction_session_timeout = '5s';
ALTER ROLE blackjack SET jit = off;

-- This shows files' sizes and times, not their content. By them the service notices that Postgres's folder was copied
-- back from a backup, and replaces the seeds that players may have seen.
\connect blackjack
GRANT EXECUTE ON FUNCTION pg_stat_file(text), pg_stat_file(text, boolean) TO blackjack;
