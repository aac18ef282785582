import pytest


@pytest.fixture(autouse=True)
def audited(sound_books):
    """Every test of a tournament ends with an audit."""
