"""Train on one span of the corpus: skip-gram or CBOW, on tokens that may be made of parts.

Every setting is a value at run time, so one compilation serves all of them.
"""

import numpy as np
from numba import njit

from embedx.training.native.plan import AHEAD, Plan, Scratch
from embedx.training.native.sampling import below, draw, random_bits, select, shuffle
from embedx.training.native.updates import BLOCK, GROUP, blend, contrast, fetch, inner, spread


@inner
def _aim(plan: Plan, scratch: Scratch, i: int, salt: int) -> None:
    """Choose the targets for position `i`, and start fetching them while earlier positions are trained."""
    token, targets = scratch.chosen[i], scratch.targets[i % AHEAD]
    for k in range(plan.negative + 1):
        drawn = draw(plan.alias, random_bits(salt, 128 * i + k)) if k else token
        targets[k] = scratch.unused if k and drawn == token else plan.outputs + drawn * plan.size
        fetch(targets[k], plan.size)


@inner
def _enter(plan: Plan, scratch: Scratch, i: int, count: int) -> None:
    """Position `i` comes into the window. A token with parts is composed in a slot, and trained there."""
    token = scratch.chosen[i]
    if plan.has_parts:
        soon, later = scratch.chosen[min(i + 1, count - 1)], plan.starts[scratch.chosen[min(i + 3, count - 1)]]
        for table, width in ((plan.parts.ctypes.data, 8), (plan.weights.ctypes.data, 4), (plan.shares.ctypes.data, 4)):
            fetch(np.int64(table) + width * later, 24 * width)
        for part in range(plan.starts[soon], plan.starts[soon + 1]):
            fetch(plan.parts[part], plan.size)
        scratch.sources[i] = scratch.slots + 2 * plan.size * (i & scratch.slot_mask)
        blend(plan.parts, plan.weights, plan.starts[token], plan.starts[token + 1], 1.0, plan.size, scratch.sources[i])
    else:
        scratch.sources[i] = plan.inputs + token * plan.size
        fetch(scratch.sources[i], plan.size)


@inner
def _leave(plan: Plan, scratch: Scratch, i: int) -> None:
    token = scratch.chosen[i]
    spread(plan.parts, plan.shares, plan.starts[token], plan.starts[token + 1], plan.size, scratch.sources[i])


@inner
def _predict(plan: Plan, scratch: Scratch, sources: np.ndarray, first: int, last: int, i: int, rate: float) -> float:
    """Teach the sources to tell position `i` from its negatives. Returns the loss."""
    loss = 0.0
    for group in range(0, plan.negative + 1, GROUP):
        targets, used = scratch.targets[i % AHEAD, group:], 0
        for k in range(GROUP):
            used |= (targets[k] != scratch.unused) << k
        for block in range(first, last, BLOCK):
            end = min(block + BLOCK, last)
            loss += contrast(sources, block, end, targets, group == 0, used, rate, plan.size, scratch.pulls)
    return loss


@inner
def _learn(plan: Plan, scratch: Scratch, first: int, i: int, last: int, rate: float) -> float:
    """Train position `i` on its context, the rest of `first:last`."""
    sources, own = scratch.sources, scratch.sources[i]
    sources[i] = sources[first]  # which leaves the context in one piece, without the token itself
    if plan.cbow:
        total = 0.0
        for j in range(first + 1, last):
            scratch.says[j - first - 1] = plan.says[scratch.chosen[first if j == i else j]] if plan.has_parts else 1.0
            total += scratch.says[j - first - 1]
        blend(sources[first + 1 :], scratch.says, 0, last - first - 1, 1 / total, plan.size, scratch.mean[0])
    loss = _predict(plan, scratch, scratch.mean if plan.cbow else sources, 0 if plan.cbow else first + 1, 1 if plan.cbow else last, i, rate)
    if plan.cbow:
        spread(sources[first + 1 :], scratch.ones, 0, last - first - 1, plan.size, scratch.mean[0])
    sources[i] = own
    return loss


@njit(_nrt=False, error_model="numpy", nogil=True, cache=True)
def train_span(
    plan: Plan, scratch: Scratch, span: tuple[int, int, int], salts: tuple[int, int, int], rates: tuple[float, float]
) -> tuple[float, int]:
    """Returns the summed loss and the number of predictions. The rate falls from the first of `rates` to the second."""
    window, ends = plan.window, scratch.ends
    first, last, sentences = select(plan.tokens, plan.offsets, plan.keep, salts[0], span, window, scratch.chosen, ends)
    if plan.unordered:
        for sentence in range(sentences):
            shuffle(scratch.chosen, ends[sentence - 1] if sentence else 0, ends[sentence], salts[1])
    count, slope = ends[sentences - 1], (rates[1] - rates[0]) / max(last, 1)
    loss, predictions = 0.0, 0
    aimed, entered, left, sentence, begin = first, 0, 0, 0, 0
    for i in range(first, last):
        if plan.stop[0]:
            break
        while ends[sentence] <= i:
            begin, sentence = ends[sentence], sentence + 1
        while aimed < min(i + AHEAD, last):
            _aim(plan, scratch, aimed, salts[2])
            aimed += 1
        while plan.has_parts and left < max(begin, i - window):
            _leave(plan, scratch, left)
            left += 1
        while entered < (min(i + window + 1, ends[sentence]) if plan.has_parts else min(i + window + AHEAD, count)):
            _enter(plan, scratch, entered, count)
            entered += 1
        reach = 1 + below(random_bits(salts[2], 128 * i), window)  # nearer context counts more, as in word2vec
        low, high = max(begin, i - reach), min(ends[sentence], i + reach + 1)
        if high - low > 1:
            loss += _learn(plan, scratch, low, i, high, np.float32(rates[0] + slope * i))
            predictions += 1 if plan.cbow else high - low - 1
    while plan.has_parts and left < entered:
        _leave(plan, scratch, left)
        left += 1
    return loss, predictions


@njit(_nrt=False, error_model="numpy", nogil=True, cache=True)
def blend_tokens(plan: Plan, first: int, last: int, rows: int) -> None:
    """Compose these tokens into the rows at this address. It writes one row more, as a slot is two."""
    for token in range(first, last):
        blend(plan.parts, plan.weights, plan.starts[token], plan.starts[token + 1], 1.0, plan.size, rows + (token - first) * plan.size)


@njit(_nrt=False, error_model="numpy", cache=True)
def fill_alias(mass: np.ndarray, table: np.ndarray) -> None:
    """`mass` never rises and has a mean of 1. From the rarest on, each token is topped up by the last with a surplus."""
    giver = 0
    while giver + 1 < len(mass) and mass[giver + 1] >= 1:
        giver += 1
    for token in range(len(mass) - 1, -1, -1):
        while giver > 0 and (mass[giver] < 1 or giver >= token):
            giver -= 1
        table[token, 0], table[token, 1] = min(max(mass[token], 0.0) * 2**32, 2**32 - 1), giver
        mass[giver] -= 1 - mass[token]
