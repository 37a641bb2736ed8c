"""Which rows of the input matrix make up each token."""

from dataclasses import dataclass

import numpy as np

from embedx import arrays


@dataclass(frozen=True)
class Composition:
    """Token `t` is the sum of `weights[i] * matrix[rows[i]]` for `i` in `starts[t]:starts[t + 1]`."""

    starts: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray  # how many parts each token has
    keys: np.ndarray  # the parts that occur, sorted
    key_rows: np.ndarray
    height: int  # of the matrix


def compose(tokens: int, owners: np.ndarray, parts: np.ndarray) -> Composition:
    """Token `owners[i]` has the part numbered `parts[i]`, and as in fastText each also has a part that is itself.

    The parts that only one token has all get the same updates, so they share that token's row, with more weight.
    For n-grams this halves the matrix.
    """
    keys, uses = np.unique(parts, return_counts=True)
    places = np.zeros(keys.max(initial=0) + 1, np.int32)
    places[keys] = np.arange(len(keys))
    index, shared = places[parts], uses > 1
    key_rows = (tokens - 1 + np.cumsum(shared)).astype(np.int32)
    is_shared = shared[index]
    key_rows[index[~is_shared]] = owners[~is_shared]
    private = np.bincount(owners[~is_shared], minlength=tokens) + 1
    everyone = np.arange(tokens, dtype=np.int32)
    holders = np.concatenate([everyone, owners[is_shared]])
    order = np.argsort(holders, kind="stable")
    rows = np.concatenate([everyone, key_rows[index[is_shared]]])[order]
    starts = arrays.offsets_of(np.bincount(holders, minlength=tokens))
    sizes = (np.bincount(owners, minlength=tokens) + 1).astype(np.float32)
    weights = np.repeat(1 / sizes, np.diff(starts))
    weights[starts[:-1]] *= private
    return Composition(starts, rows, weights, sizes, keys, key_rows, tokens + int(shared.sum()))
