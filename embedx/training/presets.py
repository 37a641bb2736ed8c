"""Settings that suit a corpus's size and kind."""

from typing import Any

import numpy as np

from embedx.corpus.corpus import Corpus
from embedx.errors import EmbedxError, listing, quoted
from embedx.options import options_of
from embedx.training.settings import PRESETS, Settings, engine_for

_EFFORT = {"quick": 0.4, "balanced": 1.0, "thorough": 2.5}


def choose_settings(corpus: Corpus, preset: str = "balanced", **chosen: Any) -> Settings:
    """The preset's settings for this corpus, with `chosen` ones in their place."""
    if preset not in PRESETS:
        raise EmbedxError(f"There is no preset {quoted(preset)}. Choose {listing(list(PRESETS), 'or')}.")
    check_chosen(chosen)
    suited = _for_words(corpus, preset) if corpus.vocabulary.words else _for_ids(corpus, preset)
    kept = int((corpus.vocabulary.counts >= (suited | chosen)["min_count"]).sum())
    suited["buckets"] = int(np.clip(round(30 * kept, -4), 10_000, Settings.buckets))
    suited["engine"] = engine_for(chosen.get("loss", Settings.loss))
    return Settings(**suited | chosen)


def check_chosen(chosen: dict[str, Any]) -> None:
    """Refuse a wrong setting without waiting for a corpus."""
    declared = options_of(Settings)
    for name, value in chosen.items():
        if name not in declared:
            raise EmbedxError(f"There is no setting {quoted(name)}. Choose from {listing(list(declared), most=30)}.")
        option, default = declared[name]
        option.check(name, value, type(default))


def _for_words(corpus: Corpus, preset: str) -> dict[str, Any]:
    tokens = len(corpus.tokens)
    return {
        "dim": (100 if tokens > 100_000 else 50) * (2 if preset == "thorough" and tokens > 5_000_000 else 1),
        "min_count": 5 if tokens > 200_000 else 2 if tokens > 10_000 else 1,
        "sample": 1e-4 if tokens > 1_000_000 else 1e-3 if tokens > 10_000 else 0.0,
        "epochs": _epochs(5 * (10_000_000 / tokens) ** 0.4, 5, 50, preset),
    }


def _for_ids(corpus: Corpus, preset: str) -> dict[str, Any]:
    tokens, items = len(corpus.tokens), len(corpus.vocabulary)
    return {
        "dim": 100 if items > 2000 else 50 if items > 100 else 20,
        "min_count": 1,
        "window": 10 if corpus.unordered else 5,
        "epochs": _epochs(5_000_000 / tokens, 2, 30, preset),
    }


def _epochs(wanted: float, fewest: int, most: int, preset: str) -> int:
    """Small data needs more passes to learn as much."""
    return max(1, round(np.clip(wanted, fewest, most) * _EFFORT[preset]))
