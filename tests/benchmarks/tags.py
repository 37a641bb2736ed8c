"""A simulated dump of 6M tagged questions, beside pandas and scikit-learn: python -m tests.benchmarks.tags"""

import json
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.tag_dump import write_dump
from tests.benchmarks.timing import machine, measure

OURS = "import embedx, json, sys; json.dump(embedx.tags(sys.argv[1], 'Tags', distinct=[]), open(sys.argv[2], 'w'))"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        dump, ours, theirs = (Path(scratch, name) for name in ("dump.csv", "ours.json", "theirs.json"))
        write_dump(dump, 6_000_000)
        print(machine(), f"{dump.stat().st_size / 1e9:.1f} GB")
        peer = Path(__file__).with_name("tags_peer.py")
        runs = [
            [measure("-c", OURS, dump, ours, EMBEDX_HOME=Path(scratch, "home")), measure(peer, dump, theirs)]
            for _ in range(3)
        ]
        (seconds, memory), (slow, large) = np.median(runs, axis=0)
        same = json.loads(ours.read_text())["counts"] == json.loads(theirs.read_text())["counts"]
        print(
            f"{seconds:.1f} / {slow:.1f} s, {slow / seconds:.1f}x; {memory:,.0f} / {large:,.0f} MB; "
            f"equal counts: {same}"
        )
        print(np.round(runs, 1)[:, :, 0].tolist())
