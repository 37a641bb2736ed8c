"""Split text into words, fast: Arrow cuts and counts chunks, and each distinct chunk is looked at once."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.corpus.cleaning import Cleaning, words_of
from embedx.datasets.limits import check_vocabulary

_HTML_NAMES = (
    "a|abbr|b|blockquote|body|br|center|code|dd|del|div|dl|dt|em|font|h[1-6]|head|hr|html|i|img|kbd|li|link|meta|ol|"
    "p|pre|s|small|span|strike|strong|sub|sup|table|tbody|td|th|thead|title|tr|tt|u|ul|article|section|nav|figure"
)
# Only known tags with well-formed attributes, so that `a <b and c> d` stays.
_HTML = (
    r"(?is)<!--.*?-->|<!doctype[^>]*>|<script\b.*?</script>|<style\b.*?</style>|"
    rf"""</?(?:{_HTML_NAMES})(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))*\s*/?>"""
)
_ENTITY = re.compile(rb"&#?\w+;")


def without_html(texts: pa.Array) -> pa.Array:
    data = texts.buffers()[2].to_pybytes()
    if b"<" in data:
        texts = pc.replace_substring_regex(texts, _HTML, " ")
    if not _ENTITY.search(data):
        return texts
    marked = pc.match_substring(texts, "&")
    plain = [_ENTITY.sub(_character, text.encode()).decode() for text in texts.filter(marked).to_pylist()]
    return pc.replace_with_mask(texts, marked, arrays.from_texts(plain).cast(texts.type))


def _character(entity: re.Match[bytes]) -> bytes:
    return html.unescape(entity[0].decode()).encode()


def _simpler(cleaning: Cleaning) -> bytes:
    """A table that lowers ASCII letters and blanks the marks that no word holds, which leaves far fewer chunks."""
    kept = [chr(b) if cleaning.keep_case else chr(b).lower() for b in range(128)]
    blanked = [c if c.isalnum() or c in "'+#" or cleaning.keep_punctuation else " " for c in kept]
    return "".join(blanked).encode() + bytes(range(128, 256))


@dataclass(frozen=True)
class Chunks:
    """Texts cut at spaces: text `i` is `distinct[codes[offsets[i]:offsets[i + 1]]]`."""

    distinct: pa.Array
    codes: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, lists: pa.Array) -> "Chunks":
        encoded = lists.flatten().dictionary_encode()
        return cls(encoded.dictionary, arrays.to_numpy(encoded.indices), arrays.to_numpy(lists.offsets))


def cut(texts: pa.Array, cleaning: Cleaning) -> Chunks:
    """Holds the interpreter only briefly, so batches can be cut side by side. `texts` has no nulls."""
    texts = (texts if cleaning.keep_html else without_html(texts)).cast(pa.large_string())
    bounds = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset : texts.offset + len(texts) + 1]
    data = texts.buffers()[2].to_pybytes().translate(_simpler(cleaning))
    return Chunks.of(pc.ascii_split_whitespace(arrays.from_utf8(data, bounds)))


class Lexicon:
    """Numbers words in the order that they are first met."""

    def __init__(self, cleaning: Cleaning) -> None:
        self.cleaning = cleaning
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
        check_vocabulary(len(self.words))
        starts = arrays.offsets_of(self._sizes)
        for batch, own in zip(batches, np.split(numbers, np.cumsum([len(b.distinct) for b in batches])), strict=False):
            if (self._sizes[own] == 1).all():
                yield self._ids[starts[own]][batch.codes], np.diff(batch.offsets)
            else:
                places, ends = arrays.runs(starts[own][batch.codes], self._sizes[own][batch.codes])
                yield self._ids[places], np.diff(ends[batch.offsets])

    def split(self, chunk: str) -> list[str]:
        return words_of(chunk, self.cleaning)

    def _learn(self, chunks: pa.Array) -> None:
        """A chunk of ASCII letters and digits is a word as it stands; only the others need Python."""
        odd = arrays.to_numpy(pc.indices_nonzero(pc.invert(pc.ascii_is_alnum(chunks))))
        odd = np.arange(len(chunks)) if self.cleaning.changes_words else odd
        split = list(map(self.split, chunks.take(arrays.from_numpy(odd)).to_pylist()))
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
