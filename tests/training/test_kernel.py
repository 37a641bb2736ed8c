"""The compiled kernel against the same mathematics in plain NumPy."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from numba import njit

from embedx.corpus.corpus import Corpus
from embedx.embedding.vocabulary import Vocabulary
from embedx.training.native.composition import compose
from embedx.training.native.kernel import train_span
from embedx.training.native.network import Network, alias_table, keep_chances
from embedx.training.native.replica import merge
from embedx.training.native.sampling import below, draw, random_bits, select
from embedx.training.native.updates import BLOCK, GROUP
from embedx.training.settings import Settings

SALTS, RATE, TOKENS = (11, 22, 33), 0.05, 300


@njit
def drawn(alias, salt, counter):
    return draw(alias, random_bits(salt, counter))


@njit
def reach_at(salt, counter, window):
    return 1 + below(random_bits(salt, counter), window)


@njit
def selected(*arguments):
    return select(*arguments)


def corpus_of(sentences, size, unordered=False):
    tokens, offsets = np.concatenate(sentences).astype(np.int32), np.cumsum([0, *map(len, sentences)])
    tokens.flags.writeable = offsets.flags.writeable = False
    counts = np.arange(size, 0, -1)
    return Corpus(tokens, offsets, Vocabulary(pa.array(map(str, range(size))), counts, counts, {}), unordered, {}, [])


def step(sources, outputs, targets):
    """Logistic loss, with the first target true and None for a skipped one. Changes both, and returns the loss."""
    loss = 0
    for group in range(0, len(targets), GROUP):
        used = [k for k in range(group, min(group + GROUP, len(targets))) if targets[k] is not None]
        rows, labels = np.array([targets[k] for k in used], int), np.array(used) == 0
        for block in (sources[i : i + BLOCK] for i in range(0, len(sources), BLOCK)):
            chances = 1 / (1 + np.exp(-block @ outputs[rows].T))
            loss -= np.log(np.where(labels, chances, 1 - chances)).sum()
            gradient, before = RATE * (labels - chances), block.copy()
            block += gradient @ outputs[rows]
            np.add.at(outputs, rows, gradient.T @ before)
    return loss


def plain_epoch(corpus, settings, alias, crowd, inputs, outputs, made_of):
    """`made_of[token]` is (rows, weights, say). A token is composed on entering the window, and spread on leaving."""
    loss, window = 0, settings.window
    for begin, end in zip(corpus.offsets, corpus.offsets[1:], strict=False):
        held, entered, holders, others = {}, {}, Counter(), Counter()
        for i in range(begin, end + window + 1):
            if (gone := i - window - 1) in held:
                for row in made_of[corpus.tokens[gone]][0]:
                    holders[row] -= 1
                    inputs[row] += (held[gone] - entered[gone]) * crowd / max(others[row], crowd)
            for j in range(i, min(i + window + 1, end)):
                if j not in held:
                    rows, weights, _ = made_of[corpus.tokens[j]]
                    for row in rows:
                        others[row] = max(others[row], holders[row]) if holders[row] else 0
                        holders[row] += 1
                    held[j], entered[j] = weights @ inputs[rows], weights @ inputs[rows]
            reach = reach_at(SALTS[2], 128 * i, window)
            low, high = max(begin, i - reach), min(end, i + reach + 1)
            if i >= end or high - low < 2:
                continue
            context = [low if j == i else j for j in range(low + 1, high)]
            negatives = [drawn(alias, SALTS[2], 128 * i + k + 1) for k in range(settings.negative)]
            targets = [corpus.tokens[i], *(None if n == corpus.tokens[i] else n for n in negatives)]
            before = np.array([held[j] for j in context])
            if settings.model == "cbow":
                before = np.average(before, axis=0, weights=[made_of[corpus.tokens[j]][2] for j in context])[None]
            after = before.copy()
            loss += step(after, outputs, targets)
            for j, change in zip(context, np.broadcast_to(after - before, (len(context), settings.dim)), strict=True):
                held[j] = held[j] + change
    return loss


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("with_parts", [False, True])
@pytest.mark.parametrize(("dim", "window", "negative"), [(100, 5, 5), (1, 1, 1), (16, 12, 13), (37, 3, 6)])
def test_updates_and_loss_equal_plain_numpy(model, with_parts, dim, window, negative):
    random = np.random.default_rng(0)
    corpus = corpus_of([random.permutation(TOKENS)[:length] for length in (40, 1, 2, 7)], TOKENS)
    settings, counts = (
        Settings(model=model, dim=dim, window=window, negative=negative, lr=RATE),
        corpus.vocabulary.counts,
    )
    parts = np.column_stack([random.integers(2, size=TOKENS), random.integers(2, 400, (TOKENS, 3))])
    composition = compose(TOKENS, np.repeat(np.arange(TOKENS), 4)[:-2], parts.ravel()[:-2]) if with_parts else None
    network = Network(corpus, counts, settings, composition)
    plan, matrices = network.plan, (network.inputs, network.outputs)
    for matrix in matrices:
        matrix[:, :dim] = random.normal(0, 0.3, (len(matrix), dim))
    inputs, outputs = (matrix[:, :dim].astype(np.float64) for matrix in matrices)
    made_of = [([token], np.ones(1), 1) for token in range(TOKENS)]
    if with_parts:
        entries = map(slice, plan.starts, plan.starts[1:])
        made_of = [(composition.rows[e], plan.weights[e], n) for e, n in zip(entries, plan.says, strict=True)]

    loss, _ = train_span(plan, network.scratch(50), (0, 50, 0), SALTS, (RATE, RATE))

    assert not np.allclose(network.inputs[:, :dim], inputs, atol=1e-2)
    assert loss == pytest.approx(
        plain_epoch(corpus, settings, plan.alias, plan.crowd, inputs, outputs, made_of), rel=1e-4
    )
    assert network.inputs[:, :dim] == pytest.approx(inputs, abs=1e-4)
    assert network.outputs[:, :dim] == pytest.approx(outputs, abs=1e-4)
    assert not network.inputs[:, dim:].any()


def test_a_token_is_the_mean_of_its_parts():
    composition = compose(3, np.array([0, 0, 0, 1, 1, 2]), np.array([5, 7, 8, 5, 9, 9]))
    matrix = np.random.default_rng(0).normal(size=composition.height)
    part = dict(zip(composition.keys, matrix[composition.key_rows], strict=True))
    own = matrix[:3]
    composed = np.add.reduceat(composition.weights * matrix[composition.rows], composition.starts[:-1])
    assert composed == pytest.approx(
        [(own[0] + part[5] + part[7] + part[8]) / 4, (own[1] + part[5] + part[9]) / 3, (own[2] + part[9]) / 2]
    )


@pytest.mark.parametrize("weights", [[1, 1], [1000, 1, 1], [3, 3, 3, 1], 1 / np.arange(1, 5000) ** 0.75])
def test_negatives_follow_their_weights(weights):
    weights = np.array(weights, float)
    table = alias_table(weights)
    own = table[:, 0] / 2**32
    chances = (own + np.bincount(table[:, 1], 1 - own, len(table))) / len(table)
    assert chances == pytest.approx(weights / weights.sum(), rel=1e-5)


def test_subsampling_equals_gensims():
    from gensim.models import Word2Vec

    counts, peer = np.array([90_000, 9000, 900, 90, 10]), Word2Vec(sample=1e-3, min_count=1)
    peer.build_vocab_from_freq(dict(zip("abcde", counts.tolist(), strict=True)))
    assert keep_chances(counts, 1e-3) == pytest.approx([peer.wv.get_vecattr(w, "sample_int") / 2**32 for w in "abcde"])


def test_cutting_into_spans_loses_no_token_and_no_context():
    random, window = np.random.default_rng(0), 4
    corpus = corpus_of([random.integers(30, size=length) for length in random.integers(1, 90, 60)], 30)
    keep = np.append(np.linspace(0.2, 1, 25) * 2**31, 0).astype(np.uint32)

    def contexts(length):
        for start in range(0, len(corpus.tokens), length):
            span = start, min(start + length, len(corpus.tokens)), np.searchsorted(corpus.offsets, start, "right") - 1
            chosen, ends = np.zeros(length + 9, np.int32), np.zeros(length + 9, np.int64)
            first, last, sentences = selected(corpus.tokens, corpus.offsets, keep, 7, span, window, chosen, ends)
            for begin, end in zip([0, *ends], ends[:sentences], strict=False):
                for i in range(max(begin, first), min(end, last)):
                    yield chosen[max(begin, i - window) : i].tolist(), chosen[i : min(end, i + window + 1)].tolist()

    whole = list(contexts(10**4))
    assert len(whole) == pytest.approx(len(corpus.tokens) * 0.6 * 25 / 30, rel=0.1)
    assert list(contexts(17)) == list(contexts(1)) == whole


def test_merging_adds_new_changes_and_repeats_none():
    before = np.ones((3, 2), np.float32)
    own, shared = before + np.float32([[1, 0], [1, 0], [1, 0]]), before + np.float32([[0, 0], [0, 2], [1, 0]])
    merge(own, before, shared)
    assert shared.tolist() == own.tolist() == before.tolist() == [[2, 1], [2, 3], [2, 1]]
