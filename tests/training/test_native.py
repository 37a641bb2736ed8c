import os
import subprocess
import sys

import numpy as np
import pytest

import embedx
from embedx.training.watching import glimpse
from tests.helpers import detail_agreement, topic_rows

HOMEWORK = {"item": "exercise", "group": "homework"}


def test_the_loss_starts_at_chance_and_falls_only_with_structure(write):
    real, control = (
        np.array(embedx.train(write(topic_rows(3000, shuffled=s)), str(s), **HOMEWORK, epochs=20).origin["loss"])
        for s in (False, True)
    )
    assert len(real) == 100 and real[-1, 0] == 20 and real[0, 1] < 6 * np.log(2)
    # With nothing to learn, the best guess is one true target in six.
    assert control[-1, 1] == pytest.approx(np.log(6) + 5 * np.log(1.2), abs=0.1) and real[-1, 1] < control[-1, 1] - 0.7


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize("tags", [None, "part"])
@pytest.mark.parametrize(("topics", "items", "window"), [(2, 1, 50), (2, 3, 5), (2, 3, 200), (6, 10, 50)])
def test_small_vocabularies_do_not_diverge(write, model, tags, topics, items, window):
    path = write(topic_rows(60, topics, items, length=400))
    trained = embedx.train(path, "m", **HOMEWORK, model=model, tags=tags, window=window, negative=15, dim=20)
    assert np.linalg.norm(trained.vectors, axis=1).max() < 30
    assert items < 10 or detail_agreement(trained) > 0.95


def test_a_line_of_a_million_words_is_all_trained(write):
    random = np.random.default_rng(0)
    filler = [f"w{number}" for number in random.integers(200, size=1_000_000)]
    ending = [f"{topic}{random.integers(4)}" for topic in "abcdefgh" * 25 for _ in range(40)]
    model = embedx.train(write(" ".join(filler + ending), "a.txt"), "m", dim=16, sample=0, window=3)
    assert model.origin["tokens"] == 1_008_000
    assert {n.item for n in model.neighbors("a0", 3)} == {"a1", "a2", "a3"}


def test_snapshots_show_learning(write):
    seen = []

    def look(step):
        if step.snapshot:
            seen.append(glimpse(step.snapshot(), ["Task 3", "absent"]))
            if len(seen[-1]["loss"]) >= 2:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        embedx.train(write(topic_rows(3000)), "m", **HOMEWORK, epochs=2000, progress=look)
    assert list(seen[-1]["neighbors"]) == ["Task 3"]
    assert set(seen[-1]["neighbors"]["Task 3"]) <= {f"Task {i}" for i in range(10)}


def test_a_processor_without_wide_vectors_and_the_disk_cache(write, tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    command = [sys.executable, "-m", "embedx", "train", write(topic_rows()), "--item=exercise", "--group=homework"]
    cold, warm = (
        subprocess.check_output([*command, f"--name={dim}", f"--dim={dim}"], env=environment, text=True)
        for dim in (20, 77)
    )
    assert "data saved" in cold and "data saved" not in warm
    assert detail_agreement(embedx.load("77")) > 0.95
