import shlex

import numpy as np
import pandas as pd
import pytest

import embedx
from embedx import arrays
from embedx.cli import main
from embedx.corpus.contexts import why_close
from embedx.corpus.recipes import Recipe
from embedx.embedding import questions
from embedx.training import calls
from embedx.training.settings import Settings
from embedx.workspace.findings import Findings
from tests.helpers import as_gensim, random_model, topic_rows, topic_text

WORDS = [f"w{i}" for i in range(3000)]
ANSWERS = "student,exercise,tags,correct\n" + "".join(f"s{i // 6},q{i % 4},a b{i % 4},{i % 3 % 2}\n" for i in range(60))


def test_answers_equal_gensims():
    model = random_model(WORDS)
    peer = as_gensim(model)
    assert model.similarity("w1", "w2") == pytest.approx(peer.similarity("w1", "w2"), abs=1e-6)
    for start in range(0, 100, 5):
        assert questions.odd_one_out(model, WORDS[start : start + 5]) == peer.doesnt_match(WORDS[start : start + 5])
    assert [n.item for n in model.neighbors("w1 : w2 :: w3")] == [w for w, _ in peer.most_similar(["w2", "w3"], ["w1"])]


@pytest.mark.parametrize("seed", range(5))
def test_the_largest_equal_a_full_sort(seed):
    random = np.random.default_rng(seed)
    values, k = random.integers(50, size=random.integers(1, 20_000)).astype(float), random.integers(1, 30)
    assert arrays.largest(values, k).tolist() == np.argsort(-values, kind="stable")[:k].tolist()


def test_a_limit_keeps_the_scores():
    model = random_model(WORDS[:40], grade=[str(6 + i % 3) for i in range(40)])
    assert model.neighbors("w0", 99, {"grade": ["7"]}) == [n for n in model.neighbors("w0", 99) if n.row % 3 == 1]
    with pytest.raises(embedx.EmbedxError, match="Choose from “6”, “7” and “8”"):
        model.neighbors("w0", where={"grade": ["9"]})


def test_lists_keep_items_that_hold_commas_and_spaces():
    model = random_model(["a, b", "c++", "new york", "3"])
    assert questions.read_list(model, "a, b\n c++ ,new york;3\n\n3") == ["a, b", "c++", "new york", "3"]


def test_an_axis_runs_between_its_poles(write):
    model = embedx.train(write(topic_text(), "a.txt"), "m")
    places = dict(zip(model.items, model.cosines(questions.axis(model, "apple", "hammer + drill")), strict=True))
    assert places["lemon"] < -0.3 and places["chisel"] > 0.3
    with pytest.raises(embedx.EmbedxError, match="point the same way"):
        questions.axis(model, "apple", "Apple")


def test_parts_average_to_the_token(write):
    words = embedx.train(write(topic_text(), "a.txt"), "w", subwords=True, min_n=1)
    tagged = embedx.train(write(ANSWERS), "t", item="exercise", group="student", outcome="correct", tags="tags")
    for model, item in (
        (words, "café"),
        (words, "applesauce"),
        (tagged, tagged.items[0]),
        (tagged, "tags b1, b2: right"),
    ):
        parts = questions.parts_of(model, item)
        total = sum(part.vector for part in parts if part.vector is not None)
        assert total / len(parts) == pytest.approx(model.vector(item), abs=1e-5)
    seen = {part.name: part.vector is not None for part in questions.parts_of(words, "applesauce")}
    assert seen["<app"] and not seen["sauce>"]


def test_why_two_words_are_close(write, workspace):
    model = embedx.train(
        write("the red cat naps\nthe red dog naps\nthe sun sets\n" * 5 + "cat and dog\n", "a.txt"), "m"
    )
    corpus, rows = Findings.named(workspace, "m").corpus(), model.vocabulary.rows_of(["cat", "dog"])
    reasons = why_close(corpus, *rows, 5)
    assert {model.items[shared.row]: shared.uses for shared in reasons.shared[:2]} == {"red": (5, 5), "naps": (5, 5)}
    assert (reasons.together, reasons.sentences) == (1, (6, 6))
    assert [" ".join(model.items[row] for row in passage.rows) for passage in reasons.passages] == [
        "cat and dog",
        "the red cat naps",
        "the red dog naps",
    ]


def test_every_items_neighbors_at_once(write, tmp_path):
    model = embedx.train(write(topic_rows()), "m", item="exercise", group="homework")
    assert main(["export", "m", "--neighbors", "3", "--out", str(tmp_path / "n.csv")]) == 0
    listed = pd.read_csv(tmp_path / "n.csv").groupby("item").neighbor.agg(list)
    assert listed.to_dict() == {item: [n.item for n in model.neighbors(item, 3)] for item in model.items}


def test_the_users_table_gains_columns_and_loses_nothing(write, tmp_path):
    rows = ANSWERS + "s9,007,a,1\ns9, q1 ,a b1,-1\ns9,,a,1\n"
    model = embedx.train(write(rows), "m", item="exercise", group="student", where="correct!=-1", dim=3)
    embedx.export("m", tmp_path / "t.csv", rows="vectors")
    table = pd.read_csv(tmp_path / "t.csv", dtype=str, keep_default_na=False)
    assert table.iloc[:, :4].to_csv(index=False, lineterminator="\n") == rows
    assert table.iloc[-3, 4:].astype("f4").tolist() == model.vector("007").tolist() and (table.iloc[-2:, 4:] == "").all(
        axis=None
    )


def test_added_vectors_do_not_tell_the_outcome(write, tmp_path):
    embedx.train(write(ANSWERS), "m", item="exercise", group="student", outcome="correct", tags="tags", dim=3)
    embedx.export("m", tmp_path / "t.parquet", rows="vectors")
    table = pd.read_parquet(tmp_path / "t.parquet")
    assert table.groupby("exercise").d1.nunique().tolist() == [1] * 4 and table.d1.nunique() == 4


@pytest.mark.parametrize(
    "content, options",
    [
        (
            ANSWERS,
            {"item": "exercise", "group": "student", "outcome": "correct", "tags": "tags", "where": "student!=s1"},
        ),
        (ANSWERS, {"tags": "tags", "distinct": ["student", "exercise"], "model": "cbow"}),
        (
            "it's\n" + topic_text(),
            {"text": "it's", "subwords": True, "reduce": "stem", "kind": "table", "header": True},
        ),
    ],
)
def test_the_shown_calls_match_the_model(write, workspace, monkeypatch, content, options):
    path = write(content, "my file.csv")
    monkeypatch.chdir(path.parent)
    model = embedx.train(path, "m", threads=1, **options)
    recipe, settings = Recipe.from_dict(model.origin["recipe"]), Settings(**model.origin["settings"])
    findings = Findings.named(workspace, "m")
    call = calls.embedx_call(recipe, settings, [path.name], "", findings.source()[0].entry.about["corrections"])
    assert main(shlex.split(call)[1:]) == 0 and (embedx.load("copy").vectors == model.vectors).all()
    with (path.parent / calls.SENTENCES_FILE).open("wb") as file:
        calls.write_sentences(findings.corpus(), file)
    exec(calls.gensim_call(settings), made := {})
    assert (
        set(made["model"].wv.index_to_key) == set(model.vocabulary.keys)
        and made["model"].vector_size == model.dimension
    )


def test_a_formula_may_start_with_a_sign():
    model = random_model(["a", "b", "c", "-ing"])
    assert model.neighbors("-a + b") == model.neighbors("b - a")
    assert list(model.terms("-ing + b")) == [(1, "-ing"), (1, "b")]
