"""Workers share their metrics through files in a temporary folder, which the system may clean at any time."""

import os
from pathlib import Path

from prometheus_client import values

_KINDS = ("counter", "histogram", "gauge_livesum")


class SharedCounts:
    """Make it before any metric: it chooses how their values are kept."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self._renewals = 0
        self.folder.mkdir(mode=0o700, exist_ok=True)
        values.ValueClass = values.MultiProcessValue(self._name)  # type: ignore[no-untyped-call]

    def _name(self) -> str:
        return f"{os.getpid()}-{self._renewals}"

    def renew_if_cleaned(self) -> bool:
        """Under a new name this worker's counts start from zero in new files, as after a restart."""
        if all((self.folder / f"{kind}_{self._name()}.db").exists() for kind in _KINDS):
            return False
        self.folder.mkdir(mode=0o700, exist_ok=True)
        (self.folder / f"gauge_livesum_{self._name()}.db").unlink(missing_ok=True)
        self._renewals += 1
        return True

    def forget_dead_workers(self) -> None:
        for path in self.folder.glob("gauge_live*.db"):
            try:
                os.kill(int(path.stem.rpartition("_")[2].partition("-")[0]), 0)  # only asks whether it exists
            except OSError:
                path.unlink(missing_ok=True)
