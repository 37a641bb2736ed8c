"""fastText's .bin format: written as version 12, and read from version 11 on."""

import mmap
import struct
from pathlib import Path
from typing import IO, Any

import numpy as np

from embedx.embedding.model import Model
from embedx.embedding.parts import Ngrams, Parts
from embedx.errors import EmbedxError, quoted

MAGIC, _VERSION = struct.pack("<i", 793712314), 12
_LOSSES = {"hs": 1, "ns": 2, "softmax": 3, "ova": 4}
_MODELS = {"cbow": 1, "skipgram": 2, "supervised": 3}
_BLOCK_ROWS = 2048


def write_fasttext(model: Model, file: IO[bytes]) -> None:
    """Enough to look up any word. Unused buckets are zeros, and so is the output matrix, which only training needs."""
    parts, settings, counts = model.parts, model.origin["settings"], model.vocabulary.counts
    assert parts and parts.ngrams
    ngrams, size, dimension = parts.ngrams, len(model), model.dimension
    file.write(MAGIC + struct.pack("<i", _VERSION))
    file.write(struct.pack("<5i", dimension, *(settings[key] for key in ("window", "epochs", "min_count", "negative"))))
    file.write(struct.pack("<3i", 1, _LOSSES[settings["loss"]], _MODELS[settings["model"]]))
    file.write(struct.pack("<4id", ngrams.buckets, ngrams.shortest, ngrams.longest, 100, settings["sample"]))
    file.write(struct.pack("<3i2q", size, size, 0, counts.sum(), -1))
    for key, count in zip(model.vocabulary.keys, counts.tolist(), strict=True):
        file.write(key.encode() + struct.pack("<xqb", count, 0))
    file.write(struct.pack("<?2q", False, size + ngrams.buckets, dimension))
    for start in range(0, size, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        sums, numbers = _ngram_sums(parts, ngrams, model.vocabulary.keys[block])
        file.write((model.vectors[block] * (1 + numbers) - sums).astype("<f4").data)  # averages back to the vector
    for start in range(0, ngrams.buckets, _BLOCK_ROWS):
        rows = np.zeros((min(_BLOCK_ROWS, ngrams.buckets - start), dimension), "<f4")
        used = slice(*np.searchsorted(parts.keys, [start, start + len(rows)]))
        rows[parts.keys[used] - start] = parts.vectors[parts.rows[used]]
        file.write(rows.data)
    file.write(struct.pack("<?2q", False, size, dimension))
    file.write(bytes(4 * size * dimension))


def _ngram_sums(parts: Parts, ngrams: Ngrams, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the sum of its n-grams' rows, and as a column how many there are."""
    from scipy.sparse import csr_array

    owners, buckets = ngrams.of(words)
    known = parts.has(buckets)
    rows, index = np.unique(parts.lookup(buckets), return_inverse=True)
    uses = csr_array((np.ones(len(index)), (owners[known], index)), (len(words), len(rows)))
    return uses @ parts.vectors[rows], np.bincount(owners, minlength=len(words))[:, None]


def read_fasttext(path: Path) -> tuple[list[str], np.ndarray, np.ndarray, Parts | None, dict[str, Any]]:
    """The words, their counts and vectors, the n-grams, and the settings that it was trained with."""
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        version, dim, window, epochs, min_count, negative, _, loss, kind = struct.unpack_from("<9i", data, 4)
        buckets, shortest, longest, _, sample, entries, size, _, _, pruned = struct.unpack_from("<4id3i2q", data, 40)
        words, counts, at = _read_dictionary(data, entries)
        quantized, height, width = struct.unpack_from("<?2q", data, at + 8 * max(pruned, 0))
        if quantized or pruned > 0:
            raise EmbedxError(f"{quoted(path.name)} is a compressed fastText model. Use its .bin or .vec instead.")
        matrix = np.frombuffer(data, "<f4", height * width, at + 17).reshape(size + buckets, dim)
        names = {"loss": list(_LOSSES)[loss - 1], "model": list(_MODELS)[kind - 1]}
    except (struct.error, ValueError, IndexError, OverflowError) as error:
        raise EmbedxError(f"{quoted(path.name)} is damaged or cut short. Download it again.") from error
    settings = names | {
        "window": window,
        "epochs": epochs,
        "min_count": min_count,
        "negative": negative,
        "sample": sample,
    }
    rows = [i for i in range(size) if words[i] != "</s>"]  # fastText's mark for a line end
    words, vectors, parts = [words[i] for i in rows], matrix[rows], None
    if longest and buckets and not (version == 11 and names["model"] == "supervised"):
        ngrams, keys = Ngrams(shortest, longest, buckets), np.flatnonzero(matrix[size:].any(axis=1))
        parts = Parts(keys, np.arange(len(keys)), matrix[size + keys], ngrams)
        for start in range(0, len(words), _BLOCK_ROWS):
            sums, numbers = _ngram_sums(parts, ngrams, words[start : start + _BLOCK_ROWS])
            vectors[start : start + len(sums)] = (vectors[start : start + len(sums)] + sums) / (1 + numbers)
    return words, np.array(counts)[rows], vectors, parts, settings


def _read_dictionary(data: mmap.mmap, entries: int) -> tuple[list[str], list[int], int]:
    words, counts, at = [], [], 92
    for _ in range(entries):
        if (end := data.find(b"\0", at)) < 0:
            raise ValueError
        words.append(data[at:end].decode(errors="replace"))
        counts.append(struct.unpack_from("<q", data, end + 1)[0])
        at = end + 10
    return words, counts, at
