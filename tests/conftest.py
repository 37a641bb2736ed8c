import itertools
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from embedx.workspace.datasets import Dataset
from embedx.workspace.jobs import Jobs
from embedx.workspace.store import Workspace


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDX_HOME", str(tmp_path / "the user's [home]"))
    workspace = Workspace()
    yield workspace
    for job in Jobs(workspace).all():
        Jobs(workspace).cancel(job)


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file of the given name."""
    numbers = itertools.count()

    def write(content, name="data.csv"):
        path = tmp_path / f"in{next(numbers)}" / name
        path.parent.mkdir()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def add(workspace, write):
    """Import a path, or content, as a dataset."""

    def add(content, name="data.csv", **corrections):
        path = content if isinstance(content, Path) else write(content, name)
        return Dataset.add(workspace, [path], corrections=corrections)

    return add


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder, served on this machine, from which the examples download."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("EMBEDX_EXAMPLES_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()
