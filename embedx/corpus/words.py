"""Split text into words, fast: Arrow cuts and counts chunks, and each distinct chunk is looked at once."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from embedx import arrays

# Letters and digits with their combining marks; apostrophes inside a word; the ends of c++ and c#.
_WORD = regex.compile(
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:'[\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*(?:(?<=\p{L})(?:\+\+|#)(?![\p{L}\p{N}]))?"
)
# Lowers ASCII letters and blanks the punctuation that no word holds, which leaves far fewer distinct chunks.
_SIMPLER = bytes(
    b if b > 127 or chr(b) in "'+#" else ord(chr(b).lower() if chr(b).isalnum() else " ") for b in range(256)
)


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case."""
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()).replace("’", "'"))


@dataclass(frozen=True)
class Chunks:
    """Texts cut at spaces: text `i` is `distinct[codes[offsets[i]:offsets[i + 1]]]`."""

    distinct: pa.Array
    codes: np.ndarray
    offsets: np.ndarray


def cut(texts: pa.Array) -> Chunks:
    """Holds the interpreter only briefly, so batches can be cut side by side. `texts` has no nulls."""
    texts = texts.cast(pa.large_string())
    bounds = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset : texts.offset + len(texts) + 1]
    data = texts.buffers()[2].to_pybytes().translate(_SIMPLER)
    lists = pc.ascii_split_whitespace(arrays.from_utf8(data, bounds))
    encoded = lists.flatten().dictionary_encode()
    return Chunks(encoded.dictionary, arrays.to_numpy(encoded.indices), arrays.to_numpy(lists.offsets))


class Lexicon:
    """Numbers words in the order that they are first met."""

    def __init__(self) -> None:
        self.words = self.chunks = arrays.from_texts([])
        self._sizes = np.empty(0, np.int32)  # the words in each chunk
        self._ids = np.empty(0, np.int32)  # those words, chunk after chunk

    def encode(self, batches: list[Chunks]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each batch, the word ids of its texts and the number of words in each.

        A call costs as much as the chunks known so far, so pass batches that hold about as many.
        """
        known = len(self.chunks)
        self.chunks, numbers = _extend(self.chunks, [batch.distinct for batch in batches])
        self._learn(self.chunks[known:])
        starts = arrays.offsets_of(self._sizes)
        for batch, own in zip(batches, np.split(numbers, np.cumsum([len(b.distinct) for b in batches])), strict=False):
            places, ends = arrays.runs(starts[own][batch.codes], self._sizes[own][batch.codes])
            yield self._ids[places], np.diff(ends[batch.offsets])

    def _learn(self, chunks: pa.Array) -> None:
        """A chunk of ASCII letters and digits is a word as it stands; only the others need Python."""
        odd = arrays.to_numpy(pc.indices_nonzero(pc.invert(pc.ascii_is_alnum(chunks))))
        split = [words_of(chunk) for chunk in chunks.take(arrays.from_numpy(odd)).to_pylist()]
        pool = pa.concat_arrays([chunks, arrays.from_texts([word for words in split for word in words])])
        sizes, starts = np.ones(len(chunks), np.int32), np.arange(len(chunks))
        sizes[odd] = [len(words) for words in split]
        starts[odd] = len(chunks) + arrays.offsets_of(sizes[odd])[:-1]
        self.words, ids = _extend(self.words, [pool.take(arrays.from_numpy(arrays.runs(starts, sizes)[0]))])
        self._sizes, self._ids = np.append(self._sizes, sizes), np.append(self._ids, ids)


def _extend(known: pa.Array, more: list[pa.Array]) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts with the new ones appended, and the place there of each text in `more`."""
    encoded = pa.concat_arrays([known, *more]).dictionary_encode()
    return encoded.dictionary, arrays.to_numpy(encoded.indices)[len(known) :]
