"""Vectors that come from a matrix instead of from sentences: documents, and similarity by results."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from embedx.corpus.corpus import Corpus
from embedx.embedding.model import Model, unit
from embedx.embedding.parts import Parts
from embedx.embedding.vocabulary import RARE
from embedx.errors import EmbedxError
from embedx.training.settings import Settings

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def _matrix(corpus: Corpus, values: np.ndarray) -> "csr_array":
    """Sentences by tokens, with the values of a repeated token summed."""
    from scipy.sparse import csr_array

    matrix = csr_array((values, corpus.tokens, corpus.offsets), (len(corpus), len(corpus.vocabulary)), copy=True)
    matrix.sum_duplicates()
    return matrix


def _factor(matrix: "csr_array", settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """The singular values, and a row of coordinates for each column."""
    from sklearn.utils.extmath import randomized_svd

    _, sizes, axes = randomized_svd(matrix, min(settings.dim, *matrix.shape), n_iter=5, random_state=settings.seed)
    return sizes, np.ascontiguousarray(axes.T)


def fit_documents(corpus: Corpus, settings: Settings, word_model: Model | None) -> Model:
    """A document is the sum of its words' vectors, weighted by TF-IDF. Those come from LSA or `word_model`."""
    assert corpus.documents is not None
    if len(corpus) < 2:
        raise EmbedxError("There is only one document, so there is nothing to compare. Add more rows.")
    counts = _matrix(corpus, np.ones(len(corpus.tokens), np.float32))
    counts.data = 1 + np.log(counts.data)
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    words = np.array(corpus.vocabulary.items, object)
    if word_model is None:
        kept = np.flatnonzero(corpus.vocabulary.counts >= min(settings.min_count, corpus.vocabulary.counts[0]))
        counts, words, rarity = counts[:, kept], words[kept], _rarity(holders[kept], len(corpus))
        weighted = (counts * rarity).tocsr()
        lengths = np.sqrt((weighted * weighted).sum(axis=1))
        word_vectors = _factor((weighted * (1 / np.maximum(lengths, 1e-9))[:, None]).tocsr(), settings)[1]
    else:
        found = [word_model.vocabulary.lookup(word) for word in words]
        kept, rows = np.flatnonzero([row is not None for row in found]), [row for row in found if row is not None]
        if not rows:
            raise EmbedxError("The word model knows none of these words. Choose another, or use TF-IDF with LSA.")
        known = np.zeros(len(word_model))
        known[rows] = holders[kept]
        counts = counts[:, kept]
        counts = type(counts)((counts.data, np.array(rows)[counts.indices], counts.indptr), (len(corpus), len(known)))
        # Word vectors share a large common part, which would make all averages alike.
        word_vectors = word_model.unit_vectors - word_model.unit_vectors.mean(axis=0)
        words, rarity = np.array(word_model.items, object), _rarity(known, len(corpus))
    word_vectors = (word_vectors * rarity[:, None]).astype(np.float32)
    order = np.argsort(words)
    parts = Parts(words[order], order.astype(np.int32), word_vectors, cleaning=corpus.vocabulary.cleaning)
    support = np.where(np.diff(counts.indptr), RARE, 0)  # a document without a known word has no direction
    share = corpus.vocabulary.counts[kept].sum() / len(corpus.tokens)
    notes = (
        [f"The word model knows only {share:.0%} of the words in these texts."] if word_model and share < 0.9 else []
    )
    return Model(replace(corpus.documents, support=support), unit(counts @ word_vectors), parts, {"notes": notes})


def _rarity(holders: np.ndarray, documents: int) -> np.ndarray:
    """scikit-learn's smoothed inverse document frequency."""
    return (np.log((1 + documents) / (1 + holders)) + 1).astype(np.float32)


def fit_results(corpus: Corpus, kept: int, settings: Settings) -> Model:
    """Two items' cosine is about the correlation of their scores, net of each item's ease and student's level."""
    assert corpus.scores is not None
    answered = ~np.isnan(corpus.scores)
    totals, tries = (_matrix(corpus, v.astype(np.float32))[:, :kept] for v in (np.nan_to_num(corpus.scores), answered))
    tries.eliminate_zeros()
    students, items = tries.nonzero()
    scores = totals[students, items] / tries.data if len(items) else np.zeros(0)
    for owners in (items, students, items):
        scores = scores - (np.bincount(owners, scores) / np.maximum(np.bincount(owners), 1))[owners]
    if not np.abs(scores).max(initial=0) > 1e-6:
        raise EmbedxError("The students' results do not differ from item to item, so there is nothing to compare.")
    spread = np.sqrt(np.bincount(items, scores**2) / np.maximum(np.bincount(items), 1))  # marks differ in scale
    tries.data = (scores / np.maximum(spread, 1e-3)[items]).astype(np.float32)
    sizes, axes = _factor(tries, settings)
    varied = np.bincount(items, np.abs(tries.data), kept) > 1e-5
    vocabulary = replace(corpus.vocabulary.head(kept), support=np.bincount(items, minlength=kept) * varied)
    return Model(vocabulary, (axes * sizes).astype(np.float32))
