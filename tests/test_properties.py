"""Seeded properties of the formula parser, the readers and the exports."""

import csv
import io

import numpy as np
import pytest

import embedx
from embedx.embedding import formula
from embedx.workspace.models import keep_model
from tests.helpers import random_model

PIECES = ["a", "B", "é", "한", "007", "null", "c++", "-", "+", " ", ",", ";", '"', "'", "=", "<b>", "#", "\\", "|", ":"]
seeded = pytest.mark.parametrize("seed", range(6))


def texts(random, number, pieces=PIECES):
    made = {"".join(random.choice(pieces, random.integers(1, 5))).strip() for _ in range(number)}
    return sorted(made - {""})


@seeded
def test_a_written_formula_reads_back_and_any_text_reads_or_is_refused(seed):
    random = np.random.default_rng(seed)
    items = [
        f"{text}x{i}" if i % 2 else f"x{i}{text}"
        for i, text in enumerate(texts(random, 30, [p for p in PIECES if p != '"']))
    ]
    for _ in range(50):
        terms = tuple(
            (int(random.choice([-1, 1])) if i else 1, str(item))
            for i, item in enumerate(random.choice(items, random.integers(1, 5)))
        )
        assert sorted(formula.parse(formula.written(terms), items.__contains__)) == sorted(terms)
    for text in texts(random, 200, [*PIECES, "::", " - ", items[0]]):
        assert all(sign in (-1, 1) and isinstance(item, str) for sign, item in formula.parse(text, items.__contains__))


@seeded
def test_a_table_reads_the_same_however_it_was_saved(add, seed):
    random = np.random.default_rng(seed)
    cells = texts(random, 60, [*PIECES, "\n", "\t"])
    rows = [[f"s{i // 3}", *random.choice(cells, 2).tolist(), str(i)] for i in range(40)]
    for separator, encoding, end in zip(
        ",;\t", random.permutation(["utf-8", "utf-8-sig", "utf-16"]), ("\n", "\r\n", "\r\n"), strict=True
    ):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=end).writerows(
            [["student", "exercise", "note", "time"], *rows]
        )
        table = add(text.getvalue().encode(encoding)).table
        assert [list(row.values()) for row in table.head(100).to_pylist()] == rows


@seeded
@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".embedx", ".vec", ".w2v"])
def test_exports_load_again(workspace, tmp_path, seed, suffix):
    random = np.random.default_rng(seed)
    model = random_model(texts(random, 40), int(random.integers(2, 9)))
    model.vectors[:] *= 10.0 ** random.integers(-6, 3, model.vectors.shape)
    keep_model(workspace, model, "m")
    embedx.export("m", tmp_path / f"out{suffix}")
    copy = embedx.import_vectors(tmp_path / f"out{suffix}", "copy")
    assert copy.items == (model.vocabulary.keys if suffix in (".vec", ".w2v") else model.items)
    assert (copy.vectors == model.vectors).all()
