"""Writing files safely: all or nothing, and with text that spreadsheets leave as text."""

import csv
import io
import re
import secrets
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from embedx.errors import EmbedxError, quoted

if TYPE_CHECKING:
    import pyarrow as pa

_FORMULA = re.compile(r"(?![-+]?[\d.,]+$)\s*[-+=@\t\r]")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if not path.parent.is_dir():
        raise EmbedxError(f"The folder {quoted(str(path.parent))} does not exist. Create it, or choose another.")
    partial = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_csv(table: "pa.Table", file: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    import pyarrow as pa

    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_as_text, table.column_names))
    for batch in table.to_batches(4096):
        # Arrow prints a float32 with the digits that it needs, where Python would print a double's.
        cells = [(column.cast(pa.string()).to_pylist(), pa.types.is_floating(column.type)) for column in batch.columns]
        writer.writerows(zip(*(values if numeric else map(_as_text, values) for values, numeric in cells), strict=True))
    text.detach()


def _as_text(cell: str | None) -> str | None:
    return f"'{cell}" if cell and _FORMULA.match(cell) else cell


def unique_name(name: str, taken: Container[str]) -> str:
    """`name`, or `name (2)`, `name (3)`, ... if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def safe_name(name: str) -> str:
    """A file name that every system accepts, and that stays inside its folder."""
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).strip(". ")[-80:] or "file"


def unguarded(cells: "pa.Array") -> "pa.Array":
    """Undo what `write_csv` does to formulas."""
    import pyarrow.compute as pc

    return pc.replace_substring_regex(cells, r"^'([-+=@])", r"\1")
