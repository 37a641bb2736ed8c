"""The arithmetic on rows. A row is named by its address, and is `size` bytes: the dimension, padded with zeros."""

import numpy as np
from numba import njit

from embedx.training.native import simd
from embedx.training.native.simd import STEP, fma, load, load_one, store, wide

GROUP = 6  # targets handled together: by default, the true one and five negatives
BLOCK = 10  # the most sources that take one step together
# Without Numba's runtime there is no reference counting, and no allocation either.
inner = njit(_nrt=False, error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@inner
def fetch(row: int, size: int) -> None:
    for at in range(0, size, 64):
        simd.prefetch(row + at)


@inner
def contrast(
    sources: np.ndarray,
    targets: np.ndarray,
    true: int,
    used: int,
    rate: float,
    size: int,
    pulls: int,
) -> float:
    """One gradient step of the logistic loss between each of the sources and each of six targets.

    `true` and `used` have a bit for each target. `pulls` is the address of room for 8 * BLOCK floats. Returns the
    loss before the step.
    """
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    mask, zero, loss = simd.ones_at(used), wide(0.0), simd.eight(0.0)
    sign = fma(simd.ones_at(true), simd.eight(-2.0), simd.eight(1.0))  # flips the score of the true target
    scale = sign * mask * simd.eight(-rate)
    count = len(sources)
    for i in range(count):
        source = sources[i]
        a0 = a1 = a2 = a3 = a4 = a5 = zero
        for at in range(0, size, STEP):
            x = load(source + at)
            a0, a1, a2 = fma(x, load(t0 + at), a0), fma(x, load(t1 + at), a1), fma(x, load(t2 + at), a2)
            a3, a4, a5 = fma(x, load(t3 + at), a3), fma(x, load(t4 + at), a4), fma(x, load(t5 + at), a5)
        error, cost = simd.sigmoid_and_softplus(simd.sums((a0, a1, a2, a3, a4, a5)) * sign)
        store(error * scale, pulls + 32 * i)
        loss = fma(cost, mask, loss)
    # One slice of the six targets stays in registers while every source passes by.
    for at in range(0, size, STEP):
        y0, y1, y2, y3, y4, y5 = (
            load(t0 + at),
            load(t1 + at),
            load(t2 + at),
            load(t3 + at),
            load(t4 + at),
            load(t5 + at),
        )
        a0 = a1 = a2 = a3 = a4 = a5 = zero
        for i in range(count):
            x, p = load(sources[i] + at), pulls + 32 * i
            g0, g1, g2 = load_one(p), load_one(p + 4), load_one(p + 8)
            a0, a1, a2 = fma(g0, x, a0), fma(g1, x, a1), fma(g2, x, a2)
            moved = fma(g2, y2, fma(g1, y1, fma(g0, y0, x)))
            g3, g4, g5 = load_one(p + 12), load_one(p + 16), load_one(p + 20)
            a3, a4, a5 = fma(g3, x, a3), fma(g4, x, a4), fma(g5, x, a5)
            store(fma(g5, y5, fma(g4, y4, fma(g3, y3, moved))), sources[i] + at)
        _add(a0, t0 + at), _add(a1, t1 + at), _add(a2, t2 + at), _add(a3, t3 + at), _add(a4, t4 + at), _add(a5, t5 + at)
    return simd.total(loss)


@inner
def _add(change: simd.Vector, address: int) -> None:
    """Reads the row again, because the same negative can be drawn twice."""
    store(load(address) + change, address)


@inner
def blend(rows: np.ndarray, weights: np.ndarray, scale: float, size: int, slot: int) -> None:
    """Put a weighted sum of rows in a slot. A slot is two rows: one to train, and one to measure its change by."""
    for at in range(0, size, STEP):
        total = wide(0.0)
        for i in range(len(rows)):
            total = fma(wide(weights[i]), load(rows[i] + at), total)
        store(total * wide(scale), slot + at)
        store(total * wide(scale), slot + size + at)


@inner
def spread(rows: np.ndarray, shares: np.ndarray, size: int, slot: int) -> None:
    """Give each row its share of a slot's change."""
    for at in range(0, size, STEP):
        change = load(slot + at) - load(slot + size + at)
        for i in range(len(rows)):
            store(fma(wide(shares[i]), change, load(rows[i] + at)), rows[i] + at)
