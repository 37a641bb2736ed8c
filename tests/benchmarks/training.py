"""The whole `embedx train` command against gensim and fastText: python -m tests.benchmarks.training DATA [CASE...]

embedx starts from the raw file in an empty workspace. A peer starts from embedx's tokens, written out beforehand.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from embedx.corpus.recipes import Recipe
from embedx.workspace.datasets import Dataset
from embedx.workspace.store import Workspace
from tests.benchmarks.quality import analogy_accuracy, shared_words, wordsim
from tests.benchmarks.timing import machine, measure

SETTINGS = {"model": "skipgram", "dim": 100, "window": 5, "epochs": 5, "negative": 5, "min_count": 5}
SETTINGS |= {"sample": 1e-4, "lr": 0.05, "threads": 2}
WIKI = ["text/enwiki_100mb.txt.gz"]
RETAIL = ["baskets/online_retail.csv.gz", "--item", "StockCode", "--group", "InvoiceNo"]
# name: (file and recipe, settings, runs of the peer)
CASES = {
    "skipgram": (WIKI, {}, 1),
    "cbow": (WIKI, {"model": "cbow"}, 2),
    "skipgram-subwords": (WIKI, {"subwords": True}, 1),
    "cbow-subwords": (WIKI, {"model": "cbow", "subwords": True}, 1),
    "dim50-window15": (WIKI, {"dim": 50, "window": 15}, 1),
    "dim300": (WIKI, {"dim": 300}, 1),
    "baskets": (RETAIL, {}, 3),
    "baskets-all-tokens": (RETAIL, {"sample": 0.0, "min_count": 1, "epochs": 10, "window": 10}, 3),
}


def flags(settings):
    given = settings | ({"buckets": 2_000_000} if settings.get("subwords") else {})  # fastText's default
    return [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in given.items()]


def run_embedx(home, arguments, settings, **environment):
    cost = measure(
        "-m", "embedx", "train", *arguments, "--name", "m", *flags(settings), EMBEDX_HOME=home, **environment
    )
    workspace = Workspace(home)
    return cost, workspace.model(workspace.models.find("m"))


def write_tokens(home, model, path):
    workspace = Workspace(home)
    corpus = Dataset(workspace, workspace.datasets.entries()[0]).corpus(Recipe.from_dict(model.origin["recipe"]))
    keys = np.array(corpus.vocabulary.keys, object)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(keys[corpus.sentence(i)]) + "\n" for i in range(len(corpus)))


def run_peer(tokens, settings, keys):
    """The vectors come back in embedx's order, which also shows that both kept the same vocabulary."""
    cost = measure(Path(__file__).with_name("peers.py"), tokens, tokens.with_suffix(".npz"), json.dumps(settings))
    saved = np.load(tokens.with_suffix(".npz"))
    rows = {word: i for i, word in enumerate(str(saved["words"]).split("\n"))}
    assert rows.keys() == set(keys)
    return cost, saved["vectors"][[rows[key] for key in keys]]


def scores(vocabulary, vectors):
    if vocabulary.words:
        return {"analogies": analogy_accuracy(vocabulary.items, vectors), "WordSim": wordsim(vocabulary.items, vectors)}
    return {"share a word": shared_words(vocabulary.details["Description"].to_pylist(), vectors)}


def summary(who, runs):
    seconds, megabytes = np.median([cost for cost, _ in runs], axis=0)
    quality = ", ".join(f"{name} {np.mean([found[name] for _, found in runs]):.3f}" for name in runs[0][1])
    print(f"  {who:9}{seconds:7.2f} s {megabytes:6.0f} MB  {quality}  (runs: {len(runs)})", flush=True)
    return seconds


def compare(name, data, seeds, folder):
    (file, *recipe), changes, peer_runs = CASES[name]
    arguments, settings, cache = [data / file, *recipe], SETTINGS | changes, {"NUMBA_CACHE_DIR": folder / "compiled"}
    cold, model = run_embedx(folder / "cold", arguments, settings, **cache)
    write_tokens(folder / "cold", model, folder / "tokens.txt")
    vocabulary, ours, theirs = model.vocabulary, [], []
    for seed in range(1, seeds + 1):
        cost, model = run_embedx(folder / f"warm{seed}", arguments, settings | {"seed": seed}, **cache)
        ours.append((cost, scores(vocabulary, model.vectors)))
        if seed <= peer_runs:
            cost, vectors = run_peer(folder / "tokens.txt", settings | {"seed": seed}, vocabulary.keys)
            theirs.append((cost, scores(vocabulary, vectors)))
    print(name)
    peer, own = summary("fastText" if settings.get("subwords") else "gensim", theirs), summary("embedx", ours)
    print(
        f"  {peer / own:.1f}x; with nothing compiled yet, {cold.seconds:.2f} s and {peer / cold.seconds:.1f}x",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(machine())
    for case in options.cases:
        with tempfile.TemporaryDirectory() as scratch:
            compare(case, options.data.resolve(), options.seeds, Path(scratch))
