"""The two matrices and the tables that training draws from, laid out for the kernel."""

import numpy as np

from embedx.corpus.corpus import Corpus
from embedx.training.native.composition import Composition
from embedx.training.native.kernel import blend_tokens, fill_alias
from embedx.training.native.plan import AHEAD, CROWD_PLACES, Plan, Scratch
from embedx.training.native.simd import LANES
from embedx.training.native.updates import BLOCK, GROUP
from embedx.training.settings import Settings

_BLOCK_ROWS = 4096


def aligned_rows(height: int, dimension: int) -> np.ndarray:
    """Zeros, with each row padded to whole vectors and the first starting on a cache line."""
    width = -(-dimension // LANES) * LANES
    memory = np.zeros(height * width + 32, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    return memory[skip : skip + height * width].reshape(height, width)


def keep_chances(counts: np.ndarray, sample: float) -> np.ndarray:
    """word2vec's subsampling, which gensim and fastText share."""
    ratio = sample * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio, 1) if sample else np.ones(len(counts))


def alias_table(weights: np.ndarray) -> np.ndarray:
    """For weights that never rise."""
    table = np.empty((len(weights), 2), np.uint32)
    fill_alias(weights * (len(weights) / weights.sum()), table)
    return table


def block_size(noise: np.ndarray, rate: float) -> int:
    """Summed steps overshoot at a high rate, or when so few tokens are common that the same rows recur in a step."""
    variety = noise.sum() ** 2 / (noise**2).sum()
    return int(np.clip(0.51 / rate * min(variety / 50, 1), 1, BLOCK))


class Network:
    """Owns the memory that the kernel knows only by address."""

    def __init__(self, corpus: Corpus, counts: np.ndarray, settings: Settings, composition: Composition | None) -> None:
        self.dimension = settings.dim
        self.inputs = aligned_rows(composition.height if composition else len(counts), settings.dim)
        self.outputs = aligned_rows(len(counts), settings.dim)
        self._scratches: list[np.ndarray] = []
        random = np.random.default_rng(settings.seed)
        for start in range(0, len(self.inputs), _BLOCK_ROWS):
            block = self.inputs[start : start + _BLOCK_ROWS, : settings.dim]
            block[:] = (2 * random.random(block.shape, np.float32) - 1) / settings.dim
        chances, size = keep_chances(counts, settings.sample), self.inputs.strides[0]
        noise = counts ** (0.5 if composition else 0.75)  # as in fastText and in word2vec
        no_numbers = np.empty(0, np.float32)
        self.plan = Plan(
            tokens=corpus.tokens,
            offsets=corpus.offsets,
            keep=np.append(np.ceil(chances * 2**31), 0).astype(np.uint32),
            alias=alias_table(noise),
            inputs=self.inputs.ctypes.data,
            outputs=self.outputs.ctypes.data,
            size=size,
            rows_per_byte=-(-(2**32) // size),
            window=settings.window,
            negative=settings.negative,
            block=block_size(noise, settings.lr),
            crowd=max(round(2.9 / (settings.lr * settings.window)), 1),  # a token changes by more as these grow
            cbow=settings.model == "cbow",
            unordered=corpus.unordered,
            has_parts=composition is not None,
            starts=composition.starts if composition else np.empty(0, np.int64),
            parts=self.inputs.ctypes.data + size * (composition.rows if composition else no_numbers).astype(np.int64),
            weights=composition.weights if composition else no_numbers,
            says=composition.sizes if composition else no_numbers,
            stop=np.zeros(1, np.uint8),
        )

    def scratch(self, longest_span: int) -> Scratch:
        plan = self.plan
        slots = 1 << (2 * plan.window + 1).bit_length() if plan.has_parts else 0
        rows, pulls = aligned_rows(3 + 2 * slots, self.dimension), aligned_rows(1, 8 * BLOCK)
        self._scratches += [rows, pulls]
        room, unused = longest_span + 2 * plan.window + 1, rows.ctypes.data
        return Scratch(
            chosen=np.zeros(room, np.int32),
            ends=np.zeros(room, np.int64),
            sources=np.zeros(room, np.int64),
            targets=np.full((AHEAD, GROUP * (plan.negative // GROUP + 1)), unused, np.int64),
            unused=unused,
            pulls=pulls.ctypes.data,
            mean=np.array([unused + plan.size], np.int64),
            says=np.ones(2 * plan.window, np.float32),
            shares=np.ones(np.diff(plan.starts).max(initial=2 * plan.window), np.float32),
            holders=np.zeros(CROWD_PLACES, np.int32),
            others=np.zeros(CROWD_PLACES, np.int32),
            slots=unused + 3 * plan.size,
            slot_mask=slots - 1,
        )

    def vectors(self, tokens: int) -> np.ndarray:
        """A copy of the first tokens' vectors as they are now."""
        if not self.plan.has_parts:
            return self.inputs[:tokens, : self.dimension].copy()
        vectors, rows = np.empty((tokens, self.dimension), np.float32), aligned_rows(_BLOCK_ROWS + 1, self.dimension)
        for start in range(0, tokens, _BLOCK_ROWS):
            block = vectors[start : start + _BLOCK_ROWS]
            blend_tokens(self.plan, start, start + len(block), rows.ctypes.data)
            block[:] = rows[: len(block), : self.dimension]
        return vectors
