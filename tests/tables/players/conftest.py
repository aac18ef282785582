from tests.tables.stats.conftest import set_clock

__all__ = ["set_clock"]
