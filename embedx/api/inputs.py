"""The files and options that several functions take."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step

if TYPE_CHECKING:
    from embedx.corpus.arguments import Choices
    from embedx.corpus.recipes import Recipe
    from embedx.datasets.layout import Purpose
    from embedx.datasets.rows import Rows
    from embedx.datasets.table import Table


FilePath = str | PathLike[str]


def refuse_unknown(options: dict[str, Any]) -> None:
    if options:
        raise EmbedxError(f"There is no option {quoted(next(iter(options)))}. See the command's --help.")


def paths_of(file: FilePath | Sequence[FilePath]) -> list[Path]:
    return [Path(file)] if isinstance(file, str | PathLike) else [Path(path) for path in file]


def second_file(corrections: dict[str, Any], sheet: str | None) -> dict[str, Any]:
    return ({"skip_bad_rows": True} if corrections.get("skip_bad_rows") else {}) | ({"sheet": sheet} if sheet else {})


def check_join(join: FilePath | None, choices: "Choices") -> None:
    if (join is None) != (choices.on is None):
        raise EmbedxError("A join needs both the second file (--join FILE) and its key columns (--on LEFT=RIGHT).")


def read_tables(
    scratch: Path,
    file: FilePath | Sequence[FilePath],
    corrections: dict[str, Any],
    join: FilePath | None,
    sheet: str | None,
    choices: "Choices",
    progress: Progress,
    purpose: "Purpose",
) -> "tuple[Table, Table | None]":
    from embedx.datasets.reading import read_table

    check_join(join, choices)
    for name in ("first", "second"):
        (scratch / name).mkdir()
    second = {"gradebook": False} | second_file(corrections, sheet)
    table = read_table(paths_of(file), scratch / "first", corrections, progress, purpose)
    return table, read_table([Path(join)], scratch / "second", second, progress) if join else None


@contextmanager
def checked_rows(table: "Table", second: "Table | None", recipe: "Recipe", progress: Progress) -> "Iterator[Rows]":
    """Says what was left out, and how well the join fits."""
    from embedx.corpus.selecting import select
    from embedx.datasets import joins

    with select(table, recipe, second) as rows:
        if recipe.join and second:
            joins.check_join(rows, second, recipe.join.left, recipe.join.right)
        for note in [*table.report(), *(second.report() if second else ()), *rows.notes]:
            progress(Step(note))
        yield rows
