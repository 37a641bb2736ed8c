"""Split cells into tags, or into words, the way that words.py splits text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedx import arrays
from embedx.corpus.cleaning import Cleaning
from embedx.corpus.words import Chunks, Lexicon, cut
from embedx.datasets import sql
from embedx.datasets.rows import Rows
from embedx.datasets.tags import guess_separator
from embedx.parallel import map_ahead
from embedx.progress import Progress, Step

_MARKS = {"comma": ",", "semicolon": ";", "bar": "|", "angle": "><", "list": "\0", "none": "\0"}
_WRAPPING = {"angle": r"^<|>$", "list": r"""^[\[{]?\s*['"]?|['"]?\s*[\]}]?$"""}


class TagLexicon(Lexicon):
    def __init__(self, separator: str) -> None:
        super().__init__(Cleaning())
        self.separator = separator

    def cut(self, cells: pa.Array) -> Chunks:
        cells = pc.coalesce(cells.cast(pa.large_string()), arrays.from_texts([""])[0])
        if self.separator == "words":
            return cut(cells, self.cleaning)
        if self.separator == "space":
            return Chunks.of(pc.ascii_split_whitespace(cells))
        cells = pc.replace_substring(cells, "> <", "><") if self.separator == "angle" else cells
        if self.separator == "list":  # a comma inside quotes is part of a tag
            cells = pc.replace_substring_regex(
                cells, r"""([\[{]?\s*(?:'[^']*'|"[^"]*"|[^,]*)\s*)(?:,|([\]}]?$))""", "\\1\\2\0"
            )
        return Chunks.of(pc.split_pattern(cells, _MARKS[self.separator]))

    def split(self, chunk: str) -> list[str]:
        if self.separator == "words":
            return super().split(chunk)
        tag = re.sub(_WRAPPING.get(self.separator, "^$"), "", unicodedata.normalize("NFC", chunk).strip()).strip()
        return tag.split() if self.separator == "space" else [tag] * bool(tag)


def read_tags(rows: Rows, query: str, separator: str, progress: Progress) -> tuple[pa.Array, Any, pa.Table]:
    """For a query with a column `cell`: the tags, a sparse matrix of which rows have which, and its other columns."""
    from scipy.sparse import csr_array

    lexicon, others, waiting, codes, lengths = TagLexicon(separator), list[pa.RecordBatch](), list[Chunks](), [], []

    def number() -> None:
        for own, sizes in lexicon.encode(waiting):
            offsets = arrays.offsets_of(sizes).astype(np.int32)
            piece = csr_array((np.ones(len(own), bool), own, offsets), (len(sizes), len(lexicon.words)))
            piece.sum_duplicates()
            codes.append(piece.indices)
            lengths.append(np.diff(piece.indptr))
        waiting.clear()

    rows.database.execute("SET streaming_buffer_size = '64MB'")  # so that it reads on while tags are split here
    batches = sql.stream(rows.database, query, "Reading the tags", progress, 50_000)
    for rest, cells in map_ahead(lambda own: (own.drop_columns("cell"), lexicon.cut(own["cell"])), batches):
        others.append(rest)
        waiting.append(cells)
        if sum(len(chunks.distinct) for chunks in waiting) > 10 * len(lexicon.chunks):
            number()
        progress(Step("Reading the tags", sum(map(len, others)) / rows.count()))
    number()
    indices, offsets = np.concatenate(codes), arrays.offsets_of(np.concatenate(lengths))
    offsets = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets  # or SciPy widens the indices to match
    has = csr_array((np.ones(len(indices), bool), indices, offsets), (len(offsets) - 1, len(lexicon.words)))
    return lexicon.words, has, pa.Table.from_batches(others)


def by_count(tags: pa.Array, counts: np.ndarray) -> np.ndarray:
    """The commonest first, and equals by the alphabet."""
    alphabetical = arrays.to_numpy(pc.sort_indices(tags)).astype(np.int64)
    return alphabetical[np.argsort(-counts[alphabetical], kind="stable")]


def split_cells(column: str, cells: pa.Array, separator: str | None) -> list[tuple[str, ...]]:
    """The tags in some of the column's cells, each sorted so that their order in the file does not matter."""
    lexicon = TagLexicon(separator or guess_separator(cells.drop_null()[:5000].to_pylist(), column))
    pieces = list(lexicon.encode([lexicon.cut(cells)])) if len(cells) else []
    tags = lexicon.words.to_pylist()
    lists = (own.tolist() for codes, sizes in pieces for own in np.split(codes, np.cumsum(sizes)[:-1]))
    return [_sorted({tags[code] for code in own}) for own in lists]


def _sorted(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(tags, key=lambda tag: (len(tag) if tag.isdecimal() else 1e9, tag)))
