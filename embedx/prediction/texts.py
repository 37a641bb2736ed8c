"""Texts as words, as sparse rows of TF-IDF, and as vectors."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy import sparse

from embedx import arrays
from embedx.corpus.cleaning import Cleaning
from embedx.corpus.corpus import Corpus
from embedx.corpus.words import Lexicon, cut
from embedx.embedding.model import Model, unit
from embedx.embedding.parts import Ngrams
from embedx.embedding.vocabulary import Vocabulary
from embedx.prediction.learners import State

BUCKETS = 1 << 22
_LETTERS = Ngrams(3, 5, BUCKETS)
_STEM = 5
_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*")
_BORROWED_WORDS = 50_000


class _Characters(Lexicon):
    """Chinese and Japanese have no spaces, so characters serve as words, and pairs of them catch most real ones."""

    def split(self, chunk: str) -> list[str]:
        return super().split(_CHARACTER.sub(r" \g<0> ", chunk) if not chunk.isascii() else chunk)


@dataclass(frozen=True, eq=False)
class Texts:
    """Text `i` is the words numbered `ids[offsets[i]:offsets[i + 1]]`. Columns read together share `words`."""

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @staticmethod
    def read(*columns: pa.Array) -> "list[Texts]":
        lexicon = _Characters(Cleaning())
        encoded = list(lexicon.encode([cut(column, lexicon.cleaning) for column in columns]))
        words = lexicon.words.to_pylist()
        return [Texts(words, ids, arrays.offsets_of(lengths)) for ids, lengths in encoded]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def spelled(self) -> list[str]:
        """Each text as its words with spaces between."""
        words = arrays.from_texts(self.words).take(arrays.from_numpy(self.ids))
        return pc.binary_join(
            pa.LargeListArray.from_arrays(arrays.from_numpy(self.offsets), words), arrays.from_texts([" "])[0]
        ).to_pylist()

    def take(self, rows: np.ndarray) -> "Texts":
        places, offsets = arrays.runs(self.offsets[rows], self.lengths[rows])
        return Texts(self.words, self.ids[places], offsets)

    @staticmethod
    def stacked(columns: "Sequence[Texts]") -> "Texts":
        lengths = np.concatenate([column.lengths for column in columns])
        return Texts(columns[0].words, np.concatenate([column.ids for column in columns]), arrays.offsets_of(lengths))

    @staticmethod
    def joined(columns: "Sequence[Texts]") -> "Texts":
        """Each row's texts as one."""
        mixed = Texts.stacked(columns).take(
            np.arange(len(columns) * len(columns[0])).reshape(len(columns), -1).T.ravel()
        )
        return Texts(mixed.words, mixed.ids, mixed.offsets[:: len(columns)].copy())

    def _counted(self, columns: np.ndarray, width: int) -> Any:
        counts = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, self.offsets), (len(self), width), copy=True
        )
        counts.sum_duplicates()
        return counts

    @cached_property
    def bag(self) -> Any:
        """Texts by `words`."""
        return self._counted(self.ids, len(self.words))

    def counts(self, kind: str) -> Any:
        """Texts by buckets, of "words", "stems", "pairs" of neighboring words, or runs of "letters"."""
        if kind == "letters":
            owners, buckets = _LETTERS.of(self.words)
            used, columns = np.unique(buckets, return_inverse=True)
            found = self.bag @ sparse.csr_array(
                (np.ones(len(owners), np.float32), (owners, columns)), (len(self.words), len(used))
            )
            return sparse.csr_array((found.data, used[found.indices], found.indptr), (len(self), BUCKETS))
        keys = np.array([zlib.crc32((stem(w) if kind == "stems" else w).encode()) for w in self.words], np.int64)[
            self.ids
        ]
        if kind == "pairs":
            before = np.roll(keys, 1)
            before[self.offsets[:-1][self.lengths > 0]] = 1
            keys = keys + (before * 1_000_003 >> 7)
        return self._counted(keys % BUCKETS, BUCKETS)


def stem(word: str) -> str:
    """Crude, but the same in every language."""
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]


def fit_columns(counts: Any, fewest: int = 2, most: int = 100_000) -> State:
    """The buckets that enough texts use, with their inverse document frequencies."""
    holders = np.bincount(counts.indices)
    kept = np.flatnonzero(holders >= (fewest if counts.shape[0] > 200 else 1))
    kept = np.sort(kept[np.argsort(-holders[kept], kind="stable")[:most]])
    return {
        "buckets": kept.astype(np.int32),
        "rarity": (1 + np.log((1 + counts.shape[0]) / (1 + holders[kept]))).astype(np.float32),
    }


def narrowed(counts: Any, columns: State) -> Any:
    """Only the kept buckets, as columns from 0."""
    place = np.full(counts.shape[1], -1, np.int32)
    place[columns["buckets"]] = np.arange(len(columns["buckets"]))
    own = place[counts.indices]
    kept = own >= 0
    starts = arrays.offsets_of(kept)[counts.indptr].astype(np.int32)
    return sparse.csr_array((counts.data[kept], own[kept], starts), (counts.shape[0], len(columns["buckets"])))


def tfidf(counts: Any, columns: State) -> Any:
    """Rows of length 1."""
    rows = narrowed(counts, columns)
    rows.data = (1 + np.log(rows.data)) * columns["rarity"][rows.indices]
    lengths = np.sqrt(row_sums(rows, rows.data**2)).astype(np.float32)
    rows.data /= np.repeat(lengths, np.diff(rows.indptr))
    return rows


def row_sums(rows: Any, values: np.ndarray) -> np.ndarray:
    """Of values that lie beside a sparse matrix's entries."""
    return np.bincount(np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), values, rows.shape[0])


def word_table(texts: Texts, chosen: Model | None, seed: int, threads: int) -> State:
    """Word vectors with their weights: from the chosen model, or else learned from these texts."""
    counts = np.bincount(texts.ids, minlength=len(texts.words))
    model = chosen or learn_vectors(texts.words, texts.ids, texts.offsets, seed, threads, words=True)
    found = [(word, model.vocabulary.lookup(word) if chosen else None) for word in texts.words]
    rows = {word: row for row, word in enumerate(model.items[: _BORROWED_WORDS if chosen else None])}
    rows |= {word: row for word, row in found if row is not None}
    vectors, uses = model.unit_vectors[list(rows.values())], dict(zip(texts.words, counts.tolist(), strict=True))
    weights = 1 / (1 + 1000 * np.array([uses.get(word, 0) for word in rows], np.float32) / max(len(texts.ids), 1))
    return {"words": list(rows), "vectors": unit(vectors - vectors.mean(axis=0)), "weights": weights}


def looked_up(words: list[str], table: State) -> tuple[np.ndarray, np.ndarray]:
    """A vector and a weight for each word. An unknown one has zeros."""
    row_of = {word: row for row, word in enumerate(table["words"])}
    rows = np.array([row_of.get(word, -1) for word in words], int)
    return table["vectors"][rows] * (rows >= 0)[:, None], table["weights"][rows] * (rows >= 0)


def text_vectors(texts: Texts, table: State) -> np.ndarray:
    vectors, weights = looked_up(texts.words, table)
    return unit(texts.bag.sqrt() @ (vectors * weights[:, None]))


def learn_vectors(
    items: list[str], ids: np.ndarray, offsets: np.ndarray, seed: int, threads: int, words: bool = False, **chosen: Any
) -> Model:
    """A model of the items that occur in these sentences, by embedx's own engine."""
    from embedx.training.presets import choose_settings
    from embedx.training.train import train_model

    counts = np.bincount(ids, minlength=len(items))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    place = np.zeros(len(items), np.int32)
    place[order] = np.arange(len(order))
    tokens, offsets = place[ids], np.unique(offsets)
    tokens.flags.writeable = offsets.flags.writeable = False  # like a stored corpus, or Numba compiles again
    names = arrays.from_texts([items[i] for i in order.tolist()])
    corpus = Corpus(
        tokens,
        offsets,
        Vocabulary(names, counts[order], counts[order], {}, cleaning=Cleaning() if words else None),
        False,
        {},
        [],
    )
    least = min(2, int(counts[order[:2]].min())) if words else 1
    return train_model(
        corpus,
        choose_settings(
            corpus, "quick" if words else "balanced", min_count=least, seed=seed, threads=threads, **chosen
        ),
        Path(),
    )
