"""Simulated answers from CSV to a trained interaction model: python -m tests.benchmarks.scale [MILLIONS...]

The bare peer imports the CSV into Parquet with DuckDB, and writes it again sorted by student and time.
"""

import json
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from embedx.datasets.school import simulate_school
from tests.benchmarks.timing import machine, measure

BARE = """
import duckdb, os, sys
os.chdir(sys.argv[1])
duckdb.sql("SET memory_limit = '2GB'; COPY (FROM 'simulated_answers.csv') TO 'a.parquet'")
duckdb.sql("COPY (FROM 'a.parquet' ORDER BY student, time) TO 'b.parquet'")
"""
# The real command, with the time of each report written down.
OURS = """
import atexit, json, pathlib, sys, time
steps, log = [(time.time(), "start")], pathlib.Path(sys.argv.pop())
from embedx import cli
cli._Report.__call__ = lambda self, step: steps.append((time.time(), step.label))
atexit.register(lambda: log.write_text(json.dumps(steps)))
cli.run()
"""


def run(millions, folder):
    answers, exercises, _ = simulate_school(folder, int(millions * 1e6))
    bare = measure("-c", BARE, folder)
    for name in ("a.parquet", "b.parquet"):
        (folder / name).unlink()
    recipe = ["--item=exercise", "--group=student", "--order=time", "--outcome=correct", "--tags=tags"]
    recipe += [f"--join={exercises}", "--on=exercise", "--epochs=2", "--threads=2"]
    cost = measure(
        "-c", OURS, "train", answers, "--name=m", *recipe, folder / "steps.json", EMBEDX_HOME=folder / "home"
    )
    steps = json.loads((folder / "steps.json").read_text())
    reading = next(at for at, label in steps if label == "Getting ready to train") - steps[0][0]
    gap, silent = max((b[0] - a[0], a[1]) for a, b in pairwise(steps))
    print(
        f"{millions:g}M answers, {answers.stat().st_size / 1e9:.2f} GB: {cost.seconds:.1f} s in {cost.megabytes:.0f} MB"
    )
    print(f"  to sentences {reading:.1f} s; bare DuckDB {bare.seconds:.1f} s; {reading / bare.seconds:.2f}x")
    print(f"  longest silence {gap:.1f} s, in: {silent}")
    spent = {}
    for (start, label), (end, _) in pairwise(steps):
        spent[label] = spent.get(label, 0) + end - start
    print(
        "  " + "; ".join(f"{label} {seconds:.1f}" for label, seconds in spent.items() if seconds > 0.01 * cost.seconds),
        flush=True,
    )


if __name__ == "__main__":
    print(machine())
    for size in map(float, sys.argv[1:] or ["10", "100"]):
        with tempfile.TemporaryDirectory() as scratch:
            run(size, Path(scratch))
