"""Write a model's vectors in the formats that other tools read."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx import arrays
from embedx.embedding.fasttext_file import write_fasttext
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
    space = arrays.from_texts([" "]).cast(pa.string())[0]
    for keys, vectors in _blocks(model):
        bounds = arrays.from_numpy(np.arange(len(keys) + 1, dtype=np.int32) * model.dimension)
        rows = pa.ListArray.from_arrays(bounds, arrays.from_numpy(vectors.ravel()).cast(pa.string()))
        lines = pc.binary_join(rows, space).to_pylist()
        file.write("".join(f"{key} {line}\n" for key, line in zip(keys, lines, strict=True)).encode())


def write_bin(model: Model, file: IO[bytes]) -> None:
    """fastText's format for a subword model, and word2vec's for any other."""
    if model.parts and model.parts.ngrams:
        write_fasttext(model, file)
        return
    file.write(f"{len(model)} {model.dimension}\n".encode())
    for keys, vectors in _blocks(model):
        rows = zip(keys, vectors.astype("<f4"), strict=True)
        file.write(b"".join(key.encode() + b" " + vector.tobytes() + b"\n" for key, vector in rows))


def vector_table(model: Model) -> pa.Table:
    """item, the details, then d1, d2, ..."""
    numbers = {f"d{i + 1}": arrays.from_numpy(column) for i, column in enumerate(model.vectors.T)}
    columns = {"item": model.vocabulary.column}
    for name, values in model.vocabulary.details.items():
        columns[unique_name(name, columns | numbers)] = values
    columns |= numbers
    return pa.Table.from_arrays(list(columns.values()), list(columns))


WRITERS: dict[str, Callable[[Model, IO[bytes]], None]] = {
    ".vec": write_vec,
    ".bin": write_bin,
    ".csv": lambda model, file: write_csv(vector_table(model), file),
    ".parquet": lambda model, file: pq.write_table(vector_table(model), file),
}


def writer_for(path: Path) -> Callable[[Model, IO[bytes]], None]:
    if path.suffix.lower() not in WRITERS:
        raise EmbedxError(f"{quoted(path.name)} does not name a format. End it in {listing(list(WRITERS), 'or')}.")
    return WRITERS[path.suffix.lower()]
