"""Every training setting, with its limits and one plain sentence. Presets choose the values that users get."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from embedx.errors import EmbedxError
from embedx.options import check_options, option

if TYPE_CHECKING:
    from embedx.embedding.parts import Ngrams

ENGINES = {"native": "embedx", "gensim": "gensim", "fasttext": "fastText"}
LOSSES = {"ns": "Negative sampling", "hs": "Hierarchical softmax", "softmax": "Full softmax"}
ENGINE_LOSSES = {"native": ("ns",), "gensim": ("ns", "hs"), "fasttext": ("ns", "hs", "softmax")}
PRESETS = {"quick": "Quick look", "balanced": "Balanced", "thorough": "Thorough"}
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 256)


@dataclass(frozen=True)
class Settings:
    model: str = option(
        "skipgram",
        "Method",
        "Skip-gram is better with little data and rare items; CBOW is faster.",
        choices={"skipgram": "Skip-gram", "cbow": "CBOW"},
    )
    subwords: bool = option(
        False, "Subwords", "Also learn from pieces of words, so that misspelled and unseen words get vectors."
    )
    engine: str = option(
        "native",
        "Engine",
        "What does the training: embedx is the fastest, and the others are there to compare.",
        choices=ENGINES,
    )
    dim: int = option(100, "Dimension", "How many numbers describe each item.", low=1, high=2000)
    window: int = option(5, "Window", "How many items on each side count as an item's context.", low=1, high=1000)
    epochs: int = option(5, "Epochs", "How many times training goes through the data.", low=1, high=10_000)
    min_count: int = option(
        1, "Minimum count", "Items seen fewer times than this are left out.", low=1, high=1_000_000_000
    )
    lr: float = option(
        0.05, "Learning rate", "The size of the first steps, which shrink as training goes on.", low=0.0001, high=1.0
    )
    negative: int = option(5, "Negatives", "How many random items each real one is contrasted with.", low=1, high=100)
    sample: float = option(
        0.0,
        "Subsampling",
        "Items that make up more than this share of the data are sometimes skipped; 0 skips none.",
        low=0.0,
        high=0.5,
    )
    min_n: int = option(3, "Shortest n-gram", "The fewest characters in a piece of a word.", low=1, high=20)
    max_n: int = option(6, "Longest n-gram", "The most characters in a piece of a word.", low=1, high=20)
    buckets: int = option(
        2_000_000, "Buckets", "How many slots the pieces of words share; more take more memory.", low=1, high=20_000_000
    )
    loss: str = option("ns", "Loss", "How a guess is scored; negative sampling suits nearly all data.", choices=LOSSES)
    seed: int = option(
        1,
        "Seed",
        "Fixes the random choices; with one thread, the same seed gives the same model.",
        low=0,
        high=2**31 - 1,
    )
    threads: int = option(CORES, "Threads", "How many processor cores training uses.", low=1, high=256)

    def __post_init__(self) -> None:
        check_options(self)
        if self.min_n > self.max_n:
            raise EmbedxError(f"The shortest n-gram ({self.min_n}) exceeds the longest ({self.max_n}). Lower it.")
        if self.loss not in ENGINE_LOSSES[self.engine]:
            raise EmbedxError(
                f"The engine {self.engine} lacks the loss {self.loss}. Use the engine {engine_for(self.loss)}."
            )

    @property
    def ngrams(self) -> "Ngrams | None":
        from embedx.embedding.parts import Ngrams

        return Ngrams(self.min_n, self.max_n, self.buckets) if self.subwords else None


def engine_for(loss: str) -> str:
    """The fastest engine that has this loss."""
    return next((engine for engine, losses in ENGINE_LOSSES.items() if loss in losses), Settings.engine)
