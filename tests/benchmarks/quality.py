"""Scores of word vectors on the English test sets that come with gensim."""

from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from embedx.embedding.model import unit


def analogy_accuracy(words, vectors, top=30_000):
    """On the questions whose four words are among the `top` commonest, answering from those."""
    rows, vectors = {word: i for i, word in enumerate(words[:top])}, unit(vectors[:top])
    lines = (line.lower().split() for line in Path(datapath("questions-words.txt")).read_text().splitlines())
    questions = np.array([[rows[word] for word in line] for line in lines if all(word in rows for word in line)])
    right = 0
    for block in np.array_split(questions, 20):
        scores = (vectors[block[:, 1]] - vectors[block[:, 0]] + vectors[block[:, 2]]) @ vectors.T
        np.put_along_axis(scores, block[:, :3], -np.inf, axis=1)
        right += (scores.argmax(axis=1) == block[:, 3]).sum()
    return float(right / len(questions))


def wordsim(words, vectors):
    """Rank correlation with WordSim-353's ratings, on the pairs in the vocabulary."""
    rows, vectors = {word: i for i, word in enumerate(words)}, unit(vectors)
    lines = (line.lower().split("\t") for line in Path(datapath("wordsim353.tsv")).read_text().splitlines())
    pairs = [line for line in lines if len(line) == 3 and line[0] in rows and line[1] in rows]
    return float(spearmanr([vectors[rows[a]] @ vectors[rows[b]] for a, b, _ in pairs], [float(p[2]) for p in pairs])[0])


def shared_words(names, vectors, top=2000, k=10):
    """For the commonest products, the share of their k nearest whose name has a word in common with theirs."""
    words = [{word for word in (name or "").split() if len(word) > 3} for name in names[:top]]
    similarities = unit(vectors[:top]) @ unit(vectors[:top]).T
    np.fill_diagonal(similarities, -np.inf)
    nearest = np.argpartition(-similarities, k, axis=1)[:, :k]
    return float(np.mean([bool(words[i] & words[j]) for i, row in enumerate(nearest) for j in row]))
