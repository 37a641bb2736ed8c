"""Training with gensim."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from embedx.corpus.corpus import Corpus
from embedx.embedding.model import Model
from embedx.embedding.parts import Ngrams
from embedx.embedding.vocabulary import Vocabulary
from embedx.progress import Progress, Step
from embedx.training.calls import gensim_arguments
from embedx.training.settings import Settings
from embedx.training.spelling import spell


class _Sentences:
    """gensim reads this once an epoch, on a thread of its own. It would ignore the end of a long sentence."""

    def __init__(self, corpus: Corpus, keys: list[str], seed: int) -> None:
        self.corpus, self.keys, self.random = corpus, np.array(keys, object), np.random.default_rng(seed)
        self.served = 0
        self.stopped = False

    def __iter__(self) -> Iterator[list[str]]:
        if self.stopped:
            return
        for piece in self.corpus.pieces(len(self.keys), MAX_WORDS_IN_BATCH, self.random):
            if self.stopped:
                return
            self.served += len(piece)
            yield self.keys[piece].tolist()


def fit(corpus: Corpus, vocabulary: Vocabulary, settings: Settings, scratch: Path, progress: Progress) -> Model:
    spelling = spell(vocabulary, settings)
    trainer = _trainer(settings, spelling.ngrams)
    trainer.build_vocab_from_freq(dict(zip(spelling.keys, vocabulary.counts.tolist(), strict=True)))
    sentences, total = _Sentences(corpus, spelling.keys, settings.seed), int(vocabulary.counts.sum())
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(trainer.train, sentences, total_words=total, epochs=settings.epochs)
        try:
            while not wait([running], timeout=0.2).done:
                progress(Step("Training", sentences.served / total / settings.epochs))
        finally:
            sentences.stopped = True
        running.result()
    vectors = trainer.wv.vectors[[trainer.wv.key_to_index[key] for key in spelling.keys]]
    return Model(vocabulary, vectors, spelling.parts(trainer.wv.vectors_ngrams) if spelling.ngrams else None)


def _trainer(settings: Settings, ngrams: Ngrams | None) -> Word2Vec:
    shared = gensim_arguments(settings) | {"min_count": 1}
    if ngrams:
        return FastText(min_n=ngrams.shortest, max_n=ngrams.longest, bucket=ngrams.buckets, **shared)
    return Word2Vec(**shared)
