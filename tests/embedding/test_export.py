import csv

import fasttext
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors

import embedx
from embedx.embedding.model import unit
from embedx.embedding.parts import Ngrams
from embedx.training.settings import ENGINES
from tests.helpers import INPUTS, topic_text


@pytest.fixture
def model(write):
    content = (INPUTS / "markup_labels.csv").read_text() + "h3,new york\nh3,new_york\nh3,é\nh3,-5\n"
    return embedx.train(write(content), "m", item="exercise", group="homework")


@pytest.mark.parametrize("suffix", [".vec", ".bin"])
def test_gensim_loads_exact_vectors(model, tmp_path, suffix):
    embedx.export("m", tmp_path / f"m{suffix}")
    loaded = KeyedVectors.load_word2vec_format(tmp_path / f"m{suffix}", binary=suffix == ".bin")
    assert np.array_equal(loaded.vectors, model.vectors)
    assert np.array_equal(loaded["new_york"], model.vector("new_york"))


def test_csv_opens_as_text_in_a_spreadsheet(model, tmp_path):
    embedx.export("m", tmp_path / "m.csv")
    with (tmp_path / "m.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    assert [row[0] for row in rows] == ["'" + item if item[0] == "=" else item for item in model.items]
    assert np.array_equal(np.array([row[2:] for row in rows], np.float32), model.vectors)


def test_parquet_is_exact(model, tmp_path):
    embedx.export("m", tmp_path / "m.parquet")
    table = pd.read_parquet(tmp_path / "m.parquet").set_index("item")
    assert list(table.index) == model.items and np.array_equal(table.drop(columns="count").to_numpy(), model.vectors)


@pytest.mark.parametrize(("shortest", "longest"), [(3, 6), (1, 1), (1, 4), (9, 12)])
def test_ngrams_hash_as_in_gensim(shortest, longest):
    words = ["a", "where", "élève", "한국어", "😀x", "antidisestablishment"]
    owners, buckets = Ngrams(shortest, longest, 2_000_000).of(words)
    for i, word in enumerate(words):
        assert sorted(buckets[owners == i]) == sorted(ft_ngram_hashes(word, shortest, longest, 2_000_000))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_subword_model_gives_the_same_vectors_in_fasttext_and_gensim(write, tmp_path, engine):
    embedx.train(write(topic_text(), "a.txt"), "m", subwords=True, engine=engine, epochs=3)
    model, path = embedx.load("m"), tmp_path / "m.bin"
    embedx.export("m", path)
    in_fasttext, in_gensim = fasttext.load_model(str(path)), load_facebook_vectors(path)
    for word in [*model.items, "hammers", "cafés", "한국어를"]:
        assert in_gensim[word] == pytest.approx(model.vector(word), abs=1e-5)
        assert unit(in_fasttext[word]) == pytest.approx(unit(model.vector(word)), abs=1e-5)  # it gives length 1
