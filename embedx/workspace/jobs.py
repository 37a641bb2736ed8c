"""Long work runs in a worker process of its own, with its state on disk, so it outlives pages and the server."""

import json
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

from embedx.errors import EmbedxError
from embedx.workspace.shelf import read_json, write_json
from embedx.workspace.store import Workspace

Status = Literal["waiting", "running", "done", "failed", "cancelled"]
_KEEP_SECONDS = 24 * 3600
_KILLED = (
    "The work stopped before it finished, perhaps because the computer ran out of memory or disk space, or was "
    "shut down. Nothing that you had saved was harmed. Start it again."
)


@dataclass(frozen=True)
class Job:
    folder: Path
    task: str
    title: str
    arguments: dict[str, Any]
    lane: str  # jobs in one lane take turns
    created: float
    pid: int
    process_started: float
    status: Status = "waiting"
    label: str = "Starting"
    done: float | None = None
    left: str = ""
    live: dict[str, Any] = field(default_factory=dict)
    message: str = ""
    model: str | None = None  # the id of the model that it made

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def makes_model(self) -> bool:
        return self.task in ("train", "example")

    @property
    def active(self) -> bool:
        return self.status in ("waiting", "running")


def _worker(described: dict[str, Any]) -> psutil.Process | None:
    """The job's process, if it lives. Process ids are reused, so its start must match too."""
    with suppress(psutil.Error):
        process = psutil.Process(described["pid"])
        if abs(process.create_time() - described["process_started"]) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.folder = workspace.home / "jobs"

    def get(self, id: str | None) -> Job | None:
        if not (id and id.isalnum()):
            return None
        try:
            described = read_json(self.folder / id / "job.json")
            alive = _worker(described)  # asked first: a worker that is gone has written its last state
            job = Job(self.folder / id, **described, **read_json(self.folder / id / "state.json"))
        except (OSError, ValueError, TypeError, KeyError):
            return None
        if not self._allowed(job.task, job.arguments):
            return None
        if job.active and not alive:
            cancelled = (job.folder / "cancel").exists()
            return Job(job.folder, **described, status="cancelled" if cancelled else "failed", message=_KILLED)
        return job

    def _allowed(self, task: str, arguments: dict[str, Any]) -> bool:
        shown = self.workspace.shown
        return shown is None or (task in ("map", "neighbors") and arguments["model"] in shown)

    def all(self) -> list[Job]:
        """The oldest first."""
        return sorted(
            filter(None, (self.get(folder.name) for folder in self.folder.iterdir())), key=lambda j: j.created
        )

    def latest(self, task: str, arguments: dict[str, Any]) -> Job | None:
        wanted = task, json.loads(json.dumps(arguments))
        return next((job for job in reversed(self.all()) if (job.task, job.arguments) == wanted), None)

    def submit(self, task: str, title: str, lane: str, **arguments: Any) -> Job:
        """Start a task of `embedx.workspace.worker`, unless the very same one is under way."""
        if not self._allowed(task, arguments):
            raise EmbedxError("This dashboard is view-only, so nothing can be trained.")
        arguments = json.loads(json.dumps(arguments))  # as they will be read back
        with self.workspace.lock():
            for job in self.all():
                if job.active and (job.task, job.arguments) == (task, arguments):
                    return job
                if not job.active and job.created < time.time() - _KEEP_SECONDS:
                    self.dismiss(job)
            folder = self.folder / secrets.token_hex(6)
            folder.mkdir()
            described = {"task": task, "title": title, "arguments": arguments, "lane": lane, "created": time.time()}
            return self._start(folder, described)

    def _start(self, folder: Path, described: dict[str, Any]) -> Job:
        write_json(folder / "state.json", {})
        with (folder / "log.txt").open("wb") as log:
            command = [sys.executable, "-P", "-m", "embedx.workspace.worker", str(self.workspace.home), folder.name]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True)
        try:
            described |= {"pid": process.pid, "process_started": psutil.Process(process.pid).create_time()}
            write_json(folder / "job.json", described)
        finally:
            # Closes the worker's input, which it waits for, and collects its exit.
            threading.Thread(target=process.communicate, daemon=True).start()
        return Job(folder, **described)

    def cancel(self, job: Job) -> None:
        """Ends the worker at once. That is safe, because nothing enters the workspace until it is complete."""
        if self.workspace.shown is None and job.folder.exists() and (process := _worker(vars(job))):
            (job.folder / "cancel").touch()
            with suppress(psutil.Error):
                process.kill()
                process.wait(2)
        self.workspace.sweep()

    def dismiss(self, job: Job) -> None:
        if self.workspace.shown is None:
            self.cancel(job)
            self.workspace.discard(job.folder)
