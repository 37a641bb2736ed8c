"""Import a file as a Table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx import arrays
from embedx.datasets.delimited import read_delimited
from embedx.datasets.layout import Layout, guess_layout
from embedx.datasets.streams import detect_encoding, text_blocks
from embedx.datasets.table import ROWS_FILE, Table
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, silent

_BATCH_BYTES = 4 << 20


def read_table(
    path: Path, folder: Path, corrections: dict[str, Any] | None = None, progress: Progress = silent
) -> Table:
    """Store the file in the empty `folder`. `corrections` overrule the guessed fields of its Layout."""
    corrections = corrections or {}
    encoding = corrections.get("encoding") or detect_encoding(path)
    blocks = text_blocks(path, encoding, progress)
    start = next(blocks, "").removeprefix("\ufeff")
    layout = replace(guess_layout(start, plain_name(path).suffix.lower(), encoding), **corrections)
    if layout.kind == "lines":
        table = _read_lines(chain([start], blocks), path.name, folder, layout)
    else:
        table = read_delimited(start, blocks, path.name, folder, layout, progress)
    if not table.rows:
        problem = "has column names but no rows" if layout.kind == "table" and table.fields else "is empty"
        raise EmbedxError(f"{quoted(path.name)} {problem}. Choose a file that holds some data.")
    table.save()
    return table


def plain_name(path: Path) -> Path:
    """The file's name without the .gz of its packing."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def _read_lines(blocks: Iterable[str], source: str, folder: Path, layout: Layout) -> Table:
    rows = blank = 0
    schema = pa.schema([("c0", pa.large_string())])
    with pq.ParquetWriter(folder / ROWS_FILE, schema, use_dictionary=False, write_statistics=False) as writer:
        for batch in _whole_lines(blocks):
            lines = pc.split_pattern(arrays.from_utf8(batch, np.array([0, len(batch)], np.int64)), "\n").flatten()
            kept = lines.filter(pc.utf8_length(pc.utf8_ltrim_whitespace(lines)).cast(pa.bool_()))
            writer.write_table(pa.Table.from_arrays([kept], schema=schema))
            rows, blank = rows + len(kept), blank + len(lines) - len(kept)
    return Table(folder, source, {"text": "c0"}, rows, layout, {"empty": blank} if blank else {}, [])


def _whole_lines(blocks: Iterable[str]) -> Iterator[bytes]:
    """UTF-8 in batches that are cut at line ends, without the line end."""
    pending = bytearray()
    for block in blocks:
        searched = len(pending)
        pending += block.encode()
        if len(pending) > _BATCH_BYTES and (cut := pending.rfind(b"\n", searched)) >= 0:
            yield bytes(pending[:cut])
            del pending[: cut + 1]
    if pending:
        yield bytes(pending.removesuffix(b"\n"))
