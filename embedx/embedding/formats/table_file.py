"""Read vectors from a table: a column for each number, or one column of lists."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx import arrays
from embedx.datasets.names import hinted
from embedx.datasets.rows import column_named
from embedx.datasets.table import ROWS_FILE, Table
from embedx.embedding.formats.word2vec_file import NUMBER
from embedx.errors import EmbedxError, quoted
from embedx.files import unguarded

_LIST = re.compile(r"\[[^\[\]]*\d\.\d[^\[\]]*\]")


def all_cells(table: Table) -> dict[str, pa.Array]:
    """Trimmed, with empty cells as nulls, and without the apostrophe that guards a formula in embedx's own CSV."""
    with pq.ParquetFile(table.folder / ROWS_FILE) as file:
        stored = file.read()
    cells = {name: pc.utf8_trim(stored[field].combine_chunks(), " \t") for name, field in table.fields.items()}
    cells = cells if table.layout.kind == "parquet" else {name: unguarded(values) for name, values in cells.items()}
    return {name: pc.if_else(pc.equal(values, ""), None, values) for name, values in cells.items()}


def vector_columns(table: Table) -> list[str]:
    """One column of lists; or the numbered ones, such as d1, d2; or else all that hold decimals."""
    head = {name: [cell.strip() for cell in cells if cell] for name, cells in table.head(100).to_pydict().items()}
    if lists := [name for name, cells in head.items() if cells and all(map(_LIST.fullmatch, cells))]:
        return lists[:1]
    numeric = [
        name for name, cells in head.items() if cells and all(NUMBER.fullmatch(c.replace(",", ".")) for c in cells)
    ]
    decimal = [name for name in numeric if any(re.search(r"[.,]\d*[1-9]|e-", cell) for cell in head[name])]
    stems = Counter(stem[1] for name in numeric if (stem := re.fullmatch(r"(\D*)\d+", name)))
    if not table.layout.header:
        return numeric[1:] if numeric[:1] == table.columns[:1] != decimal[:1] else numeric
    if stems and max(stems.values()) > 1:
        return [name for name in numeric if re.fullmatch(re.escape(stems.most_common(1)[0][0]) + r"\d+", name)]
    return decimal


def read_vector_table(
    table: Table, chosen: Sequence[str] = ()
) -> tuple[list[str] | None, np.ndarray, dict[str, pa.Array], str | None]:
    """The items if a column holds them, the vectors, the remaining columns, and the title of the items'."""
    columns = [column_named(name, table.columns, table.source) for name in chosen] or vector_columns(table)
    if not columns:
        raise EmbedxError(
            f"{quoted(table.source)} has no columns of vectors. To learn vectors from it, train on it instead."
        )
    cells = all_cells(table)
    vectors = np.column_stack([_numbers(cells.pop(name), name, table.source) for name in columns])
    filled = [name for name in cells if not cells[name].null_count]
    distinct = [name for name in filled if len(cells[name].unique()) == table.rows]
    item = next(iter(hinted(filled[:1], "item") + distinct + filled), None)
    return cells.pop(item).to_pylist() if item else None, vectors, cells, item


def _numbers(cells: pa.Array, column: str, source: str) -> np.ndarray:
    """One column for plain numbers, and several for lists. An empty cell gives NaN."""
    try:
        if pc.any(pc.starts_with(cells, "[")).as_py():
            lists = pc.split_pattern_regex(pc.utf8_trim(cells, "[] \n"), r"[\s,]+")
            filled, sizes = lists.is_valid().to_numpy(zero_copy_only=False), lists.value_lengths().drop_null().unique()
            (size,) = sizes.to_pylist()
            numbers = np.full((len(cells), size), np.nan, np.float32)
            numbers[filled] = arrays.to_numpy(lists.flatten().cast(pa.float32())).reshape(-1, size)
            return numbers
        return arrays.to_numpy(pc.replace_substring(cells.fill_null("nan"), ",", ".").cast(pa.float32()))
    except ValueError as error:
        raise EmbedxError(
            f"In {quoted(source)}, {quoted(column)} holds something other than numbers, or lists of different lengths. "
            "Correct it, or choose other columns."
        ) from error
