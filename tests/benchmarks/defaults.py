"""What default settings give on real data: python -m tests.benchmarks.defaults DATA"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import embedx
from tests.helpers import detail_agreement


def students(data):
    for engine in ("native", "gensim"):
        path = data / "students" / "assistments09_train.csv"
        model = embedx.train(path, engine, item="item_id", group="user_id", engine=engine)
        share = detail_agreement(model, "skill_id", k=10, top=8000)
        print(f"assistments09, {engine}: {share:.1%} of the 10 nearest share the skill, among the 8,000 commonest")


def wikipedia(data, folder):
    model = embedx.train(data / "text" / "enwiki_100mb.txt.gz", "wiki")
    print("slow : slower :: fast :", model.analogy("slow", "slower", "fast")[0].item)
    embedx.export("wiki", folder / "wiki.vec")
    peer = KeyedVectors.load_word2vec_format(folder / "wiki.vec")
    pairs = [
        pair for word in model.items[::500] for pair in zip(model.neighbors(word), peer.most_similar(word), strict=True)
    ]
    same, gap = np.mean([a.item == b[0] for a, b in pairs]), max(abs(a.similarity - b[1]) for a, b in pairs)
    print(f"of {len(pairs)} neighbors, {same:.1%} equal gensim's; similarities differ by at most {gap:.0e}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EMBEDX_HOME"] = scratch
        students(Path(sys.argv[1]))
        wikipedia(Path(sys.argv[1]), Path(scratch))
