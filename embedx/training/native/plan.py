"""What the kernel is given."""

from typing import NamedTuple

import numpy as np

AHEAD = 4  # positions whose rows are being fetched while one is trained
CROWD_PLACES = 1 << 13
CBOW_REPEATS = 3  # how often, on average, a token can be in a context before steps are shortened


class Plan(NamedTuple):
    """Shared by all threads, which write to the matrices without locks."""

    tokens: np.ndarray
    offsets: np.ndarray
    keep: np.ndarray  # each token's chance to survive subsampling, in 2**31
    alias: np.ndarray
    inputs: int  # the address of the matrix
    outputs: int
    size: int  # bytes in a row
    rows_per_byte: int  # times 2**32, to divide by multiplying
    window: int
    negative: int
    block: int  # sources that take one step together
    crowd: int  # other holders of a part, beyond which it takes only a share of a change
    cbow: bool
    unordered: bool
    has_parts: bool
    starts: np.ndarray  # token t has the entries starts[t]:starts[t + 1] of the next two
    parts: np.ndarray  # addresses of input rows
    weights: np.ndarray  # in the token's vector
    says: np.ndarray  # each token's weight in CBOW's mean, which as in fastText is over all the parts in the context
    stop: np.ndarray  # set its one byte to cancel


class Scratch(NamedTuple):
    """One thread's own memory."""

    chosen: np.ndarray  # the span's tokens
    ends: np.ndarray
    sources: np.ndarray  # for each of them, the address of its vector
    targets: np.ndarray  # for the coming positions, the addresses of the true output row and the negatives
    unused: int  # a row of zeros that stands for a missing target
    pulls: int
    mean: np.ndarray  # holds the address of CBOW's slot
    says: np.ndarray  # of the context at hand
    shares: np.ndarray  # of a change, for the rows at hand
    holders: np.ndarray  # how many tokens in the window hold each input row
    others: np.ndarray  # the most that held it at once, less one, since none did
    slots: int  # a ring of slots for the tokens in the window
    slot_mask: int
