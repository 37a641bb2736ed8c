"""How tokens are spelled for gensim and fastText, which know parts only as character n-grams."""

from dataclasses import dataclass

import numpy as np

from embedx.embedding.parts import Ngrams, Parts
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError
from embedx.training.settings import Settings

_PRIVATE = range(0xF0000, 0x10FFFE)  # Unicode's two planes for private use


@dataclass(frozen=True)
class Spelling:
    keys: list[str]
    ngrams: Ngrams | None = None
    names: np.ndarray | None = None  # of named parts, and the bucket of each
    buckets: np.ndarray | None = None

    def parts(self, matrix: np.ndarray) -> Parts | None:
        """The learned parts, from an engine's matrix with a row for every bucket."""
        if self.ngrams is None:
            return None
        used = np.unique(self.ngrams.of(self.keys)[1]) if self.buckets is None else self.buckets
        rows = np.arange(len(used), dtype=np.int32)
        return (
            Parts(used, rows, matrix[used], self.ngrams)
            if self.names is None
            else Parts(self.names, rows, matrix[used])
        )


def spell(vocabulary: Vocabulary, settings: Settings) -> Spelling:
    """A named part becomes one private character, chosen so that no two share a bucket."""
    if vocabulary.parts is None:
        return Spelling(vocabulary.keys, settings.ngrams)
    names, owners, numbers = vocabulary.numbered_parts()
    ngrams = Ngrams(1, 1, 8 * len(names) + 1)
    buckets, first = np.unique(ngrams.of([chr(code) for code in _PRIVATE])[1], return_index=True)
    if len(buckets) < len(names):
        raise EmbedxError(f"{len(names):,} different parts are too many for {settings.engine}. Use the engine native.")
    keys = [""] * len(vocabulary)
    for owner, code in zip(owners.tolist(), first[numbers].tolist(), strict=True):
        keys[owner] += chr(_PRIVATE[code])
    return Spelling(keys, ngrams, names, buckets[: len(names)])
