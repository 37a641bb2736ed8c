"""fastText's .bin format, version 12."""

import struct
from typing import IO

import numpy as np

from embedx.embedding.model import Model
from embedx.embedding.parts import Ngrams, Parts

_MAGIC, _VERSION = 793712314, 12
_LOSSES = {"hs": 1, "ns": 2, "softmax": 3}
_MODELS = {"cbow": 1, "skipgram": 2}
_BLOCK_ROWS = 2048


def write_fasttext(model: Model, file: IO[bytes]) -> None:
    """Enough to look up any word. Unused buckets are zeros, and so is the output matrix, which only training needs."""
    parts, settings, counts = model.parts, model.origin["settings"], model.vocabulary.counts
    assert parts and parts.ngrams
    ngrams, size, dimension = parts.ngrams, len(model), model.dimension
    file.write(struct.pack("<2i", _MAGIC, _VERSION))
    file.write(struct.pack("<5i", dimension, *(settings[key] for key in ("window", "epochs", "min_count", "negative"))))
    file.write(struct.pack("<3i", 1, _LOSSES[settings["loss"]], _MODELS[settings["model"]]))
    file.write(struct.pack("<4id", ngrams.buckets, ngrams.shortest, ngrams.longest, 100, settings["sample"]))
    file.write(struct.pack("<3i2q", size, size, 0, counts.sum(), -1))
    for key, count in zip(model.vocabulary.keys, counts.tolist(), strict=True):
        file.write(key.encode() + struct.pack("<xqb", count, 0))
    file.write(struct.pack("<?2q", False, size + ngrams.buckets, dimension))
    for start in range(0, size, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        file.write(_own_rows(parts, ngrams, model.vocabulary.keys[block], model.vectors[block]).astype("<f4").data)
    for start in range(0, ngrams.buckets, _BLOCK_ROWS):
        rows = np.zeros((min(_BLOCK_ROWS, ngrams.buckets - start), dimension), "<f4")
        used = slice(*np.searchsorted(parts.keys, [start, start + len(rows)]))
        rows[parts.keys[used] - start] = parts.vectors[parts.rows[used]]
        file.write(rows.data)
    file.write(struct.pack("<?2q", False, size, dimension))
    file.write(bytes(4 * size * dimension))


def _own_rows(parts: Parts, ngrams: Ngrams, words: list[str], vectors: np.ndarray) -> np.ndarray:
    """The rows that give `vectors` when averaged with the words' n-grams."""
    owners, buckets = ngrams.of(words)
    own = vectors.astype(np.float64) * (1 + np.bincount(owners, minlength=len(words)))[:, None]
    np.subtract.at(own, owners, parts.vectors[parts.lookup(buckets)].astype(np.float64))
    return own
