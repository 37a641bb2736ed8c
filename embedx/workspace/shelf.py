"""A folder of named entries, each of which appears, changes and disappears all at once."""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embedx.errors import DAMAGE, EmbedxError, listing, quoted
from embedx.files import replacing, unique_name

MAX_NAME = 100
_ENTRY = "entry.json"
_ABOUT = {
    "dataset": {"rows", "sources", "corrections"},
    "model": {"dataset", "items", "noun", "dim", "subwords"},
    "predictor": {"dataset", "kind"},
}


def read_json(path: Path) -> Any:
    return json.loads(path.read_text("utf-8"))


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as file:
        file.write(json.dumps(value).encode())


@dataclass(frozen=True)
class Entry:
    folder: Path
    name: str
    created: float
    about: dict[str, Any]  # what a list shows or filters on, so that listing opens nothing else

    @property
    def id(self) -> str:
        return self.folder.name

    def suits(self, task: str) -> bool:
        """For a model: texts need one of words, and for students any trained one of items lends its settings."""
        trained = self.about["dataset"] is not None
        return (
            self.about["noun"] == "item" and trained
            if task == "success"
            else self.about["noun"] == "word" or not trained
        )


@dataclass(frozen=True)
class Shelf:
    folder: Path
    noun: str
    lock: Callable[[], AbstractContextManager[object]]
    discard: Callable[[Path], None]
    shown: tuple[str, ...] | None = None  # for a view: the only ids in it

    def damaged(self) -> list[Path]:
        """The folders that cannot even be listed."""
        return (
            []
            if self.shown is not None
            else [
                folder
                for folder in self.folder.iterdir()
                if folder.name.isalnum() and not self._read(folder) and folder.exists()
            ]
        )

    def _changing(self) -> AbstractContextManager[object]:
        if self.shown is not None:
            raise EmbedxError("This dashboard is view-only, so nothing can be added, changed or deleted.")
        return self.lock()

    def entries(self) -> list[Entry]:
        """The newest first. One damaged entry does not hide the others."""
        found = (self._read(folder) for folder in self.folder.iterdir())
        return sorted(filter(None, found), key=lambda entry: -entry.created)

    def get(self, id: str | None) -> Entry | None:
        return self._read(self.folder / id) if id and id.isalnum() and len(id) < 64 else None

    def find(self, name: str) -> Entry:
        """By name, or else by id."""
        entries = self.entries()
        if entry := next((entry for entry in entries if entry.name == _tidy(name)), self.get(name)):
            return entry
        known = f"Choose from {listing([entry.name for entry in entries])}." if entries else "There are none yet."
        lost = f" It may be the damaged folder {damaged[0]}." if (damaged := self.damaged()) else ""
        raise EmbedxError(f"There is no {self.noun} named {quoted(name)}. {known}{lost}")

    def free_name(self, wanted: str, also_taken: tuple[str, ...] = ()) -> str:
        taken = {entry.name for entry in self.entries()}.union(also_taken)
        return unique_name(_tidy(wanted)[: MAX_NAME - 6] or self.noun, taken)

    def check_name(self, name: str, may_exist: bool = False) -> str:
        name = _tidy(name)
        if not 0 < len(name) <= MAX_NAME:
            raise EmbedxError(f"A {self.noun} needs a name of 1 to {MAX_NAME} characters.")
        if not may_exist and any(entry.name == name for entry in self.entries()):
            raise EmbedxError(f"A {self.noun} named {quoted(name)} already exists. Choose another name.")
        return name

    def add(
        self, staged: Path, name: str, about: dict[str, Any], id: str | None = None, replace: bool = False
    ) -> Entry:
        """Move a finished folder in. If its name was taken meanwhile it gets a number, so that no work is lost."""
        with self._changing():
            if existing := self.get(id):
                return existing
            old = next((entry for entry in self.entries() if replace and entry.name == name), None)
            name = name if replace or all(entry.name != name for entry in self.entries()) else self.free_name(name)
            entry = Entry(self.folder / (id or secrets.token_hex(6)), name, time.time(), about)
            write_json(staged / _ENTRY, {"name": name, "created": entry.created, "about": about})
            self.discard(entry.folder)  # a damaged one may be in the way
            staged.rename(entry.folder)
            if old:
                self.discard(old.folder)
        return entry

    def rename(self, entry: Entry, name: str) -> None:
        with self._changing():
            self._change(entry, name=self.check_name(name, may_exist=_tidy(name) == entry.name))

    def describe(self, entry: Entry, **about: Any) -> None:
        with self._changing():
            self._change(entry, about=self.find(entry.id).about | about)

    def delete(self, entry: Entry) -> None:
        with self._changing():
            self.discard(entry.folder)

    def _change(self, entry: Entry, **changes: Any) -> None:
        path = self.find(entry.id).folder / _ENTRY
        write_json(path, read_json(path) | changes)

    def _read(self, folder: Path) -> Entry | None:
        if self.shown is not None and folder.name not in self.shown:
            return None
        try:
            entry = Entry(folder, **read_json(folder / _ENTRY))
            whole = isinstance(entry.name, str) and entry.created > 0 and _ABOUT[self.noun] <= entry.about.keys()
        except (OSError, *DAMAGE):
            return None
        return entry if whole else None


def _tidy(name: str) -> str:
    return " ".join(name.split())
