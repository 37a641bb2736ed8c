"""Read a UTF-8 table of long rows several times faster than delimited.py can, provided that nothing in it is odd."""

import codecs
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from embedx import arrays
from embedx.datasets import sql
from embedx.datasets.cells import digest
from embedx.datasets.limits import MAX_ROW_BYTES, check_size
from embedx.datasets.streams import unpacked
from embedx.datasets.table import DIGEST
from embedx.parallel import map_ahead
from embedx.progress import Progress, Step

_BLOCK = 1 << 22
_GROUP_BLOCKS = 6
_QUOTE, _NEWLINE, _RETURN = b'"\n\r'


class _Irregular(Exception):
    pass


class Columns(NamedTuple):
    width: int
    digested: list[int]  # these are stored with their digests
    skimmed: list[int]  # and these of them lose their text after the first group of rows


def store_regular(
    path: Path, out: Path, separator: str, columns: Columns, odd_starts: list[str], progress: Progress
) -> int | None:
    """Write the rows after the header as Parquet, and return their number.

    None if a row has another width, a stray quote, no content, or a first cell among `odd_starts` in lower case.
    """
    schema = pa.schema((f"c{i}", pa.string()) for i in range(columns.width))
    stored = pa.schema([*schema, *((f"c{i}{DIGEST}", pa.uint64()) for i in columns.digested)])
    digests = ", ".join(digest(f"c{i}") for i in columns.digested)

    def write(numbered: tuple[int, list[pa.Table]]) -> int:
        group = pa.concat_tables(numbered[1])
        cells = group.columns + (database.from_arrow(group).select(digests).to_arrow_table().columns if digests else [])
        for i in columns.skimmed if numbered[0] else ():
            cells[i] = pa.nulls(len(group), pa.string())
        writer.write_table(pa.Table.from_arrays(cells, schema=stored))
        return len(group)

    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}  # compressing is too slow
    parsed = map_ahead(_parser(schema, separator, odd_starts), enumerate(_whole_rows(path, ord(separator), progress)))
    groups = enumerate(iter(lambda: list(islice(parsed, _GROUP_BLOCKS)), []))
    try:
        with sql.connect(out.parent) as database, pq.ParquetWriter(out, stored, **plain) as writer:
            return sum(map_ahead(write, groups, threads=1))
    except (_Irregular, pa.ArrowInvalid):
        return None


def _parser(schema: pa.Schema, separator: str, odd_starts: list[str]) -> Callable[[tuple[int, pa.Buffer]], pa.Table]:
    """For numbered blocks, of which the first begins with the header."""
    odd, shortish = arrays.from_texts(odd_starts).cast(pa.string()), arrays.from_numpy(np.array([1000], np.int32))[0]
    options = (
        pyarrow.csv.ReadOptions(column_names=schema.names, use_threads=False, block_size=MAX_ROW_BYTES + 2 * _BLOCK),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=True),
        pyarrow.csv.ConvertOptions(column_types=schema),
    )

    def parse(block: tuple[int, pa.Buffer]) -> pa.Table:
        table = pyarrow.csv.read_csv(block[1], *options)[block[0] == 0 :]
        starts = table[0].filter(pc.less(pc.binary_length(table[0]), shortish))
        if pc.any(pc.is_in(pc.utf8_lower(pc.utf8_trim(starts, " :\t")), odd)).as_py() or _has_blank_row(table):
            raise _Irregular
        return table

    return parse


def _has_blank_row(table: pa.Table) -> bool:
    for i in range(table.num_columns):
        if len(table):
            table = table.filter(pc.match_substring_regex(table[i], r"^[ \t]*$"))
    return bool(len(table))


def _whole_rows(path: Path, separator: int, progress: Progress) -> Iterator[pa.Buffer]:
    """Blocks that end where a row does, with every kind of line end as a newline."""
    size, rest = max(path.stat().st_size, 1), b""
    with unpacked(path) as (content, file):
        block = content.read(_BLOCK).removeprefix(codecs.BOM_UTF8)
        while block:
            check_size(path.name, content.tell(), file.tell())
            progress(Step("Reading the file", file.tell() / size))
            data, block = rest + block, content.read(_BLOCK)
            if b"\r" in data:
                held = data[-1:] * (data.endswith(b"\r") and bool(block))  # it may be half of a line end
                data = _with_newlines(data[: len(data) - len(held)]) + held
            data = data if block else data.removesuffix(b"\n") + b"\n"
            end = _last_row_end(data, separator)
            rest = data[end:]
            if len(rest) > (MAX_ROW_BYTES - _BLOCK if block else 0):
                raise _Irregular
            if end:
                yield pa.py_buffer(data)[:end]


def _with_newlines(data: bytes) -> bytes:
    """Replacing one letter is several times as fast as replacing two."""
    letters = np.frombuffer(data, np.uint8)
    if (letters.take(np.flatnonzero(letters == _RETURN) + 1, mode="clip") == _NEWLINE).all():
        return data.replace(b"\r", b"")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _last_row_end(data: bytes, separator: int) -> int:
    """Arrow would let a stray quote join rows, so every quote must open or close a cell, or be doubled."""
    letters = np.frombuffer(data, np.uint8)
    quotes, end = np.flatnonzero(letters == _QUOTE), data.rfind(b"\n")
    while end >= 0 and (before := np.searchsorted(quotes, end)) % 2:
        end = data.rfind(b"\n", 0, quotes[before - 1])
    beside = quotes[: np.searchsorted(quotes, end)]
    beside[::2] -= 1
    beside[1::2] += 1
    if letters.take(beside, mode="clip").tobytes().translate(None, bytes([separator, _QUOTE, _NEWLINE])):
        raise _Irregular
    return end + 1
