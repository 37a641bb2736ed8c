"""A thread's own copy of a small network.

Threads that share a small matrix spend their time taking its cache lines from each other, and can be slower than one
thread. Instead, each trains a copy and merges what it learned every few milliseconds.
"""

import numpy as np
from numba import njit

from embedx.training.native.network import Network, aligned_rows

MAX_BYTES = 12_000_000
_TOKENS_PER_ROW = 8  # between merges, so that merging costs little beside training
_FEWEST_MERGES = 45  # for each thread; with fewer, merging loses more of what is learned than it saves in time


@njit(_nrt=False, error_model="numpy", nogil=True, cache=True, fastmath=True)
def merge(own: np.ndarray, before: np.ndarray, shared: np.ndarray) -> None:
    """Add each row's change, less what other threads have already moved it in that direction. Then start afresh."""
    for row in range(len(own)):
        overlap, moved = np.float32(0), np.float32(1e-30)
        for i in range(own.shape[1]):
            others = shared[row, i] - before[row, i]
            overlap += others * (own[row, i] - before[row, i])
            moved += others * others
        kept = np.float32(1) - min(max(overlap / moved, np.float32(0)), np.float32(1))
        for i in range(own.shape[1]):
            own[row, i] += kept * (shared[row, i] - before[row, i])
        for i in range(own.shape[1]):
            shared[row, i] = before[row, i] = own[row, i]


def merge_interval(network: Network, tokens: int, threads: int) -> int | None:
    """The tokens between merges, for a training of this many in all; None if the threads should share."""
    interval = max(_TOKENS_PER_ROW * (len(network.inputs) + len(network.outputs)), 5000)
    is_small = network.inputs.nbytes + network.outputs.nbytes <= MAX_BYTES
    return interval if threads > 1 and is_small and tokens >= _FEWEST_MERGES * threads * interval else None


class Replica:
    """Make it, and merge it, while no other thread is merging."""

    def __init__(self, network: Network) -> None:
        self._matrices = []
        for shared in (network.inputs, network.outputs):
            own = aligned_rows(*shared.shape)
            own[:] = shared
            self._matrices.append((own, shared.copy(), shared))
        inputs, outputs = (own.ctypes.data for own, _, _ in self._matrices)
        plan = network.plan
        self.plan = plan._replace(inputs=inputs, outputs=outputs, parts=plan.parts + (inputs - plan.inputs))

    def merge(self) -> None:
        for matrices in self._matrices:
            merge(*matrices)
