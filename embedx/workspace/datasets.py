"""Datasets in the workspace: a table, the tables joined to it, and its recent corpora."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from embedx.corpus.building import build_corpus
from embedx.corpus.corpus import Corpus
from embedx.corpus.recipes import Recipe
from embedx.corpus.selecting import resolved, select
from embedx.datasets.archives import list_files
from embedx.datasets.reading import Corrections, plain_name, read_table
from embedx.datasets.rows import Rows
from embedx.datasets.table import Table
from embedx.errors import DAMAGE, EmbedxError, counted
from embedx.progress import Progress, Step, silent
from embedx.workspace.cache import Cache
from embedx.workspace.shelf import Entry
from embedx.workspace.store import Workspace, reading

_KEPT_CORPORA = 4
_HASHED_BYTES = 200_000_000


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _fingerprint(path: Path) -> str:
    """Of its content; or for a file too large to read twice, of where it is and when it last changed."""
    status = path.stat()
    if status.st_size > _HASHED_BYTES:
        return f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _table_id(paths: Sequence[Path], corrections: Corrections | None, progress: Progress) -> str:
    """The same files, read the same way, are stored once."""
    progress(Step("Opening the file"))
    files, digests = list_files(paths), []
    for path in files:
        digests.append([_fingerprint(path), path.name if len(files) > 1 else plain_name(path).suffix])
    return digest([digests, corrections or {}])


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
        paths: Sequence[Path],
        name: str | None = None,
        corrections: Corrections | None = None,
        progress: Progress = silent,
        keep_source: bool = False,
    ) -> "Dataset":
        """`keep_source` stores a copy of files that would otherwise be gone, so that they can be read again."""
        id = _table_id(paths, corrections, progress)
        entry = workspace.datasets.get(id)
        if entry is None:
            with workspace.staging() as staged:
                rows = read_table(paths, staged, corrections, progress).rows
                sources = [path.resolve() for path in paths]
                for i, path in enumerate(paths if keep_source else ()):
                    sources[i] = Path("source", str(i), path.name)
                    (staged / sources[i]).parent.mkdir(parents=True)
                    shutil.copyfile(path, staged / sources[i])
                about = {"rows": rows, "sources": list(map(str, sources)), "corrections": corrections or {}}
                name = workspace.datasets.free_name(name or plain_name(paths[0]).stem)
                entry = workspace.datasets.add(staged, name, about, id)
        return cls(workspace, entry)

    def reread(self, corrections: Corrections, progress: Progress = silent) -> "Dataset":
        """The same files read another way. This dataset gives way to it, unless something was built on it."""
        sources = [self.entry.folder / path for path in self.entry.about["sources"]]
        stored = sources[0].is_relative_to(self.entry.folder)
        new = Dataset.add(self.workspace, sources, self.entry.name, corrections, progress, stored)
        in_use = any(model.about["dataset"] == self.entry.id for model in self.workspace.models.entries())
        if new.entry.created > self.entry.created and not in_use and not (self.entry.folder / "joined").exists():
            self.workspace.datasets.delete(self.entry)
            self.workspace.datasets.rename(new.entry, self.entry.name)
        return Dataset(self.workspace, self.workspace.datasets.find(new.entry.id))

    def add_joined(self, path: Path, corrections: Corrections | None = None, progress: Progress = silent) -> str:
        """Store a second file with this dataset, and return the id by which a Join names it."""
        id = _table_id([path], corrections, progress)
        if not (self.entry.folder / "joined" / id).exists():
            with self.workspace.staging() as staged:
                table = read_table([path], staged, {"gradebook": False} | (corrections or {}), progress)
                if len(table.sheets) > 1 and path.is_file():  # so that another sheet can be chosen
                    (staged / "source").mkdir()
                    shutil.copyfile(path, staged / "source" / path.name)
                _publish(staged, self.entry.folder / "joined" / id)
        return id

    def adopt(self, recipe: Recipe, older: "Dataset | None") -> None:
        """Get ready to follow a recipe that was made for `older`, whose second file comes along."""
        if recipe.join and not (self.entry.folder / "joined" / recipe.join.table).exists():
            if older is None:
                raise EmbedxError("The recipe's second file went with its dataset. Give the columns and join again.")
            with self.workspace.staging() as staged:
                shutil.copytree(older.joined(recipe.join.table).folder, staged, dirs_exist_ok=True)
                _publish(staged, self.entry.folder / "joined" / recipe.join.table)

    def joined(self, id: str) -> Table:
        with reading("dataset", self.entry.name):
            return Table.load(self.entry.folder / "joined" / id)

    @property
    def recipe(self) -> Recipe | None:
        """The recipe that the user last confirmed."""
        stored = self.entry.about.get("recipe")
        return Recipe.from_dict(stored) if stored else None

    @property
    def selection(self) -> Recipe:
        """Only that recipe's join and filters."""
        stored = self.recipe or Recipe()
        return Recipe(join=stored.join, where=stored.where, dates=stored.dates)

    @property
    def learned_from(self) -> Recipe:
        """Also without the duplicates that it drops."""
        return replace(self.selection, distinct=(self.recipe or Recipe()).distinct)

    @property
    def alike(self) -> Cache:
        """Lists of alike rows quote them, so they are kept here."""
        return Cache(self.entry.folder, "alike")

    def alike_name(self, column: str) -> str:
        return digest([column, self.selection.to_dict()])

    def resolve(self, recipe: Recipe) -> Recipe:
        with self.rows(Recipe(join=recipe.join)) as rows:
            return resolved(recipe, rows)

    def remember(self, recipe: Recipe) -> None:
        self.workspace.datasets.describe(self.entry, recipe=recipe.to_dict())
        self.entry = self.workspace.datasets.find(self.entry.id)

    @contextmanager
    def rows(self, recipe: Recipe | None = None) -> Iterator[Rows]:
        with select(self.table, recipe, self._joined_by(recipe)) as rows:
            yield rows

    def _joined_by(self, recipe: Recipe | None) -> Table | None:
        return self.joined(recipe.join.table) if recipe and recipe.join else None

    def corpus(self, recipe: Recipe, progress: Progress = silent) -> Corpus:
        """Built once and then reused. Only the latest few are kept, since the recipe can make each again."""
        folder = self.entry.folder / "corpora" / digest(recipe.to_dict())
        with suppress(OSError, *DAMAGE):
            return Corpus.load(folder)
        self.workspace.discard(folder)
        with self.workspace.staging() as staged:
            build_corpus(self.table, self._joined_by(recipe), recipe, staged, progress)
            _publish(staged, folder)
        with suppress(OSError):
            for old in sorted(folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[_KEPT_CORPORA:]:
                self.workspace.discard(old)
        return Corpus.load(folder)

    def report(self, recipe: Recipe, corpus: Corpus) -> list[str]:
        """What the user should know before training: every row left out, and anything odd."""
        tables = [self.table, self.joined(recipe.join.table)] if recipe.join else [self.table]
        left_out = [f"{counted(n, 'row')} left out: {why}." for why, n in corpus.left_out.items()]
        return [note for table in tables for note in table.report()] + left_out + corpus.notes
