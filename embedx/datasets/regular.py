"""Read a UTF-8 table of long rows several times faster than delimited.py can, provided that nothing in it is odd."""

import codecs
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from embedx import arrays
from embedx.datasets.limits import MAX_ROW_BYTES, check_size
from embedx.datasets.streams import unpacked
from embedx.progress import Progress, Step

_BLOCK = 1 << 20
_GROUP_BLOCKS = 24
_QUOTE, _NEWLINE = ord('"'), ord("\n")


class _Irregular(Exception):
    pass


def store_regular(
    path: Path, out: Path, separator: str, width: int, odd_starts: list[str], progress: Progress
) -> int | None:
    """Write the rows after the header as Parquet, and return their number.

    None if a row has another width, a stray quote, no content, or a first cell among `odd_starts` in lower case.
    """
    names, shortish = [f"c{i}" for i in range(width)], arrays.from_numpy(np.array([1000], np.int32))[0]
    schema, odd = pa.schema((name, pa.string()) for name in names), arrays.from_texts(odd_starts).cast(pa.string())
    options = (
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=MAX_ROW_BYTES + 2 * _BLOCK),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=schema),
    )

    def parse(block: pa.Buffer, skipped: int) -> pa.Table:
        table = pyarrow.csv.read_csv(block, *options)[skipped:]
        starts = table[0].filter(pc.less(pc.binary_length(table[0]), shortish))
        if pc.any(pc.is_in(pc.utf8_lower(pc.utf8_trim(starts, " :\t")), odd)).as_py() or _has_blank_row(table):
            raise _Irregular
        return table

    def write(parsed: list[Future[pa.Table]]) -> int:
        writer.write_table(group := pa.concat_tables(part.result() for part in parsed))
        return len(group)

    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}  # compressing is too slow
    blocks, written = enumerate(_whole_rows(path, ord(separator), progress)), list[Future[int]]()
    try:
        with (
            pq.ParquetWriter(out, schema, **plain) as writer,
            ThreadPoolExecutor(1) as parser,
            ThreadPoolExecutor(1) as pen,
        ):
            while parsed := [parser.submit(parse, block, i == 0) for i, block in islice(blocks, _GROUP_BLOCKS)]:
                written.append(pen.submit(write, parsed))
                written[max(len(written) - 3, 0)].result()  # so that reading does not run far ahead
        return sum(group.result() for group in written)
    except (_Irregular, pa.ArrowInvalid):
        return None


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
                data = data[: len(data) - len(held)].replace(b"\r\n", b"\n").replace(b"\r", b"\n") + held
            data = data if block else data.removesuffix(b"\n") + b"\n"
            end = _last_row_end(data, separator)
            rest = data[end:]
            if len(rest) > (MAX_ROW_BYTES - _BLOCK if block else 0):
                raise _Irregular
            if end:
                yield pa.py_buffer(data)[:end]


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
