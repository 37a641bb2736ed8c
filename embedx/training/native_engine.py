"""Training with embedx's own kernel: hand spans of the corpus to threads, and report what they learn."""

import itertools
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from embedx.corpus.corpus import Corpus, release
from embedx.embedding.model import Model
from embedx.embedding.parts import Parts
from embedx.embedding.vocabulary import Vocabulary
from embedx.progress import Progress, Step
from embedx.training.native.composition import Composition, compose
from embedx.training.native.kernel import train_span
from embedx.training.native.network import Network
from embedx.training.native.replica import Replica, merge_interval
from embedx.training.settings import Settings

_SPAN_TOKENS = 10_000
_CURVE_POINTS = 100
_SNAPSHOT_ITEMS = 20_000
_LAST_RATE = 1e-3  # of the first


class Task(NamedTuple):
    span: tuple[int, int, int]
    salts: tuple[int, int, int]
    done: tuple[float, float]  # the share of all training at its start and its end


def span_edges(corpus: Corpus, length: int) -> np.ndarray:
    """A set is shuffled as a whole, so it is never cut."""
    edges = np.append(np.arange(0, len(corpus.tokens), length), len(corpus.tokens))
    return np.unique(corpus.offsets[np.searchsorted(corpus.offsets, edges)]) if corpus.unordered else edges


def schedule(corpus: Corpus, edges: np.ndarray, settings: Settings) -> Iterator[Task]:
    """Every span once an epoch, in a new order each time."""
    random, sentences = np.random.default_rng([settings.seed, 1]), np.searchsorted(corpus.offsets, edges, "right") - 1
    spans = list(zip(edges.tolist(), edges[1:].tolist(), sentences.tolist(), strict=False))
    seen, total = 0, settings.epochs * len(corpus.tokens)
    for _ in range(settings.epochs):
        subsampling, salts = int(random.integers(2**62)), random.integers(2**62, size=(len(spans), 2)).tolist()
        for i in random.permutation(len(spans)).tolist():
            before, seen = seen, seen + spans[i][1] - spans[i][0]
            yield Task(spans[i], (subsampling, salts[i][0], salts[i][1]), (before / total, seen / total))


class Run:
    def __init__(self, corpus: Corpus, network: Network, settings: Settings) -> None:
        self.network, self.settings = network, settings
        self.edges = span_edges(corpus, min(_SPAN_TOKENS, max(len(corpus.tokens) // 16, 200)))
        self.tasks, self.lock = schedule(corpus, self.edges, settings), threading.Lock()
        self.merging, self.done = threading.Lock(), 0.0
        self.totals = [[0.0, 0] for _ in range(_CURVE_POINTS)]  # loss and predictions

    def work(self) -> None:
        network, settings, unmerged = self.network, self.settings, 0
        interval = merge_interval(network, settings.epochs * int(self.edges[-1]), settings.threads)
        with self.merging:
            replica = Replica(network) if interval else None
        plan, scratch = (replica or network).plan, network.scratch(int(np.diff(self.edges).max()))
        while not plan.stop[0] and (task := self._next()):
            rates = tuple(settings.lr * (1 - (1 - _LAST_RATE) * done) for done in task.done)
            self._record(task, *train_span(plan, scratch, task.span, task.salts, rates))
            unmerged += task.span[1] - task.span[0]
            if replica and interval and unmerged >= interval:
                unmerged = 0
                with self.merging:
                    replica.merge()
        if replica:
            with self.merging:
                replica.merge()

    def _next(self) -> Task | None:
        with self.lock:
            return next(self.tasks, None)

    def _record(self, task: Task, loss: float, predictions: int) -> None:
        with self.lock:
            point = self.totals[int(task.done[0] * _CURVE_POINTS)]
            point[:] = point[0] + loss, point[1] + predictions
            self.done = max(self.done, task.done[1])

    def curve(self) -> list[tuple[float, float]]:
        """(epoch, mean loss of a prediction) for each hundredth of the training so far."""
        reached = itertools.islice(enumerate(self.totals, 1), int(self.done * _CURVE_POINTS))
        return [(i * self.settings.epochs / _CURVE_POINTS, loss / n) for i, (loss, n) in reached if n]


def _composition(vocabulary: Vocabulary, settings: Settings) -> Composition | None:
    if vocabulary.parts is not None:
        names, owners, numbers = vocabulary.numbered_parts()
        return replace(compose(len(vocabulary), owners, numbers), keys=names)
    return compose(len(vocabulary), *settings.ngrams.of(vocabulary.keys)) if settings.ngrams else None


def fit(corpus: Corpus, vocabulary: Vocabulary, settings: Settings, scratch: Path, progress: Progress) -> Model:
    give_back = pa.system_memory_pool().release_unused  # to the system: what reading, and then composing, have freed
    give_back()
    composition = _composition(vocabulary, settings)
    network = Network(corpus, vocabulary.counts, settings, composition)
    run = Run(corpus, network, settings)
    give_back()
    common = vocabulary.head(_SNAPSHOT_ITEMS)

    def snapshot() -> Model:
        return Model(common, network.vectors(len(common)), None, {"loss": run.curve()})

    with ThreadPoolExecutor(settings.threads) as pool:
        try:
            working = [pool.submit(run.work) for _ in range(settings.threads)]
            progress(Step("Training", 0))
            while wait(working, timeout=0.1).not_done:
                release(corpus.tokens, corpus.offsets)
                progress(Step("Training", run.done, snapshot))
        finally:
            network.plan.stop[0] = 1
    for worker in working:
        worker.result()
    rows = network.inputs[:, : settings.dim]
    parts = Parts(composition.keys, composition.key_rows, rows, settings.ngrams) if composition else None
    return Model(vocabulary, network.vectors(len(vocabulary)), parts, {"loss": run.curve()})
