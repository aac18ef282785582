"""Make or refresh the checkout's virtual environment from a file of pinned versions."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def fingerprint(pins: Path) -> str:
    # A virtual environment holds absolute paths, so a moved checkout needs a new one.
    return hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()


def install(pins: Path) -> None:
    python, home = VENV / "bin" / "python", VENV / "checkout"
    if not python.exists() or not home.exists() or home.read_bytes() != bytes(ROOT):
        subprocess.run([sys.executable, "-m", "venv", "--clear", VENV], check=True)
        home.write_bytes(bytes(ROOT))
    pip: list[str | Path] = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    subprocess.run([*pip, "--no-compile", "--requirement", pins, "--editable", ROOT], check=True)


def main(name: str) -> None:
    pins, stamp = ROOT / "requirements" / f"{name}.txt", VENV / f"{name}.stamp"
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two scripts may start at once
        if (VENV / "bin" / "python").exists() and stamp.exists() and stamp.read_text() == fingerprint(pins):
            return
        print(f"Installing requirements/{pins.name} into .venv (needed once) ...", file=sys.stderr)
        try:
            install(pins)
        except subprocess.CalledProcessError:
            sys.exit("Could not set up .venv: see the messages above. The first start needs a package index.")
        stamp.write_text(fingerprint(pins))


if __name__ == "__main__":
    main(sys.argv[1])
