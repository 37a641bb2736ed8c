"""Tokens made of parts. A token's vector is the mean of its parts': n-grams and the word itself, or tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embedx import arrays


@dataclass(frozen=True)
class Ngrams:
    """Character n-grams, hashed into buckets exactly as fastText does."""

    shortest: int
    longest: int
    buckets: int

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

    def lookup(self, keys: np.ndarray) -> np.ndarray:
        """The rows of those keys that are known."""
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return self.rows[places[self.keys[places] == keys]] if len(self.keys) else self.rows

    def compose(self, keys: np.ndarray) -> np.ndarray | None:
        """The mean of these parts, an unknown one counting as zero; None if all are unknown."""
        rows = self.lookup(keys)
        return self.vectors[rows].sum(axis=0) / np.float32(len(keys)) if len(rows) else None

    def save(self, folder: Path) -> None:
        for name in ("keys", "rows", "vectors"):
            np.save(folder / f"part_{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path, ngrams: Ngrams | None) -> "Parts":
        keys, rows, vectors = (np.load(folder / f"part_{name}.npy", "r") for name in ("keys", "rows", "vectors"))
        return cls(keys, rows, vectors, ngrams)
