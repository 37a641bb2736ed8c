"""Tokens made of parts. A token's vector is the mean of its parts': n-grams and the word itself, or tags."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from embedx import arrays
from embedx.corpus.cleaning import Cleaning


@dataclass(frozen=True)
class Ngrams:
    """Character n-grams, hashed into buckets exactly as fastText does."""

    shortest: int
    longest: int
    buckets: int

    def spelled(self, word: str) -> list[str]:
        """One word's n-grams, in the order in which `of` gives them."""
        marked = f"<{word}>"
        sizes = range(self.shortest, self.longest + 1)
        return [marked[at : at + n] for n in sizes for at in range(n == 1, len(marked) - n + (n > 1))]

    def of(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays with an entry for each n-gram: the index of its word, and its bucket."""
        data = np.frombuffer("".join(f"<{word}>" for word in words).encode(), np.int8)
        lengths = np.array([len(word) + 2 for word in words], np.int64)
        bounds = np.append(np.flatnonzero(data >= -64), len(data))  # UTF-8 continuation bytes are -128 to -65
        owners = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
        ends = arrays.offsets_of(lengths)
        position = np.arange(len(owners))
        room, is_first = ends[1:][owners] - position, position == ends[:-1][owners]
        hashes = np.full(len(owners), 2166136261, np.uint32)
        found = []
        for n in range(1, self.longest + 1):
            starts = np.flatnonzero(room >= n)
            _hash_characters(hashes, starts, data, bounds[starts + n - 1], bounds[starts + n])
            if n >= self.shortest:
                kept = starts[~is_first[starts] & (room[starts] > 1)] if n == 1 else starts  # no lone < or >
                found.append((owners[kept], (hashes[kept] % self.buckets).astype(np.int32)))
        return np.concatenate([owner for owner, _ in found]), np.concatenate([bucket for _, bucket in found])


def _hash_characters(hashes: np.ndarray, rows: np.ndarray, data: np.ndarray, at: np.ndarray, end: np.ndarray) -> None:
    """Extend FNV-1a hashes by one character each. fastText widens bytes with their sign, so this does too."""
    while len(rows):
        hashes[rows] = (hashes[rows] ^ data[at].astype(np.uint32)) * np.uint32(16777619)
        more = at + 1 < end
        rows, at, end = rows[more], at[more] + 1, end[more]


@dataclass(frozen=True)
class Parts:
    """The learned parts: `keys[i]` has the vector `vectors[rows[i]]`. Parts that were never seen are not kept."""

    keys: np.ndarray  # sorted: the buckets of n-grams, or else names such as "tag 51"
    rows: np.ndarray
    vectors: np.ndarray
    ngrams: Ngrams | None = None
    cleaning: Cleaning | None = None  # for documents, whose parts are words: how a text becomes those

    def has(self, keys: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.keys, keys, "right") > np.searchsorted(self.keys, keys)

    def lookup(self, keys: np.ndarray) -> np.ndarray:
        """The rows of those keys that are known."""
        return self.rows[np.searchsorted(self.keys, keys[self.has(keys)])]

    def compose(self, keys: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray | None:
        """The mean of these parts, an unknown one counting as zero; None if all are unknown."""
        rows, weights = self.lookup(keys), np.ones(len(keys)) if weights is None else weights
        return (weights[self.has(keys)] @ self.vectors[rows] / len(keys)).astype(np.float32) if len(rows) else None

    def save(self, folder: Path) -> None:
        keys = arrays.from_texts(self.keys.tolist()) if self.ngrams is None else arrays.from_numpy(self.keys)
        pq.write_table(
            pa.Table.from_arrays([keys, arrays.from_numpy(self.rows)], ["key", "row"]), folder / "parts.parquet"
        )
        np.save(folder / "parts.npy", self.vectors)
        described = {"ngrams": self.ngrams and asdict(self.ngrams), "cleaning": self.cleaning and asdict(self.cleaning)}
        (folder / "parts.json").write_text(json.dumps(described), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Parts":
        ngrams, cleaning = json.loads((folder / "parts.json").read_text("utf-8")).values()
        with pq.ParquetFile(folder / "parts.parquet") as file:
            keys, rows = file.read().columns
        return cls(
            arrays.to_numpy(keys) if ngrams else np.array(keys.to_pylist(), object),
            arrays.to_numpy(rows),
            np.load(folder / "parts.npy", "r"),
            ngrams and Ngrams(**ngrams),
            cleaning and Cleaning(**cleaning),
        )
