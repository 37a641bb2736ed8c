"""From a corpus and settings to a model, on any engine."""

import time
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import numpy as np

from embedx import arrays
from embedx.corpus.corpus import Corpus
from embedx.embedding.model import Model
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError, counted
from embedx.memory import free_bytes, shortage
from embedx.progress import Progress, Step, silent
from embedx.training.factoring import fit_documents, fit_results
from embedx.training.settings import Settings


def train_model(
    corpus: Corpus, settings: Settings, scratch: Path, progress: Progress = silent, word_model: Model | None = None
) -> Model:
    """`scratch` is a folder for an engine's temporary files, which hold the user's data.

    `word_model` is the one whose vectors a corpus of documents averages.
    """
    vocabulary = kept_vocabulary(corpus, settings.min_count)
    if settings.subwords and vocabulary.parts is not None:
        raise EmbedxError(
            "These items are already made of their tags, so they cannot have subwords too. Turn those off."
        )
    check_memory(corpus, len(vocabulary), settings)
    progress(Step("Getting ready to train"))
    started = time.perf_counter()
    if corpus.documents:
        model = fit_documents(corpus, settings, word_model)
    elif corpus.method == "results":
        model = fit_results(corpus, len(vocabulary), settings)
    else:
        model = import_module(f"embedx.training.{settings.engine}_engine").fit(
            corpus, vocabulary, settings, scratch, progress
        )
    if not max(model.vectors.max(), -model.vectors.min()) < 1e4:  # also true of NaN
        raise diverged(settings)
    model.origin.update(settings=asdict(settings), seconds=time.perf_counter() - started, tokens=len(corpus.tokens))
    return model


def warm_up() -> None:
    """Load the native kernel, or compile it the first time, by training on two tokens."""
    ones = np.ones(2, np.int64)
    vocabulary = Vocabulary(arrays.from_texts("ab"), ones, ones, {})
    tokens, offsets = np.arange(2, dtype=np.int32), np.array([0, 2], np.int64)
    tokens.flags.writeable = offsets.flags.writeable = False  # like a stored corpus; Numba tells the two apart
    with suppress(RuntimeError, OSError):  # the program ended meanwhile, or there is no room for Numba's cache
        train_model(Corpus(tokens, offsets, vocabulary, False, {}, []), Settings(epochs=1, threads=1), Path())


def kept_vocabulary(corpus: Corpus, min_count: int) -> Vocabulary:
    counts, noun = corpus.vocabulary.counts, corpus.vocabulary.noun
    if len(counts) < 2:
        raise EmbedxError(f"The data holds only one distinct {noun}, so there is nothing to compare. Add more.")
    kept = int((counts >= min_count).sum())
    if kept < 2:
        raise EmbedxError(
            f"A minimum count of {min_count} removes everything{' but one ' + noun if kept else ''}: the commonest "
            f"{noun} occurs {counted(counts[0], 'time')}. Lower the minimum count to {counts[1]}."
        )
    return corpus.vocabulary.head(kept)


def check_memory(corpus: Corpus, items: int, settings: Settings) -> None:
    """The matrices are what grows with the settings: inputs, outputs and the finished vectors, and the subwords'."""
    pieces = settings.buckets * settings.subwords
    if settings.engine == "native":  # it keeps only the n-grams that words share
        pieces = min(pieces, 4 * items * (settings.max_n - settings.min_n + 1))
    rows = (
        3 * items + pieces * (1 + (settings.engine != "native"))
        if corpus.method == "sentences"
        else 6 * (items + len(corpus))
    )
    dim = settings.dim if corpus.method == "sentences" else min(settings.dim, items, len(corpus))
    if (needed := 4 * rows * dim) > 1e8 and needed > 0.9 * (free := free_bytes()):
        fitting = int(0.8 * free / 4 / rows)
        others = "fewer buckets" if pieces > items else "a higher minimum count"
        remedy = f"A dimension of {fitting} would fit; or choose {others}" if fitting else f"Choose {others}"
        raise EmbedxError(f"These settings {shortage(needed, free)}. {remedy}.")


def diverged(settings: Settings) -> EmbedxError:
    return EmbedxError(f"Training became unstable at a learning rate of {settings.lr:g}. Try {settings.lr / 4:g}.")
