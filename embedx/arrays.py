"""Between Arrow, NumPy and Python lists, without the import of pandas that pyarrow's own conversions trigger."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa


def to_numpy(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A read-only view of a numeric column without nulls."""
    return np.from_dlpack(column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column)


def from_numpy(values: np.ndarray) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def from_texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    return from_utf8(b"".join(encoded), offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded))))


def from_utf8(data: bytes, offsets: np.ndarray) -> pa.Array:
    """The texts `data[offsets[i]:offsets[i + 1]]`; `offsets` is int64."""
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where runs of these lengths start, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def runs(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ranges `starts[i]:starts[i] + lengths[i]` one after another, and their offsets."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]), offsets


def largest(values: np.ndarray, k: int) -> np.ndarray:
    """The places of the `k` largest values, the largest first and of equal ones the earliest."""
    peaks = np.maximum.reduceat(values, np.arange(0, len(values), 512))
    floor = np.partition(peaks, -k)[-k] if len(peaks) >= k else -np.inf  # at least k values reach it
    places = np.flatnonzero(values >= floor)
    return places[np.argsort(-values[places], kind="stable")[:k]]


def from_lists(lists: Sequence[Sequence[str]]) -> pa.Array:
    offsets = offsets_of(np.array([len(texts) for texts in lists], np.int64))
    return pa.LargeListArray.from_arrays(from_numpy(offsets), from_texts([text for texts in lists for text in texts]))
