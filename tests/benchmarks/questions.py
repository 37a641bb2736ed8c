"""Queries and scores beside gensim's, and the progression: python -m tests.benchmarks.questions DATA"""

import os
import sys
import tempfile
import time
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.test.utils import datapath

import embedx
from embedx.evaluation.word_tests import Judge, english_test
from embedx.workspace.examples import train_example
from embedx.workspace.models import keep_model
from embedx.workspace.store import Workspace
from tests.benchmarks.timing import machine
from tests.helpers import as_gensim, random_model


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def analogies(data):
    model = embedx.train(data / "text" / "enwiki_100mb.txt.gz", "wiki")
    peer = as_gensim(model)
    ours, seconds = timed(lambda: Judge(model).score(english_test("analogies")))
    (theirs, _), slow = timed(lambda: peer.evaluate_word_analogies(datapath("questions-words.txt")))
    print(
        f"analogies: {seconds:.1f} / {slow:.1f} s, {slow / seconds:.0f}x; "
        f"accuracy {ours['right'] / ours['known']:.5f} / {theirs:.5f}"
    )


def queries():
    keep_model(Workspace(), random_model([f"w{i}" for i in range(1_000_000)], 100), "large")
    model = embedx.load("large")
    peer, words = as_gensim(model), [f"w{i}" for i in range(7, 1_000_000, 10_000)]
    times = np.median(
        [
            [timed(lambda ask=ask, word=word: ask(word))[1] for ask in (model.neighbors, peer.most_similar)]
            for word in words
        ],
        axis=0,
    )
    search = np.median(
        [timed(lambda text=text: model.vocabulary.search(text, 8))[1] for text in ("w12", "77777", "x123456", "zzz")]
    )
    print(
        f"a query in 1M x 100 simulated: {1000 * times[0]:.1f} / {1000 * times[1]:.1f} ms; "
        f"a search {1000 * search:.0f} ms"
    )


def order_of(truth, file, **options):
    embedx.train(file, "m", replace=True, **options)
    try:
        found = embedx.axis("m")
    except embedx.EmbedxError:
        return "no order"
    return f"{found.score.corr(found.item.map(truth), 'spearman'):.2f}"


def statics(data, folder):
    path, roles = data / "students" / "statics_train.csv", {"item": "item_id", "group": "user_id"}
    rows = pd.read_csv(path, sep="\t", dtype=str)
    students = rows.groupby("user_id")
    truth = students.cumcount()[students.item_id.transform("size") > 800].groupby(rows.item_id).median()
    for options in ({}, *({"window": n} for n in (1, 2, 3, 10, 25)), {"model": "cbow"}, {"model": "cbow", "window": 2}):
        print("statics", options, [order_of(truth, path, seed=seed, **roles, **options) for seed in range(1, 6)])
    rows.assign(item_id=np.random.default_rng(0).permutation(rows.item_id)).to_csv(folder / "shuffled.csv", index=False)
    print("statics, shuffled", [order_of(truth, folder / "shuffled.csv", seed=seed, **roles) for seed in range(1, 6)])


def school():
    model = Workspace().model(entry := train_example(Workspace(), "school"))
    print("school:", embedx.axis(entry.name).score.corr(pd.Series(model.details["grade"].amounts), "spearman").round(2))
    print("  ", model.neighbors("add numbers : subtract numbers :: add durations : ?")[0].name)
    names = {tuple(name.split(": ")) for name in model.vocabulary.names if not name[-1].isdigit()}
    topics, actions = sorted({topic for _, topic in names}), sorted({action for action, _ in names})
    hits = {
        (a, b, x, y): model.analogy(f"{a}: {x}", f"{b}: {x}", f"{a}: {y}", 1)[0].name.rstrip(" 234") == f"{b}: {y}"
        for a, b in permutations(actions, 2)
        for x, y in permutations(topics, 2)
        if {(a, x), (b, x), (a, y), (b, y)} <= names
    }
    adding = [hit for (a, b, *_), hit in hits.items() if (a, b) == ("Add", "Subtract")]
    print(
        f"   {np.mean([*hits.values()]):.1%} of {len(hits):,}; add to subtract: {np.mean(adding):.1%} of {len(adding)}"
    )


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EMBEDX_HOME"] = scratch
        school()
        statics(Path(sys.argv[1]), Path(scratch))
        analogies(Path(sys.argv[1]))
        queries()
