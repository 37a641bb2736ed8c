"""The random choices. Each is a hash of a counter, so it does not depend on how the work is split among threads."""

import numpy as np
from numba import uint64

from embedx.training.native.updates import inner


@inner
def random_bits(salt: int, counter: int) -> int:
    """SplitMix64."""
    z = uint64(salt) + uint64(counter) * uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return z ^ (z >> uint64(31))


@inner
def below(bits: int, bound: int) -> int:
    """A number under `bound`, from the upper half of the bits."""
    return np.int64(((bits >> uint64(32)) * uint64(bound)) >> uint64(32))  # type: ignore[return-value]


@inner
def draw(alias: np.ndarray, bits: int) -> int:
    """From Walker's alias table, whose rows are (threshold, other token)."""
    token = uint64(below(bits, len(alias)))
    other = np.int64(alias[token, 1])
    return np.int64(token) if np.uint32(bits) < alias[token, 0] else other  # type: ignore[return-value]


@inner
def _kept(tokens: np.ndarray, keep: np.ndarray, salt: int, at: int) -> bool:
    """The last entry of `keep` is 0, for all the tokens under the minimum count."""
    return np.int64(random_bits(salt, at) >> uint64(33)) < keep[uint64(min(tokens[uint64(at)], len(keep) - 1))]


@inner
def select(
    tokens: np.ndarray,
    offsets: np.ndarray,
    keep: np.ndarray,
    salt: int,
    span: tuple[int, int, int],
    window: int,
    chosen: np.ndarray,
    ends: np.ndarray,
) -> tuple[int, int, int]:
    """Copy the tokens that survive subsampling to `chosen`, and where their sentences end to `ends`.

    `span` is (start, stop, the sentence at start). A sentence that runs over either edge brings a window of context
    along. Returns where the span itself begins and ends in `chosen`, and the number of sentences.
    """
    start, stop, sentence = span
    at, first = start, 0
    while at > offsets[sentence] and first < window:
        at -= 1
        first += _kept(tokens, keep, salt, at)
    count = sentences = end = 0
    while at < stop:
        end = offsets[sentence + sentences + 1]
        for position in range(at, min(end, stop)):
            chosen[uint64(count)] = tokens[uint64(position)]
            count += _kept(tokens, keep, salt, position)
        at = min(end, stop)
        ends[sentences] = count
        sentences += 1
    last = count
    while at < end and count < last + window:
        chosen[count] = tokens[at]
        count += _kept(tokens, keep, salt, at)
        at += 1
    ends[sentences - 1] = count
    return first, last, sentences


@inner
def shuffle(chosen: np.ndarray, begin: int, end: int, salt: int) -> None:
    for i in range(begin + 1, end):
        j = begin + below(random_bits(salt, i), i - begin + 1)
        chosen[i], chosen[j] = chosen[j], chosen[i]
