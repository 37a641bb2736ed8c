"""Join pairs of words that keep occurring together, such as new_york."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.words import Lexicon

MIN_PAIRS = 5
MIN_SCORE = 0.5  # normalized pointwise mutual information: 0 for chance, 1 for never apart

Block = tuple[np.ndarray, np.ndarray]  # word ids, and the lengths of their sentences


def _pairs(ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each position, its word and the next as one number; -1 at the end of a sentence."""
    pairs = np.append(ids[:-1].astype(np.int64) << 32 | ids[1:], -1)[: len(ids)]
    pairs[np.cumsum(lengths[lengths > 0]) - 1] = -1
    return pairs


class Phrases:
    """Learned from one pass over the sentences. Phrase `i` gets the id `len(words) + i`."""

    def __init__(self, lexicon: Lexicon, blocks: Iterator[Block]) -> None:
        uses: np.ndarray
        counts, pairs, uses = np.zeros(0), np.empty(0, np.int64), np.empty(0)
        waiting: list[np.ndarray] = []
        for block in chain(blocks, [None]):
            if block:
                counts = np.pad(counts, (0, len(lexicon.words) - len(counts)))
                counts += np.bincount(block[0], minlength=len(counts))
                waiting.append(_pairs(*block))
            if block is None or sum(map(len, waiting)) > len(pairs):  # merging seldom keeps the cost linear
                pairs, index = np.unique(np.concatenate([pairs, *waiting]), return_inverse=True)
                uses, waiting = np.bincount(index, np.append(uses, np.ones(len(index) - len(uses)))), []
        words, common = lexicon.words, (uses >= MIN_PAIRS) & (pairs >= 0)
        pairs, together = pairs[common], uses[common] / counts.sum()
        left, right = pairs >> 32, pairs & 0xFFFFFFFF
        score = np.log(together * counts.sum() ** 2 / counts[left] / counts[right]) / -np.log(together)
        listed = words.to_pylist()
        is_word = np.array([word[0].isalnum() for word in listed], bool)
        self.pairs = pairs[(score > MIN_SCORE) & (left != right) & is_word[left] & is_word[right]]
        self.first_id = len(words)
        joined = [f"{listed[pair >> 32]}_{listed[pair & 0xFFFFFFFF]}" for pair in self.pairs.tolist()]
        self.words = pa.concat_arrays([words, arrays.from_texts(joined)])

    def join(self, ids: np.ndarray, lengths: np.ndarray) -> Block:
        """Where pairs overlap, the one on the left wins."""
        if not len(self.pairs):
            return ids, lengths
        pairs = _pairs(ids, lengths)
        places = np.searchsorted(self.pairs, pairs).clip(max=len(self.pairs) - 1)
        found = np.flatnonzero(self.pairs[places] == pairs)
        run_starts = np.maximum.accumulate(np.where(np.diff(found, prepend=-2) > 1, found, 0))
        found = found[(found - run_starts) % 2 == 0]
        ids = ids.copy()
        ids[found] = self.first_id + places[found]
        return np.delete(ids, found + 1), lengths - np.diff(np.searchsorted(found, arrays.offsets_of(lengths)))
