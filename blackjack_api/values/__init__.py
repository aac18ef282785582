"""Plain Python that anything may import: no Django, and no I/O."""
