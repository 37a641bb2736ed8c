"""Training with fastText, in a process of its own: it has no callback, and reports only by printing."""

import json
import os
import re
import subprocess
import sys
import threading
from collections import deque
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

import numpy as np

from embedx.corpus.corpus import Corpus
from embedx.embedding.model import Model
from embedx.embedding.parts import Ngrams
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError
from embedx.progress import Progress, Step
from embedx.training.settings import Settings
from embedx.training.spelling import spell
from embedx.training.train import diverged

_LONGEST_LINE = 1000  # fastText's threads start at byte offsets, and read up to 1,024 tokens at a time
_MOST_SHUFFLED_TOKENS = 50_000_000


def fit(corpus: Corpus, vocabulary: Vocabulary, settings: Settings, scratch: Path, progress: Progress) -> Model:
    copies = _write_text(corpus, vocabulary, settings, scratch / "corpus.txt", progress)
    vocabulary.save(scratch)
    _run_child(scratch, settings, settings.epochs // copies, progress)
    model = Model.load(scratch)
    return Model(vocabulary, model.vectors, deepcopy(model.parts))  # the parts map files that are about to go


def _write_text(corpus: Corpus, vocabulary: Vocabulary, settings: Settings, path: Path, progress: Progress) -> int:
    """Sets are written several times, in a new order each time. Returns how often: a divisor of the epochs."""
    room = max(_MOST_SHUFFLED_TOKENS // len(corpus.tokens), 1) if corpus.unordered else 1
    copies = max(n for n in range(1, min(room, settings.epochs) + 1) if settings.epochs % n == 0)
    keys, random = np.array(spell(vocabulary, settings).keys, object), np.random.default_rng(settings.seed)
    with path.open("w", encoding="utf-8", newline="") as file:
        for _ in range(copies):
            for i, piece in enumerate(corpus.pieces(len(keys), _LONGEST_LINE, random)):
                file.write(" ".join(keys[piece].tolist()) + "\n")
                if i % 10_000 == 0:
                    progress(Step("Writing the text for fastText"))
    return copies


def _run_child(scratch: Path, settings: Settings, epochs: int, progress: Progress) -> None:
    command = [sys.executable, "-P", "-m", __name__, str(scratch), json.dumps(asdict(settings) | {"epochs": epochs})]
    last = deque([""], maxlen=1)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace") as child:
        listener = threading.Thread(target=last.extend, args=[child.stderr])
        listener.start()
        try:
            while listener.is_alive():
                percent = re.match(r"Progress:\s*([\d.]+)%", last[0])  # on one thread, fastText prints none
                progress(Step("Training", float(percent[1]) / 100 if percent else None))
                listener.join(0.2)
            child.wait()
        finally:
            child.kill()
            listener.join()
    if child.returncode:
        if "NaN" in last[0]:
            raise diverged(settings)
        raise EmbedxError(f"fastText stopped early ({last[0].strip()}). Try fewer buckets, or another engine.")


def _train(scratch: Path, settings: Settings) -> None:
    import fasttext

    vocabulary = Vocabulary.load(scratch)
    spelling = spell(vocabulary, settings)
    ngrams = spelling.ngrams or Ngrams(0, 0, 0)
    fasttext.FastText.unsupervised_default["seed"] = settings.seed  # train_unsupervised refuses it as an argument
    trained = fasttext.train_unsupervised(
        str(scratch / "corpus.txt"),
        model=settings.model,
        dim=settings.dim,
        ws=settings.window,
        epoch=settings.epochs,
        minCount=1,
        lr=settings.lr,
        neg=settings.negative,
        loss=settings.loss,
        t=settings.sample or 1.0,  # to fastText, 0 means skipping everything
        minn=ngrams.shortest,
        maxn=ngrams.longest,
        bucket=ngrams.buckets,
        thread=settings.threads,
        label=" ",  # no token starts with a space, so none is taken for a label
    )
    matrix = np.asarray(trained.f.getInputMatrix())
    # get_word_vector would scale each vector to length 1, which its n-grams would then no longer add up to.
    vectors = np.array([matrix[trained.get_subwords(key)[1]].mean(axis=0) for key in spelling.keys])
    Model(vocabulary, vectors, spelling.parts(matrix[-ngrams.buckets :])).save(scratch)


def _end_with_parent() -> None:
    """Standard input closes when the parent ends, however it ends."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _train(Path(sys.argv[1]), Settings(**json.loads(sys.argv[2])))
