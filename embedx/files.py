"""Writing files safely: all or nothing, and with text that spreadsheets leave as text."""

import re
import secrets
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from embedx.errors import EmbedxError, quoted

if TYPE_CHECKING:
    import pyarrow as pa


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


def write_table(table: "pa.Table | pa.RecordBatchReader", path: Path) -> None:
    """As Parquet if the name ends so, and otherwise as CSV."""
    with replacing(path) as file:
        if path.suffix.lower() != ".parquet":
            return write_csv(table, file)
        import pyarrow.parquet as pq

        with pq.ParquetWriter(file, table.schema) as writer:
            for batch in table.to_batches() if hasattr(table, "to_batches") else table:
                writer.write_batch(batch)


def write_csv(table: "pa.Table | pa.RecordBatchReader", file: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from embedx import arrays

    comma = arrays.from_texts([","])[0]
    file.write(f"{','.join(_cells(arrays.from_texts(table.schema.names)).to_pylist())}\n".encode())
    for batch in table.to_batches(16_384) if isinstance(table, pa.Table) else table:
        lines = pc.binary_join_element_wise(*map(_cells, batch.columns), comma, null_handling="replace")
        file.write("".join((line or '""') + "\n" for line in lines.to_pylist()).encode())


def _cells(column: "pa.Array") -> "pa.Array":
    import pyarrow as pa
    import pyarrow.compute as pc

    cells = column.cast(pa.large_string())  # a float32 gets the digits that it needs, where Python prints a double's
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return cells
    guarded = pc.replace_substring_regex(cells, r"^('*[\s\pZ]*[-+=@\t\r])", r"'\1", max_replacements=1)
    cells = pc.if_else(pc.match_substring_regex(cells, r"^[-+][\d.,]+$"), cells, guarded)
    return pc.replace_substring_regex(pc.replace_substring(cells, '"', '""'), r'(?s)^(.*[",\r\n].*)$', r'"\1"')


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

    return pc.replace_substring_regex(cells, r"^'('*[-+=@])", r"\1")
