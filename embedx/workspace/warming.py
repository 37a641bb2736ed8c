"""umap-learn compiles for a minute or two on first use. That is done ahead, in moments when no other job runs."""

import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version

import psutil

from embedx.workspace.jobs import Jobs
from embedx.workspace.shelf import read_json, write_json
from embedx.workspace.store import Workspace

_MARKER = "umap-compiled.json"


@cache
def _installation() -> list[str]:
    return [sys.prefix, version("umap-learn"), version("numba")]


def is_warm(workspace: Workspace) -> bool:
    with suppress(OSError, ValueError):
        return read_json(workspace.home / _MARKER) == _installation()
    return False


def mark_warm(workspace: Workspace) -> None:
    write_json(workspace.home / _MARKER, _installation())


def warm_in_background(jobs: Jobs) -> None:
    """A try that failed is not repeated while its job is on record."""
    if jobs.workspace.shown is None and not is_warm(jobs.workspace) and all(job.task != "warm" for job in jobs.all()):
        jobs.submit("warm", "UMAP", "warming")


def warm_up(workspace: Workspace) -> None:
    import numpy as np
    from numba.core import event

    from embedx.embedding.model import unit
    from embedx.maps.graph import neighbor_graph
    from embedx.maps.projection import project
    from embedx.maps.settings import MapSettings

    def give_way(*_: object) -> None:
        while any(job.active and job.task != "warm" for job in Jobs(workspace).all()):
            time.sleep(0.5)

    class BeforeEachPass(event.Listener):
        looked = 0.0

        def on_start(self, _: object) -> None:
            if time.monotonic() > self.looked + 0.1:
                give_way()
                self.looked = time.monotonic()

        def on_end(self, _: object) -> None: ...

    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    points = unit(np.random.default_rng(0).normal(size=(300, 8)))
    with event.install_listener("numba:run_pass", BeforeEachPass()):
        for dims in (2, 3):
            project(points, neighbor_graph(points, 15), MapSettings("umap", dims, steps=20), give_way)
    mark_warm(workspace)
