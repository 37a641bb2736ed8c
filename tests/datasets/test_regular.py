import csv
import io

import numpy as np
import pytest

import embedx
from embedx.datasets import delimited, regular
from embedx.errors import EmbedxError

LONG = "word " * 30
ODD_LINES = [",,", "id,body,tags", "Total,5,", "9,short", "9,a,b,c", '9,a,"5 inch', '9,5" nail,x', '9,"a"b,c']


def outcome(add, content, **corrections):
    try:
        table = add(content, **corrections).table
    except EmbedxError as error:
        return str(error)
    return table.head(1000).to_pylist(), table.left_out, table.notes


@pytest.mark.parametrize("seed", range(12))
def test_the_fast_reader_gives_what_the_careful_one_does(add, monkeypatch, seed):
    random, text = np.random.default_rng(seed), io.StringIO()
    pieces = ["é" if seed % 4 else "e", "\r" * (seed == 9), '"', ",", "\n", "\r\n", " ", "x"]
    rows = [[i, LONG + "".join(random.choice(pieces, 6)), "".join(random.choice(pieces, 2))] for i in range(60)]
    writer = csv.writer(text, lineterminator=["\n", "\r\n"][seed % 2], quoting=int(seed % 3 == 0))
    writer.writerows([["id", "body", "tags"], *rows[:50]])
    text.write(f"{ODD_LINES[seed]}\n" if seed < len(ODD_LINES) else "\n\r\n" * (seed % 2))
    writer.writerows(rows[50:])
    content, stored = "\ufeff" * (seed % 2) + text.getvalue().removesuffix("\n" * (seed == 10)), []
    monkeypatch.setattr(regular, "_BLOCK", 97)
    monkeypatch.setattr(
        delimited, "store_regular", lambda *given: stored.append(regular.store_regular(*given)) or stored[0]
    )
    fast = outcome(add, content)
    assert stored == [None if seed < len(ODD_LINES) else 60] or isinstance(fast, str)
    monkeypatch.setattr(delimited, "_has_long_rows", lambda rows: False)
    assert fast == outcome(add, content, separator=",")


@pytest.mark.parametrize("fast", [True, False])
def test_long_texts_serve_duplicates_filters_and_counts(write, monkeypatch, fast):
    monkeypatch.setattr(regular, "_BLOCK", 1000)
    if not fast:
        monkeypatch.setattr(delimited, "_has_long_rows", lambda rows: False)
    spellings = ["{} \u00e9", "{} e\u0301", " {} \u00e9", "{} \u00e9\u00a0"]
    lines = [f"{i},{spellings[i // 50].format(LONG + str(i % 50))},{LONG * 2}n{i % 2},t{i % 5}" for i in range(200)]
    path = write("\n".join(["id,Body,Body,tags", *lines]))
    found = embedx.tags(path, "tags", distinct=["Body"])
    assert (found["duplicate_rows"], found["counts"]["t0"]) == (150, 10)
    assert embedx.tags(path, "body (2)", tag_separator="space")["counts"] == {"word": 200, "n0": 100, "n1": 100}
    assert embedx.tags(path, "tags", where={"BODY": LONG + "7 \u00e9"})["counts"] == {"t2": 4}
    assert [own["rows"] for own in embedx.tags(path, "tags", by="Body (2)")["groups"].values()] == [100, 100]
