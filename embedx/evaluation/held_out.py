"""How well a model predicts sentences that it never saw: a copy is trained without a tenth of them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from embedx import arrays
from embedx.corpus.corpus import Corpus
from embedx.embedding.model import Model
from embedx.errors import EmbedxError
from embedx.evaluation.agreement import neighbors_counted
from embedx.evaluation.ranks import rank_correlation
from embedx.progress import Progress
from embedx.training.settings import Settings
from embedx.training.train import train_model

FEWEST_TRIALS = 30
_MOST_TRIALS = 4000
_MOST_TOKENS = 50_000_000
_REACH = 5
_LITTLE_WORDS = 100


def split(corpus: Corpus, parts: int = 10) -> tuple[Corpus, Corpus]:
    """Whole sentences to learn from, and to hold out. A text of a few long lines is first cut into short ones."""
    offsets, random = corpus.offsets, np.random.default_rng(0)
    if len(corpus) < 20 and corpus.method == "sentences" and not corpus.unordered:
        offsets = np.union1d(
            offsets, np.arange(0, len(corpus.tokens), int(np.clip(len(corpus.tokens) // 50, 10, 1000)))
        )
    order, lengths = random.permutation(len(offsets) - 1), np.diff(offsets)
    order = order[: max(np.searchsorted(np.cumsum(lengths[order]), _MOST_TOKENS), 2)]

    def part(sentences: np.ndarray) -> Corpus:
        chosen = np.isin(np.arange(len(lengths)), sentences)
        tokens, own = corpus.tokens[np.repeat(chosen, lengths)], arrays.offsets_of(lengths[chosen])
        tokens.flags.writeable = own.flags.writeable = False  # like a stored corpus, or Numba compiles again
        scores = None if corpus.scores is None else corpus.scores[np.repeat(chosen, lengths)]
        return replace(corpus, tokens=tokens, offsets=own, scores=scores)

    held = max(len(order) // parts, 1)
    return part(order[held:]), part(order[:held])


def held_out_scores(corpus: Corpus, settings: Settings, scratch: Path, progress: Progress) -> dict[str, Any] | None:
    """None if there is too little to test on."""
    learned, held = split(corpus)
    size = int((corpus.vocabulary.counts >= settings.min_count).sum())
    skipped = _LITTLE_WORDS if corpus.vocabulary.words and size > 20 * _LITTLE_WORDS else 0
    hidden, clues = _trials(held, skipped, size)
    if len(hidden) < FEWEST_TRIALS or not len(learned):
        return None
    model = train_model(learned, settings, scratch, progress)
    popularity = np.bincount(learned.tokens, minlength=size)[:size].astype(np.float32)
    share = (len(learned.tokens) + len(held.tokens)) / len(corpus.tokens)
    return _guess(model, popularity, hidden, clues, skipped) | {"skipped": skipped, "share": share}


def agreement_of_halves(corpus: Corpus, settings: Settings) -> dict[str, Any]:
    """For similarity by results: do two halves of the students find the same pairs of items alike?"""
    try:
        halves = [train_model(half, settings, Path()).unit_vectors[:1000] for half in split(corpus, 2)]
    except EmbedxError:
        return {"correlation": 0.0, "luck": 1.0}
    pairs = np.triu_indices(len(halves[0]), 1)
    first, second = ((vectors @ vectors.T)[pairs] for vectors in halves)
    return {"correlation": rank_correlation(first, second) or 0.0, "luck": min(max(3 / len(first) ** 0.5, 0.05), 1)}


def _trials(held: Corpus, skipped: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Tokens to hide, and for each the tokens around it, padded with -1. None is given away by a repeat."""
    random = np.random.default_rng(0)
    places = random.permutation(len(held.tokens))[: 20 * _MOST_TRIALS]
    sentences = np.searchsorted(held.offsets, places, "right") - 1
    starts, ends = held.offsets[sentences, None], held.offsets[sentences + 1, None]
    around = places[:, None] + np.r_[-_REACH:0, 1 : _REACH + 1]
    if held.unordered:
        around = random.integers(starts, ends - 1 + (ends - starts == 1), around.shape)
        around += around >= places[:, None]
    hidden, clues = held.tokens[places], held.tokens[np.clip(around, starts, ends - 1)]
    clues = np.where((around >= starts) & (around < ends) & (clues >= skipped) & (clues < size), clues, -1)
    fair = (hidden >= skipped) & (hidden < size) & (clues >= 0).any(axis=1) & (clues != hidden[:, None]).all(axis=1)
    return hidden[fair][:_MOST_TRIALS], clues[fair][:_MOST_TRIALS]


def _guess(model: Model, popularity: np.ndarray, hidden: np.ndarray, clues: np.ndarray, skipped: int) -> dict[str, Any]:
    """The guesses are the items nearest to the clues' mean. The baseline guesses the commonest."""
    size, k = len(model), neighbors_counted(len(model) - skipped)
    vectors, found = np.vstack([model.unit_vectors, np.zeros(model.dimension, np.float32)]), []
    for item, own in zip(
        *(np.array_split(part, len(hidden) * size // 20_000_000 + 1) for part in (hidden, clues)), strict=True
    ):
        trial, is_open = np.arange(len(item))[:, None], np.ones((len(item), size + 1), bool)
        is_open[trial, own] = is_open[trial, item[:, None]] = is_open[:, :skipped] = is_open[:, -1] = False
        cosines = vectors[own].sum(axis=1) @ vectors.T
        ahead = (cosines >= cosines[trial, item[:, None]]) & is_open
        commoner = (popularity > popularity[item, None]) & is_open[:, :-1]
        peers = np.clip(item[:, None] + np.r_[-10:0, 1:11], 0, size)  # rows are in order of frequency
        found.append(
            [
                ahead.sum(axis=1),
                commoner.sum(axis=1),
                is_open.sum(axis=1),
                *(m[trial, peers].sum(axis=1) for m in (ahead, is_open)),
            ]
        )
    ahead, commoner, rivals, peers_ahead, peers = np.hstack(found)
    return {
        "trials": len(hidden),
        "k": k,
        "found": float(np.mean(ahead < k)),
        "popular": float(np.mean(commoner < k)),
        "chance": float(np.mean(np.minimum(k / (rivals + 1), 1))),
        "preferred": float(1 - peers_ahead.sum() / peers.sum()) if peers.sum() else 0.5,
    }
