"""Set goeswith up in .venv, then run its demo or its tests. It needs nothing but Python.

python3 run.py demo [OPTIONS]    options go to `goeswith demo`
python3 run.py test [OPTIONS]    options go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
JOBS = {
    "demo": (["-e", "."], ["goeswith", "demo"]),
    "test": (["-e", ".[test]"], ["pytest", "-n", "auto"]),
}


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in JOBS:
        sys.exit(__doc__)
    packages, command = JOBS[sys.argv[1]]
    print("Installing into .venv; the first time takes a minute or two.", flush=True)
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    return python("pip", "install", "--quiet", *packages) or python(*command, *sys.argv[2:])


def python(module: str, *arguments: str) -> int:
    return subprocess.call([str(PYTHON), "-m", module, *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
