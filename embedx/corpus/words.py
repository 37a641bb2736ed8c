"""Split text into words, fast: Arrow cuts and counts chunks, and Python looks at each distinct chunk once."""

import unicodedata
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
    if text.isascii() and text.isalnum():
        return [text.lower()]
    return _WORD.findall(unicodedata.normalize("NFC", text.lower()).replace("’", "'"))


@dataclass(frozen=True)
class Chunks:
    """Texts cut at spaces: text `i` is `distinct[codes[offsets[i]:offsets[i + 1]]]`."""

    distinct: list[str]
    codes: np.ndarray
    offsets: np.ndarray


def cut(texts: pa.Array) -> Chunks:
    """Holds the interpreter only briefly, so batches can be cut side by side. `texts` has no nulls."""
    texts = texts.cast(pa.large_string())
    bounds = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset : texts.offset + len(texts) + 1]
    data = texts.buffers()[2].to_pybytes().translate(_SIMPLER)
    lists = pc.ascii_split_whitespace(arrays.from_utf8(data, bounds))
    encoded = lists.flatten().dictionary_encode()
    return Chunks(encoded.dictionary.to_pylist(), arrays.to_numpy(encoded.indices), arrays.to_numpy(lists.offsets))


class Lexicon:
    """Numbers words in the order that they are first met."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}
        self._chunks: dict[str, int] = {}  # chunk -> its word's id, or ~index into _runs unless it is one word
        self._runs: list[list[int]] = []

    def encode(self, chunks: Chunks) -> tuple[np.ndarray, np.ndarray]:
        """The word ids of all texts, and the number of words in each."""
        known = self._chunks
        meanings = np.array([known[c] if c in known else self._learn(c) for c in chunks.distinct], np.int32)
        odd = np.flatnonzero(meanings < 0)
        runs = [self._runs[~meaning] for meaning in meanings[odd].tolist()]
        # Each distinct chunk stands for `sizes` ids of `pool`, from `starts` on.
        pool = np.concatenate([meanings, np.array([i for run in runs for i in run], np.int32)])
        sizes, starts = np.ones(len(meanings), np.int64), np.arange(len(meanings))
        sizes[odd] = [len(run) for run in runs]
        starts[odd] = len(meanings) + arrays.offsets_of(sizes[odd])[:-1]
        repeats = sizes[chunks.codes]
        ends = arrays.offsets_of(repeats)
        ids = pool[np.repeat(starts[chunks.codes] - ends[:-1], repeats) + np.arange(ends[-1])]
        return ids, np.diff(ends[chunks.offsets])

    def _learn(self, chunk: str) -> int:
        run = [self.ids.setdefault(word, len(self.ids)) for word in words_of(chunk)]
        if len(run) != 1:
            self._runs.append(run)
        self._chunks[chunk] = run[0] if len(run) == 1 else -len(self._runs)
        return self._chunks[chunk]
