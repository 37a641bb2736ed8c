"""Train on one span of the corpus: skip-gram or CBOW, on tokens that may be made of parts.

Every setting is a value at run time, so one compilation serves all of them.
"""

import numpy as np
from numba import njit, uint64

from embedx.training.native.plan import AHEAD, CBOW_REPEATS, CROWD_PLACES, Plan, Scratch
from embedx.training.native.sampling import below, draw, random_bits, select, shuffle
from embedx.training.native.updates import GROUP, blend, contrast, fetch, inner, spread


@inner
def _aim(plan: Plan, scratch: Scratch, i: int, salt: int) -> None:
    """Choose the targets for position `i`, and start fetching them while earlier positions are trained."""
    token, targets = scratch.chosen[i], scratch.targets[i % AHEAD]
    for k in range(plan.negative + 1):
        drawn = draw(plan.alias, random_bits(salt, 128 * i + k)) if k else token
        targets[k] = scratch.unused if k and drawn == token else plan.outputs + drawn * plan.size
        fetch(targets[k], plan.size)


@inner
def _crowd(plan: Plan, row: int) -> int:
    """An input row's place among the counts of holders: its number, wrapped. Sharing a place does little harm."""
    return uint64((row - plan.inputs) * plan.rows_per_byte >> 32) & uint64(CROWD_PLACES - 1)


@inner
def _enter(plan: Plan, scratch: Scratch, i: int, count: int) -> None:
    """Position `i` comes into the window. A token with parts is composed in a slot, and trained there."""
    token, coming = scratch.chosen[i], scratch.chosen[min(i + 2 * AHEAD, count - 1)]
    if plan.has_parts:
        fetch(np.int64(plan.parts.ctypes.data) + 8 * plan.starts[coming], 192)
        fetch(np.int64(plan.weights.ctypes.data) + 4 * plan.starts[coming], 128)
        following = scratch.chosen[min(i + 1, count - 1)]
        for row in plan.parts[plan.starts[following] : plan.starts[following + 1]]:
            fetch(row, plan.size)
        entries = slice(plan.starts[token], plan.starts[token + 1])
        scratch.sources[i] = scratch.slots + 2 * plan.size * (i & scratch.slot_mask)
        blend(plan.parts[entries], plan.weights[entries], 1.0, plan.size, scratch.sources[i])
        for row in plan.parts[entries]:
            place = _crowd(plan, row)
            held = scratch.holders[place]
            scratch.holders[place], scratch.others[place] = held + 1, max(scratch.others[place], held) if held else 0
    else:
        scratch.sources[i] = plan.inputs + token * plan.size
        scratch.holders[_crowd(plan, scratch.sources[i])] += 1
        fetch(plan.inputs + coming * plan.size, plan.size)


@inner
def _leave(plan: Plan, scratch: Scratch, i: int) -> None:
    """Each part takes the token's whole change, unless a crowd of others in the window hold that part too.

    They are all correcting it for the same error, and it would swing ever wider. The crowd counts at its largest, or
    the last tokens of a sentence, which leave an emptying window, would each add their whole change again.
    """
    if plan.has_parts:
        rows = plan.parts[plan.starts[scratch.chosen[i]] : plan.starts[scratch.chosen[i] + 1]]
        for k in range(len(rows)):
            place = _crowd(plan, rows[k])
            scratch.holders[place] -= 1
            others = scratch.others[place]
            scratch.shares[k] = np.float32(plan.crowd) / np.float32(max(others, plan.crowd))
        spread(rows, scratch.shares, plan.size, scratch.sources[i])
    else:
        scratch.holders[_crowd(plan, scratch.sources[i])] -= 1


@inner
def _predict(plan: Plan, scratch: Scratch, sources: np.ndarray, i: int, rate: float) -> float:
    """Teach the sources to tell position `i` from its negatives. Returns the loss."""
    loss = 0.0
    for group in range(0, plan.negative + 1, GROUP):
        targets, used = scratch.targets[i % AHEAD, group:], 0
        for k in range(GROUP):
            used |= (targets[k] != scratch.unused) << k
        for block in range(0, len(sources), plan.block):
            loss += contrast(
                sources[block : block + plan.block], targets, group == 0, used, rate, plan.size, scratch.pulls
            )
    return loss


@inner
def _average(plan: Plan, scratch: Scratch, first: int, i: int, context: np.ndarray, own: int) -> None:
    """CBOW's input. A token that is in the context many times gets the change as often, so then the change shrinks."""
    total, repeats = 0.0, 0
    for k in range(len(context)):
        position = first if first + 1 + k == i else first + 1 + k
        scratch.says[k] = plan.says[scratch.chosen[position]] if plan.has_parts else 1.0
        total += scratch.says[k]
        if not plan.has_parts:  # with parts, each position has a slot of its own
            repeats += scratch.holders[_crowd(plan, context[k])] - (context[k] == own)
    scratch.shares[: len(context)] = min(CBOW_REPEATS * len(context) / max(repeats, 1), 1)
    blend(context, scratch.says, 1 / total, plan.size, scratch.mean[0])


@inner
def _learn(plan: Plan, scratch: Scratch, first: int, i: int, last: int, rate: float) -> float:
    """Train position `i` on its context, the rest of `first:last`."""
    own = scratch.sources[i]
    scratch.sources[i] = scratch.sources[first]  # which leaves the context in one piece, without the token itself
    context = scratch.sources[first + 1 : last]
    if plan.cbow:
        _average(plan, scratch, first, i, context, own)
    loss = _predict(plan, scratch, scratch.mean if plan.cbow else context, i, rate)
    if plan.cbow:
        spread(context, scratch.shares, plan.size, scratch.mean[0])
    scratch.sources[i] = own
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
        while left < max(begin, i - window):
            _leave(plan, scratch, left)
            left += 1
        while entered < min(i + window + 1, ends[sentence]):
            _enter(plan, scratch, entered, count)
            entered += 1
        reach = 1 + below(random_bits(salts[2], 128 * i), window)  # nearer context counts more, as in word2vec
        low, high = max(begin, i - reach), min(ends[sentence], i + reach + 1)
        if high - low > 1:
            loss += _learn(plan, scratch, low, i, high, np.float32(rates[0] + slope * i))
            predictions += 1 if plan.cbow else high - low - 1
    while left < entered:
        _leave(plan, scratch, left)
        left += 1
    return loss, predictions


@njit(_nrt=False, error_model="numpy", nogil=True, cache=True)
def blend_tokens(plan: Plan, first: int, last: int, rows: int) -> None:
    """Compose these tokens into the rows at this address. It writes one row more, as a slot is two."""
    for token in range(first, last):
        entries = slice(plan.starts[token], plan.starts[token + 1])
        blend(plan.parts[entries], plan.weights[entries], 1.0, plan.size, rows + (token - first) * plan.size)


@njit(_nrt=False, error_model="numpy", cache=True)
def fill_alias(mass: np.ndarray, table: np.ndarray) -> None:
    """`mass` never rises and has a mean of 1. From the rarest on, a token is topped up by the last with a surplus."""
    giver = 0
    while giver + 1 < len(mass) and mass[giver + 1] >= 1:
        giver += 1
    for token in range(len(mass) - 1, -1, -1):
        while giver > 0 and (mass[giver] < 1 or giver >= token):
            giver -= 1
        table[token, 0], table[token, 1] = min(max(mass[token], 0.0) * 2**32, 2**32 - 1), giver
        mass[giver] -= 1 - mass[token]
