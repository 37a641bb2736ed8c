"""The workspace: one folder with datasets, models and jobs."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from embedx.errors import DAMAGE, EmbedxError, quoted
from embedx.workspace.shelf import Entry, Shelf, read_json, write_json

if TYPE_CHECKING:
    from embedx.embedding.model import Model

FORMAT = 1


def default_home() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("EMBEDX_HOME") or user_data_path("embedx", appauthor=False))


class Workspace:
    def __init__(self, home: Path | None = None, shown: tuple[str, ...] | None = None) -> None:
        """With `shown`, it is a view that holds only the models of those ids, and cannot be changed."""
        self.shown, hidden = shown, None if shown is None else ()
        self.home = (home or default_home()).expanduser().resolve()
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._check_format()
        for name in ("datasets", "models", "predictors", "jobs", "staging"):
            (self.home / name).mkdir(mode=0o700, exist_ok=True)
        self.datasets = Shelf(self.home / "datasets", "dataset", self.lock, self.discard, hidden)
        self.models = Shelf(self.home / "models", "model", self.lock, self.discard, shown)
        self.predictors = Shelf(self.home / "predictors", "predictor", self.lock, self.discard, hidden)

    def _check_format(self) -> None:
        marker = self.home / "workspace.json"
        if not marker.exists():
            write_json(marker, {"format": FORMAT})
        try:
            newer = read_json(marker)["format"] > FORMAT
        except DAMAGE:
            raise EmbedxError(f"{marker} is damaged. Delete that one file, and embedx writes it again.") from None
        if newer:
            raise EmbedxError(f"The workspace {self.home} was written by a newer embedx. Upgrade embedx to open it.")

    def lock(self) -> AbstractContextManager[object]:
        """Held for the moment in which a name is checked and taken."""
        from filelock import FileLock

        return FileLock(self.home / "names.lock")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """An empty folder to build in. It is removed afterwards, unless it was renamed into place."""
        self.sweep()
        folder = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=self.home / "staging"))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def sweep(self) -> None:
        """Remove what killed processes were building."""
        import psutil

        for folder in (self.home / "staging").iterdir():
            owner = folder.name.partition("-")[0]
            if owner.isdigit() and not psutil.pid_exists(int(owner)):
                shutil.rmtree(folder, ignore_errors=True)

    def discard(self, folder: Path) -> None:
        with self.staging() as bin, suppress(FileNotFoundError):
            folder.rename(bin / "discarded")

    def model(self, entry: Entry) -> "Model":
        from embedx.embedding.model import Model
        from embedx.sharing.privacy import for_others

        with reading("model", entry.name):
            model = Model.load(entry.folder)
        return model if self.shown is None else for_others(model)


@contextmanager
def reading(noun: str, name: str) -> Iterator[None]:
    """Turn a missing or garbled stored file into a message."""
    try:
        yield
    except (OSError, BadZipFile, *DAMAGE) as error:
        raise EmbedxError(
            f"The {noun} {quoted(name)} cannot be opened: its files are damaged or were removed. "
            "Restore it from a backup, or delete it and make it again."
        ) from error
