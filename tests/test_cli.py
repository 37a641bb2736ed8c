import json
import subprocess
import sys

import pandas as pd
import pytest

import embedx
from embedx.cli import main
from tests.helpers import INPUTS, topic_rows


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return run


def test_the_whole_way(run, write, tmp_path):
    levels = write("id,level\n" + "".join(f"e{i},{i % 3}\n" for i in range(60)))
    recipe = ["--item", "exercise", "--group", "homework", "--join", levels, "--on", "exercise=id"]
    code, out, err = run("train", write(topic_rows()), "--name", "m", *recipe, "--where", "part!=topic 5", "--dim", 16)
    assert (code, out) == (0, "Trained “m”: 50 items in 16 dimensions.\n") and "filtered out" in err
    found = json.loads(run("neighbors", "m", "Task 3", "-k", 4, "--json")[1])
    assert [(n["item"], n["similarity"]) for n in found] == [n[:2] for n in embedx.neighbors("m", "e3", 4)]
    assert run("project", "m", "--method", "pca", "--dims", 3, "--top", 20, "--out", tmp_path / "map.csv")[0] == 0
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "map.csv"), embedx.project("m", "pca", 3, 20), check_dtype=False
    )
    assert run("export", "m", "--out", tmp_path / "m.csv")[0] == 0
    assert list(pd.read_csv(tmp_path / "m.csv").columns[:5]) == ["item", "level", "name", "part", "count"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent.csv", "--name", "x"], "no file"),
        (["train", INPUTS / "ids_stay_text.csv", "--name", "x"], "Try --item exercise --group homework"),
        (["train", INPUTS / "ragged_row.csv", "--name", "x"], "(--skip-bad-rows)."),
        (["train", INPUTS / "ids_stay_text.csv", "--name", "x", "--where", "a"], "COLUMN=VALUE"),
        (["train", "a.csv", "--name", "x", "--dim", "many"], "--dim"),
        (["neighbors", "absent", "a"], "no model named"),
        (["export", "m", "--out", "m.doc"], "“.vec”"),
        (["serve", "--host", "0.0.0.0"], "needs a password"),
    ],
)
def test_a_mistake_is_one_line_and_a_failure(run, arguments, message):
    code, out, err = run(*arguments)
    assert code and not out and message in err.splitlines()[-1]


def test_quick_commands_import_nothing_heavy(write):
    embedx.train(write(topic_rows()), "m", item="exercise", group="homework")
    heavy = {"pandas", "scipy", "sklearn", "numba", "duckdb", "streamlit", "plotly", "gensim", "faiss", "matplotlib"}
    for arguments, also in ((["--help"], {"numpy", "pyarrow"}), (["neighbors", "m", "e1"], set())):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "embedx", *arguments], capture_output=True, text=True, check=True
        )
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "embedx.cli" in imported and not imported & (heavy | also)
