import itertools
import json

import numpy as np
import pytest
from gensim.test.utils import datapath

import embedx
from embedx.cli import main
from embedx.evaluation.answer_keys import Analogies, RatedPairs, read_test
from embedx.evaluation.comparison import aligned_maps, change
from embedx.evaluation.held_out import split
from embedx.evaluation.word_tests import english_scores, english_test
from embedx.workspace.findings import Findings
from tests.helpers import agreement, as_gensim, random_model, topic_rows, topic_text


def train(write, name="m", seed=1, **simulated):
    return embedx.train(
        write(topic_rows(**simulated)), name, item="exercise", group="homework", details="part", seed=seed
    )


def test_figures_beat_their_baselines_only_when_there_is_something_to_learn(write):
    before = train(write).vectors
    card = embedx.card("m")
    assert card.trust == "good" and len(card.figures) == 4
    assert all(figure.value > 1.5 * max(figure.baselines.values()) for figure in card.figures)
    assert card.figures[0].baselines["chance"] == pytest.approx(9 / 59, abs=0.01)
    assert (embedx.load("m").vectors == before).all()
    train(write, "noise", shuffled=True)
    card = embedx.card("noise")
    assert card.trust == "thin" and all(f.value < f.baselines["chance"] + 0.1 for f in card.figures[:3])


def test_thin_data_is_called_so_with_what_to_change(write, capsys):
    train(write, groups=60, topics=40)
    assert main(["card", "m", "--no-refit", "--json"]) == 0
    card = json.loads(capsys.readouterr().out)
    assert "too thin" in card["verdict"] and card["advice"][0].startswith("Add more data")


@pytest.mark.parametrize("text", [topic_text(), topic_text().replace("\n", " ")], ids=["lines", "one line"])
def test_the_split_loses_and_repeats_nothing(write, workspace, text):
    embedx.train(write(text, "a.txt"), "m")
    corpus = Findings.named(workspace, "m").corpus()
    learned, held = split(corpus)
    assert sorted([*learned.tokens, *held.tokens]) == sorted(corpus.tokens)
    assert 0.05 < len(held.tokens) / len(corpus.tokens) < 0.15


def test_english_scores_equal_gensims():
    questions = english_test("analogies").questions[::40]
    words = list(
        dict.fromkeys(
            [w for q in questions for w in q][:900] + [w for p in english_test("WordSim-353").pairs[:200] for w in p]
        )
    )
    model = random_model([*words, *(word.upper() for word in words[:30] if not word.isupper())], 12)
    for a, b, c, d in ([model.items.index(word) for word in q] for q in questions[:150]):
        model.vectors[d] = model.vectors[b] - model.vectors[a] + model.vectors[c]
    ours, peer = english_scores(model), as_gensim(model)
    theirs = {
        s["section"]: (len(s["correct"]), len(s["correct"] + s["incorrect"]))
        for s in peer.evaluate_word_analogies(datapath("questions-words.txt"))[1][:-1]
    }
    assert {name: (s["right"], s["known"]) for name, s in ours["analogies"]["sections"].items()} == theirs
    assert ours["analogies"]["right"] > 20
    _, spearman, unknown = peer.evaluate_word_pairs(datapath("wordsim353.tsv"))
    assert ours["WordSim-353"]["correlation"] == pytest.approx(spearman[0], abs=1e-4)
    assert ours["WordSim-353"]["known"] == pytest.approx(353 * (1 - unknown / 100))


@pytest.mark.parametrize(
    "content",
    [
        "a b 0.5\né c 7\n",
        "My pairs\nid,Score,word2,word1,remark\n1,0.5,b,a,\n2,7,c,é,sure\n",
        "# note\nword 1\tword 2\tscore\na\tb\t.5\n\né\tc\t7",
        "\ufeffMot;Autre;Note;\r\na;b;0,5;\r\né;c;7;\r\n;;;\r\n",
        '"a", "b", "0.5"\n"e\u0301", "c", 7\n'.encode("utf-16"),
    ],
)
def test_rated_pairs_as_people_save_them(write, content):
    assert read_test(write(content)) == RatedPairs([["a", "b"], ["é", "c"]], [0.5, 7])


def test_analogies_and_bad_files(write):
    assert read_test(write("A,B,C,D\n: sums\nAdd: x,c++,3,new york\n")) == Analogies(
        [["Add: x", "c++", "3", "new york"]], ["sums"]
    )
    with pytest.raises(embedx.EmbedxError, match="Line 3"):
        read_test(write("w x y z\nw x y z\nw x\n"))
    with pytest.raises(embedx.EmbedxError, match="holds no questions"):
        read_test(write(""))


def test_a_test_of_ones_own_finds_items_by_name(write):
    embedx.train(write(topic_rows()), "m", item="exercise", group="homework")
    pairs = "".join(f"Task {i},e{j},{int(i // 10 == j // 10)}\n" for i in range(5) for j in range(5, 15))
    assert embedx.card("m", refit=False, test=write(pairs)).figures[-1].value > 0.8
    with pytest.raises(embedx.EmbedxError, match="knows too few"):
        embedx.card("m", refit=False, test=write("x,y,1\n"))


def test_a_moved_item_changes_most_and_a_seed_is_no_change(write, workspace):
    first, twin = train(write), train(write, "twin", seed=2)
    rows = topic_rows().replace("e7,", "swap,").replace("e47,", "e7,").replace("swap,", "e47,")
    moved = embedx.train(write(rows), "moved", item="exercise", group="homework")
    found = change(first, moved, Findings.named(workspace, "m").refit()["twin"])
    assert {first.items[found.rows[0][i]] for i in found.most_changed()[:2]} == {"e7", "e47"}
    same = change(first, twin, Findings.named(workspace, "m").refit()["twin"])
    assert same.kept.mean() == pytest.approx(same.kept_by_seed.mean(), abs=0.08)


@pytest.mark.parametrize("seed", range(8))
def test_aligned_maps_differ_only_where_the_models_do(seed):
    random, topics = np.random.default_rng(seed), np.arange(120) // 20
    vectors = (np.eye(20)[topics] + random.normal(0, 0.05, (120, 20))).astype(np.float32)
    turned = vectors @ np.linalg.qr(random.normal(size=(20, 20)))[0].astype(np.float32)
    assert np.abs(np.subtract(*aligned_maps(vectors, turned))).mean() < 0.05

    turned[[7, 87]] = turned[[87, 7]]
    moves = np.linalg.norm(np.subtract(*aligned_maps(vectors, turned)), axis=1)
    assert set(np.flatnonzero(moves > 0.5)) == {7, 87}

    order = random.permutation(120)
    first, unrelated = aligned_maps(vectors, vectors[order])
    assert np.abs(first - unrelated).mean() > 0.5 and agreement(unrelated, topics[order]) > 0.95


@pytest.mark.parametrize("size", [4, 8, 30])
def test_tiny_or_equal_vectors_have_aligned_maps(size):
    vectors = random_model(list(map(str, range(size)))).vectors
    for pair in itertools.product([vectors, np.ones_like(vectors)], repeat=2):
        assert np.isfinite(aligned_maps(*pair)).all()
