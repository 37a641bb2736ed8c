"""Write a model's vectors in the formats that other tools read."""

import re
from collections.abc import Callable, Container, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx import arrays
from embedx.embedding.formats.fasttext_file import write_fasttext
from embedx.embedding.model import Model
from embedx.errors import EmbedxError, listing, quoted
from embedx.files import unique_name, write_csv

_BLOCK_ROWS = 4096


def _blocks(model: Model) -> Iterator[tuple[list[str], np.ndarray]]:
    for start in range(0, len(model), _BLOCK_ROWS):
        yield model.vocabulary.keys[start : start + _BLOCK_ROWS], model.vectors[start : start + _BLOCK_ROWS]


def write_vec(model: Model, file: IO[bytes]) -> None:
    """word2vec text, with the fewest digits that give back each number exactly."""
    file.write(f"{len(model)} {model.dimension}\n".encode())
    for keys, vectors in _blocks(model):
        file.write("".join(f"{key} {line}\n" for key, line in zip(keys, _lines(vectors, " "), strict=True)).encode())


def _lines(vectors: np.ndarray, separator: str) -> list[str]:
    bounds = arrays.from_numpy(np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1])
    rows = pa.ListArray.from_arrays(bounds, arrays.from_numpy(vectors.ravel()).cast(pa.string()))
    return pc.binary_join(rows, arrays.from_texts([separator]).cast(pa.string())[0]).to_pylist()


def write_projector_vectors(model: Model, file: IO[bytes]) -> None:
    for _, vectors in _blocks(model):
        file.write("".join(f"{line}\n" for line in _lines(vectors, "\t")).encode())


def write_projector_metadata(model: Model, file: IO[bytes]) -> None:
    """The Projector wants a header if and only if there are several columns, and has no quoting."""
    columns = _described(model, ())
    rows = zip(*(column.to_pylist() for column in columns.values()), strict=True)
    for row in chain([list(columns)] if len(columns) > 1 else [], rows):
        cells = (re.sub(r"[\t\r\n]", " ", "" if cell is None else str(cell)) for cell in row)
        line = "\t".join(cells)
        file.write(f"{line if line.strip() else '(space)'}\n".encode())  # it would skip a blank line


def _described(model: Model, taken: Container[str]) -> dict[str, pa.Array]:
    """The items and their details. For IDs, the count is one of those."""
    vocabulary, columns = model.vocabulary, {"item": model.vocabulary.column}
    counts = [("count", arrays.from_numpy(vocabulary.counts))] * (vocabulary.counted and not vocabulary.words)
    for name, values in [*vocabulary.details.items(), *counts]:
        columns[unique_name(f"{name} (detail)" if name in taken else name, columns)] = values
    return columns


def write_bin(model: Model, file: IO[bytes]) -> None:
    """fastText's format for a subword model, and word2vec's for any other."""
    if model.parts and model.parts.ngrams:
        write_fasttext(model, file)
    else:
        write_word2vec(model, file)


def write_word2vec(model: Model, file: IO[bytes]) -> None:
    file.write(f"{len(model)} {model.dimension}\n".encode())
    for keys, vectors in _blocks(model):
        rows = zip(keys, vectors.astype("<f4"), strict=True)
        file.write(b"".join(key.encode() + b" " + vector.tobytes() + b"\n" for key, vector in rows))


def vector_table(model: Model) -> pa.Table:
    """item, the details, then d1, d2, ..."""
    numbers = {f"d{i + 1}": arrays.from_numpy(column) for i, column in enumerate(model.vectors.T)}
    columns = _described(model, numbers) | numbers
    return pa.Table.from_arrays(list(columns.values()), list(columns))


WRITERS: dict[str, Callable[[Model, IO[bytes]], None]] = {
    ".vec": write_vec,
    ".bin": write_bin,
    ".w2v": write_word2vec,
    ".tsv": write_projector_vectors,
    ".csv": lambda model, file: write_csv(vector_table(model), file),
    ".parquet": lambda model, file: pq.write_table(vector_table(model), file),
}


def writer_for(path: Path) -> Callable[[Model, IO[bytes]], None]:
    if path.suffix.lower() not in WRITERS:
        raise EmbedxError(f"{quoted(path.name)} does not name a format. End it in {listing(list(WRITERS), 'or')}.")
    return WRITERS[path.suffix.lower()]
