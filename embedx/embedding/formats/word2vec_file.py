"""Read word2vec's text and binary formats, and GloVe's, which is the text format without its header."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.datasets.limits import check_size, check_vocabulary
from embedx.datasets.streams import detect_encoding, text_blocks, unpacked, whole_lines
from embedx.errors import EmbedxError, counted, quoted
from embedx.progress import Progress, Step

HEADER = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.I)


def fields_of(line: str) -> list[str]:
    """Cut at ASCII spaces only: a no-break space can be an item."""
    return re.split(r"[ \t]+", line.strip(" \t\r"))


def trailing_numbers(line: str) -> int:
    """How many numbers end the line, after at least one field of item."""
    fields = fields_of(line)[:0:-1]
    return next((i for i, field in enumerate(fields) if not NUMBER.fullmatch(field)), len(fields))


def read_text(path: Path, progress: Progress) -> tuple[list[str], np.ndarray]:
    batches = (_filled(lines) for lines in whole_lines(text_blocks(path, detect_encoding(path), progress), path.name))
    first = next(batches, arrays.from_texts([]))
    sample = first[:200].to_pylist()
    header = HEADER.fullmatch(sample[0]) if sample else None
    sizes = sorted(map(trailing_numbers, sample[bool(header) :]))
    dimension = int(header[2]) if header else sizes[len(sizes) // 2] if len(sizes) > 2 else min(sizes, default=0)
    if not dimension:
        raise EmbedxError(f"{quoted(path.name)} holds no vectors. Each line must be an item and then its numbers.")
    check_vocabulary(int(header[1]) if header else 0)
    items: list[str] = []
    blocks = []
    for lines in chain([first[bool(header) :]], batches):
        blocks.append(_numbers(lines, dimension, path.name, len(items) + bool(header)))
        items += _items(lines, dimension)
    if header:
        _check_rows(path.name, int(header[1]), len(items))
    return items, np.concatenate(blocks)


def _filled(lines: pa.Array) -> pa.Array:
    lines = pc.ascii_trim_whitespace(lines)
    return lines.filter(pc.binary_length(lines).cast(pa.bool_()))


def _items(lines: pa.Array, dimension: int) -> Iterator[str]:
    """Whatever comes before the last `dimension` fields, spaces and all."""
    return (line.rsplit(None, dimension)[0].decode() for line in lines.cast(pa.large_binary()).to_pylist())


def _numbers(lines: pa.Array, dimension: int, source: str, before: int) -> np.ndarray:
    fields = pc.ascii_split_whitespace(lines)
    offsets = arrays.to_numpy(fields.offsets)
    try:
        if (np.diff(offsets) <= dimension).any():
            raise ValueError
        places = arrays.runs(offsets[1:] - dimension, np.full(len(lines), dimension))[0]
        numbers = arrays.to_numpy(fields.values.take(arrays.from_numpy(places)).cast(pa.float32())).reshape(
            -1, dimension
        )
        # An item may hold spaces, but if it ends in a decimal, the line has a number too many.
        longer = lines.take(arrays.from_numpy(np.flatnonzero(np.diff(offsets) > dimension + 1))).to_pylist()
        if any(re.fullmatch(r"-?\d\.\d{3,}", fields_of(line)[-dimension - 1]) for line in longer):
            raise ValueError
    except ValueError:
        row = next((i for i, line in enumerate(lines.to_pylist()) if trailing_numbers(line) != dimension), 0)
        raise EmbedxError(
            f"In {quoted(source)}, line {before + row + 1} is not an item and {counted(dimension, 'number')}. "
            "Correct the line, or export the file again."
        ) from None
    return numbers


def _check_rows(source: str, promised: int, found: int) -> None:
    if promised != found:
        raise EmbedxError(
            f"The header of {quoted(source)} promises {counted(promised, 'row')}, and there are {found:,}. "
            "The file may be cut short; download or export it again."
        )


def read_binary(path: Path, progress: Progress) -> tuple[list[str], np.ndarray]:
    with unpacked(path) as (content, file):
        rows, dimension = map(int, content.readline().split())
        check_vocabulary(rows)
        items, numbers, pending, size = [], bytearray(), b"", 4 * dimension
        while block := content.read(1 << 22):
            pending, at = pending + block, 0
            while 0 <= (space := pending.find(b" ", at)) < len(pending) - size:
                items.append(pending[at:space].lstrip(b"\n").decode(errors="replace"))  # word2vec can cut a character
                at = space + 1 + size
                numbers += pending[space + 1 : at]
            pending = pending[at:]
            check_size(path.name, content.tell(), file.tell())
            progress(Step("Reading the vectors", len(items) / max(rows, 1)))
    _check_rows(path.name, rows, len(items))
    return items, np.frombuffer(numbers, "<f4").reshape(rows, dimension)
