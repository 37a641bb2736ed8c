"""Set embedx up in .venv, then run it.

python3 start.py          opens the dashboard; any arguments go to the `embedx` command
python3 start.py test     runs the tests
python3 start.py lint     runs ruff and mypy
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CHECKS = {
    "test": [["pytest", "-n", "2", "--dist", "loadfile"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
}


def install(extras: str) -> None:
    """Does nothing if these extras were installed from the present pyproject.toml."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting embedx up. This takes a few minutes, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The set-up failed; the reason is above. Check the internet connection and run this again.")
    stamp.write_bytes(wanted)


def main(arguments: list) -> int:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"embedx needs Python 3.11, 3.12 or 3.13, and this is {sys.version.split()[0]}.")
    checks = CHECKS.get(arguments[0]) if arguments else None
    install("[dev]" if checks else "")
    if checks:
        return max(subprocess.call([PYTHON, "-m", *check, *arguments[1:]], cwd=ROOT) != 0 for check in checks)
    return subprocess.call([PYTHON, "-m", "embedx", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
