"""Measurements. Each starts its own Postgres and servers on loopback; docs/performance.md has the figures."""
