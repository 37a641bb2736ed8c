"""How much memory there is to work in."""

from contextlib import suppress
from pathlib import Path

import psutil

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def free_bytes() -> int:
    """What is free on the computer, or less under a container's or the process's own limit."""
    process, limits = psutil.Process(), [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()) - process.memory_info().rss)
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(limit - process.memory_info().vms)
    return max(min(limits), 0)


def shortage(needed: float, free: float) -> str:
    return f"would take about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free"
