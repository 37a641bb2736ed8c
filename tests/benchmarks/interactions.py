"""1M simulated answers, from CSV to both interaction models: python -m tests.benchmarks.interactions DATA"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from embedx.embedding.model import unit
from embedx.embedding.tagged import read_label
from embedx.workspace.store import Workspace
from tests.benchmarks.timing import machine, measure
from tests.helpers import agreement

STUDENTS, SESSIONS, LENGTH = 4000, 25, 10


def simulate(questions, path):
    """Each student practises in sessions on one part, or on one tag of it. One row in fifty is a lecture."""
    random, size = np.random.default_rng(1), STUDENTS * SESSIONS
    uses = questions.assign(tag=questions["tags"].str.split()).explode("tag").dropna(subset="tag")
    pools = [group.to_numpy() for key in ("part", "tag") for _, group in uses.groupby(key)["question_id"]]
    weights = np.array([len(pool) for pool in pools])
    drawn = np.concatenate(
        [random.choice(pools[i], LENGTH) for i in random.choice(len(pools), size, p=weights / weights.sum())]
    )
    drawn = np.where(random.random(len(drawn)) < 0.15, random.choice(questions["question_id"], len(drawn)), drawn)
    student = np.repeat(np.arange(STUDENTS), SESSIONS * LENGTH)
    odds = 0.7 + random.normal(size=STUDENTS)[student] - random.normal(size=drawn.max() + 1)[drawn]
    outcome = np.where(random.random(len(drawn)) < 0.02, -1, random.logistic(size=len(drawn)) < odds)
    times = np.cumsum(random.integers(1000, 60_000, (STUDENTS, SESSIONS * LENGTH)), axis=1).ravel()
    answers = {"timestamp": times, "user_id": student, "content_id": drawn, "answered_correctly": outcome}
    pd.DataFrame(answers).sort_values("timestamp").to_csv(path, index=False)


def compare(folder, questions, sample):
    home, out = folder / f"home{sample}", folder / "peer.npz"
    peer = measure(Path(__file__).with_name("interactions_peer.py"), folder / "answers.csv", questions, out, sample)
    recipe = [
        "--item=content_id",
        "--group=user_id",
        "--order=timestamp",
        "--outcome=answered_correctly",
        "--tags=tags",
    ]
    recipe += [
        f"--join={questions}",
        "--on=content_id=question_id",
        "--dim=200",
        "--window=6",
        "--epochs=5",
        f"--sample={sample}",
    ]
    command = ["-m", "embedx", "train", folder / "answers.csv", *recipe, "--threads=2"]
    seconds = sum(
        measure(*command, f"--name={m}", f"--model={m}", EMBEDX_HOME=home).seconds for m in ("cbow", "skipgram")
    )
    print(f"sample {sample}: peer {peer.seconds:.1f} s, embedx {seconds:.1f} s, {peer.seconds / seconds:.1f}x")
    saved, workspace = np.load(out), Workspace(home)
    rows = {token: i for i, token in enumerate(saved["tokens"])}
    for name in ("cbow", "skipgram"):
        model = workspace.model(workspace.models.find(name))
        tagged, parts = map(read_label, model.items), model.vocabulary.details["part"].to_pylist()
        theirs = unit(saved[name][[rows[" ".join([*sorted(t.tags), str(int(t.outcome == "right"))])] for t in tagged]])
        shares = agreement(theirs, parts, 10), agreement(model.unit_vectors, parts, 10)
        print(f"  {name}: of 10 neighbors, in the same part {shares[0]:.3f} for fastText, {shares[1]:.3f} for embedx")


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(sys.argv[1]).resolve() / "students" / "riiid_questions.csv"
        simulate(pd.read_csv(source), Path(scratch) / "answers.csv")
        for subsampling in (0.0, 1e-4):
            compare(Path(scratch), source, subsampling)
