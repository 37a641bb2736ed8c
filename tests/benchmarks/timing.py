"""Time a whole command, from start to exit."""

import json
import os
import platform
import subprocess
import sys
from typing import NamedTuple

# A child inherits its parent's peak memory, so the command runs under a small parent of its own.
_MEASURE = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - start
if done.returncode:
    sys.exit(done.stderr[-2000:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([seconds, peak / 1e6]))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(*arguments, **environment):
    """Run Python with these arguments. OpenBLAS is left to choose its own kernels."""
    env = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    command = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    return Cost(*json.loads(subprocess.check_output(command, env=env | {k: str(v) for k, v in environment.items()})))


def machine():
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
