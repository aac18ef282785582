"""Precomputes the rules and strategies as arrays, since the compiled loop cannot call Python.

An array's comment reads `[axis, axis] -> what a cell holds`. A card is its index in `DECK`.
"""
