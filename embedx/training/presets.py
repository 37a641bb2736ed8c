"""Settings that suit a corpus's size and kind."""

from typing import Any

import numpy as np

from embedx.corpus.corpus import Corpus
from embedx.errors import EmbedxError, listing, quoted
from embedx.options import options_of
from embedx.training.settings import PRESETS, Settings, engine_for

_EFFORT = {"quick": 0.5, "balanced": 1.0, "thorough": 2.5}


def choose_settings(corpus: Corpus, preset: str = "balanced", **chosen: Any) -> Settings:
    """The preset's settings for this corpus, with `chosen` ones in their place."""
    if preset not in PRESETS:
        raise EmbedxError(f"There is no preset {quoted(preset)}. Choose {listing(list(PRESETS), 'or')}.")
    check_chosen(chosen)
    suited = (
        _for_words(corpus, preset)
        if corpus.vocabulary.words
        else _for_ids(corpus, preset, chosen.get("model") == "cbow")
    )
    if corpus.documents:
        suited = {"min_count": 2 if len(corpus) > 1000 else 1, "dim": 200 if len(corpus) > 5000 else 100}
    elif corpus.method == "results":  # further dimensions hold mostly the noise of single answers
        suited = {"min_count": 1, "dim": int(np.clip(min(len(corpus), len(corpus.vocabulary)) ** 0.5, 3, 50))}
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
    passes = np.clip(5 * (10_000_000 / tokens) ** 0.4, 5, 30)  # small texts need more to learn as much
    return {
        "dim": (100 if tokens > 100_000 else 50) * (2 if preset == "thorough" and tokens > 5_000_000 else 1),
        "min_count": 5 if tokens > 200_000 else 2 if tokens > 10_000 else 1,
        "sample": 1e-4 if tokens > 1_000_000 else 1e-3 if tokens > 10_000 else 0.0,
        "window": 5 if tokens > 5_000_000 else 10,
        "epochs": round(passes * _EFFORT[preset]),
        "lr": Settings.lr if tokens > 1_000_000 else _rate(preset),
    }


def _for_ids(corpus: Corpus, preset: str, cbow: bool) -> dict[str, Any]:
    """An item needs about 130 visits to find its place. Many more, and it learns the accidents of this data."""
    tokens, items = len(corpus.tokens), len(corpus.vocabulary)
    passes = np.clip(130 * items / tokens, np.clip(100_000_000 / tokens, 1, 5), 30) * (2 if cbow else 1)
    return {
        "dim": 100 if items > 2000 else 50 if items > 100 else 20,
        "min_count": 1,
        "window": 10 if corpus.unordered else 5,
        "epochs": max(round(passes * _EFFORT[preset]), 1),
        "lr": _rate(preset),
    }


def _rate(preset: str) -> float:
    """Where more training would overfit, more passes take finer steps instead of going further."""
    return round(Settings.lr / _EFFORT[preset], 3)
