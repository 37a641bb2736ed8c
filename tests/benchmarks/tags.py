"""A simulated dump of 6M tagged questions, beside pandas and scikit-learn: python -m tests.benchmarks.tags"""

import json
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.tag_dump import write_dump
from tests.benchmarks.timing import machine, measure

COMMAND = "import embedx, json, sys; json.dump(embedx.tags(sys.argv[1], 'Tags', distinct=[]), open(sys.argv[2], 'w'))"
# What the Data and Tags pages do: unlike the command, they keep the whole table.
PAGE = """
import json, pathlib, sys
from embedx.datasets.roles import suggest_identity
from embedx.frequency.profile import Profile
from embedx.frequency.uses import Question, read_uses
from embedx.workspace.datasets import Dataset
from embedx.workspace.store import Workspace
dataset = Dataset.add(Workspace(), [pathlib.Path(sys.argv[1])])
with dataset.rows() as rows:
    uses = read_uses(rows, Question("Tags", "space", tuple(suggest_identity(dataset.table))))
json.dump(Profile(uses, (), True).summary(), open(sys.argv[2], "w"))
"""

if __name__ == "__main__":
    scripts = {"peer": [Path(__file__).with_name("tags_peer.py")], "command": ["-c", COMMAND], "page": ["-c", PAGE]}
    with tempfile.TemporaryDirectory() as scratch:
        dump, home, runs = Path(scratch, "dump.csv"), Path(scratch, "home"), {name: [] for name in scripts}
        write_dump(dump, 6_000_000)
        print(machine(), f"{dump.stat().st_size / 1e9:.1f} GB")
        for name, script in [*scripts.items()] * 3:
            shutil.rmtree(home, ignore_errors=True)
            os.sync()
            runs[name].append(measure(*script, dump, Path(scratch, name), EMBEDX_HOME=home))
        counts = {name: json.loads(Path(scratch, name).read_text())["counts"] for name in scripts}
        for name, own in runs.items():
            seconds, memory = np.median(own, axis=0)
            print(
                f"{name}: {seconds:.1f} s, {np.median(runs['peer'], axis=0)[0] / seconds:.1f}x; {memory:,.0f} MB; "
                f"equal counts: {counts[name] == counts['peer']}; runs: {[round(run.seconds, 1) for run in own]}"
            )
