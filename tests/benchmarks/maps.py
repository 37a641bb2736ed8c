"""Projections beside their libraries' defaults: python -m tests.benchmarks.maps DATA"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors

import embedx
from embedx.workspace.store import Workspace
from tests.benchmarks.timing import machine, measure

CASES = [
    ("tsne", 5000, "scikit-learn", "from sklearn.manifold import TSNE; y = TSNE().fit_transform(x)"),
    ("tsne", 50_000, "openTSNE", "from openTSNE import TSNE; y = TSNE(n_jobs=-1).fit(x)"),
    ("umap", 50_000, "umap-learn", "from umap import UMAP; y = UMAP().fit_transform(x)"),
]


def nearest(points):
    return NearestNeighbors(n_neighbors=15).fit(points).kneighbors(return_distance=False)


def recall(truth, coordinates):
    return (truth[:, :, None] == nearest(coordinates)[:, None]).any(axis=2).mean()


def compare(model, folder, method, size, peer, code):
    x, y, out = folder / "x.npy", folder / "y.npy", folder / "map.csv"
    np.save(x, model.unit_vectors[:size])
    script = f"import numpy as np; x = np.load({str(x)!r}); {code}; np.save({str(y)!r}, y)"
    ours, theirs = [], []
    for _ in range(3):
        shutil.rmtree(Workspace().models.find("wiki").folder / "maps", ignore_errors=True)
        ours.append(measure("-m", "embedx", "project", "wiki", "--method", method, "--top", size, "--out", out).seconds)
        if not theirs or method == "umap":  # whose first run may compile
            theirs.append(measure("-c", script).seconds)
    truth, points = nearest(np.load(x)), np.loadtxt(out, delimiter=",", skiprows=1, usecols=(-2, -1), comments=None)
    ours, theirs = np.median(ours), np.median(theirs)
    print(
        f"| {method}, {size:,} | {peer} | {ours:.1f} / {theirs:.1f} | {theirs / ours:.1f}x "
        f"| {recall(truth, points):.3f} / {recall(truth, np.load(y)):.3f} |",
        flush=True,
    )


if __name__ == "__main__":
    print(machine(), "\n| Case | Peer | Seconds | Ratio | Recall |")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EMBEDX_HOME"] = scratch
        wiki = embedx.train(Path(sys.argv[1]) / "text" / "enwiki_100mb.txt.gz", "wiki")
        for case in CASES:
            compare(wiki, Path(scratch), *case)
