"""Datasets in the workspace: a table, the tables joined to it, and its recent corpora."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from embedx.corpus.building import build_corpus
from embedx.corpus.corpus import Corpus
from embedx.corpus.recipes import Recipe
from embedx.datasets.reading import plain_name, read_table
from embedx.datasets.selection import Filter, Join, Rows, select
from embedx.datasets.table import Table
from embedx.errors import EmbedxError, counted, quoted
from embedx.progress import Progress, silent
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace, reading

_KEPT_CORPORA = 4


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _table_id(path: Path, corrections: dict[str, Any] | None) -> str:
    """The same file, read the same way, is stored once."""
    if not path.is_file():
        raise EmbedxError(f"There is no file {quoted(str(path))}. Check the path.")
    with path.open("rb") as file:
        return _digest([hashlib.file_digest(file, "sha256").hexdigest(), plain_name(path).suffix, corrections or {}])


def _publish(staged: Path, folder: Path) -> None:
    """Another process may have built the same thing first, which is as good."""
    folder.parent.mkdir(exist_ok=True)
    try:
        staged.rename(folder)
    except OSError:
        if not folder.is_dir():
            raise


class Dataset:
    def __init__(self, workspace: Workspace, entry: Entry) -> None:
        self.workspace, self.entry = workspace, entry
        with reading("dataset", entry.name):
            self.table = Table.load(entry.folder)

    @classmethod
    def add(
        cls,
        workspace: Workspace,
        path: Path,
        name: str | None = None,
        corrections: dict[str, Any] | None = None,
        progress: Progress = silent,
    ) -> "Dataset":
        id = _table_id(path, corrections)
        entry = workspace.datasets.get(id)
        if entry is None:
            with workspace.staging() as staged:
                rows = read_table(path, staged, corrections, progress).rows
                name = workspace.datasets.free_name(name or plain_name(path).stem)
                entry = workspace.datasets.add(staged, name, {"rows": rows}, id)
        return cls(workspace, entry)

    def add_joined(self, path: Path, corrections: dict[str, Any] | None = None, progress: Progress = silent) -> str:
        """Store a second file with this dataset, and return the id by which a Join names it."""
        id = _table_id(path, corrections)
        if not (self.entry.folder / "joined" / id).exists():
            with self.workspace.staging() as staged:
                read_table(path, staged, corrections, progress)
                _publish(staged, self.entry.folder / "joined" / id)
        return id

    def joined(self, id: str) -> Table:
        with reading("dataset", self.entry.name):
            return Table.load(self.entry.folder / "joined" / id)

    @property
    def recipe(self) -> Recipe | None:
        """The recipe that the user last confirmed."""
        stored = self.entry.about.get("recipe")
        return Recipe.from_dict(stored) if stored else None

    def remember(self, recipe: Recipe) -> None:
        self.workspace.datasets.describe(self.entry, recipe=recipe.to_dict())
        self.entry = self.workspace.datasets.find(self.entry.id)

    @contextmanager
    def rows(self, where: tuple[Filter, ...] = (), join: Join | None = None) -> Iterator[Rows]:
        with select(self.table, where, join, self.joined(join.table) if join else None) as rows:
            yield rows

    def corpus(self, recipe: Recipe, progress: Progress = silent) -> Corpus:
        """Built once and then reused. Only the latest few are kept, since the recipe can make each again."""
        folder = self.entry.folder / "corpora" / _digest(recipe.to_dict())
        with suppress(OSError, ValueError):
            return Corpus.load(folder)
        self.workspace.discard(folder)
        with self.workspace.staging() as staged:
            with self.rows(recipe.where, recipe.join) as rows:
                build_corpus(rows, recipe, staged, progress)
            _publish(staged, folder)
        with suppress(OSError):
            for old in sorted(folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[_KEPT_CORPORA:]:
                self.workspace.discard(old)
        return Corpus.load(folder)

    def report(self, recipe: Recipe, corpus: Corpus) -> list[str]:
        """What the user should know before training: every row left out, and anything odd."""
        tables = [self.table, self.joined(recipe.join.table)] if recipe.join else [self.table]
        left_out = [
            f"{counted(n, 'row')} of {quoted(t.source)} left out: {why}."
            for t in tables
            for why, n in t.left_out.items()
        ]
        left_out += [f"{counted(n, 'row')} left out: {why}." for why, n in corpus.left_out.items()]
        return left_out + [note for table in tables for note in table.notes] + corpus.notes
