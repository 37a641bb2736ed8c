import gzip
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath

import embedx
from embedx.embedding.formats.importing import vector_format
from embedx.errors import EmbedxError
from embedx.workspace.models import keep_model
from tests.helpers import INPUTS, random_model, topic_rows, topic_text


@pytest.fixture
def load(write):
    def load(content, name="v.vec", **options):
        embedx.import_vectors(write(content, name), "m", replace=True, **options)
        return embedx.load("m")

    return load


def test_items_with_spaces(load):
    model = load((INPUTS / "vectors_spaces.vec").read_bytes())
    assert (model.items, model.dimension) == (["new york", "\u00a0", "paris"], 2)
    assert model.neighbors("new york", 1)[0].item == "\u00a0"


def test_unusable_vectors_are_named(load):
    model = load((INPUTS / "vectors_zero_nan.vec").read_bytes())
    assert model.items == ["cat"] and "“pad” and “dog”" in model.origin["notes"][0]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ((INPUTS / "vectors_short.vec").read_bytes(), "v.vec", "promises 3 rows, and there are 2"),
        ((INPUTS / "vectors_is_html.vec").read_bytes(), "v.vec", "web page"),
        (b"2 2\na 0.1 0.2\nb 0.3\n", "v.vec", "line 3"),
        (b"2 2\na 0.1 0.2\nb 0.3 x\n", "v.vec", "line 3"),
        (b"", "v.vec", "no vectors"),
        (b"3 2\na " + bytes(8), "v.bin", "promises 3 rows"),
        (pickle.dumps({"a": 1}), "v.model", "no pickles"),
        (topic_rows().encode(), "v.csv", "no columns of vectors"),
    ],
    ids=["short", "page", "few", "word", "empty", "cut", "pickle", "table"],
)
def test_refusals(load, content, name, message):
    with pytest.raises(EmbedxError, match=message):
        load(content, name)


@pytest.mark.parametrize(
    ("name", "options"),
    [("euclidean_vectors.bin", {"binary": True}), ("test_glove.txt", {"no_header": True}), ("toy-model.vec", {})],
)
@pytest.mark.parametrize("packed", [False, True])
def test_word2vec_and_glove_equal_gensims(load, name, options, packed):
    with open(datapath(name), "rb") as file:  # noqa: PTH123
        content = file.read()
    model = load(gzip.compress(content), name + ".gz") if packed else load(content, name)
    peer = KeyedVectors.load_word2vec_format(datapath(name), **options)
    assert model.items == peer.index_to_key and np.array_equal(model.vectors, peer.vectors)


def test_fasttext_equals_gensims_unseen_words_included(tmp_path):
    path = datapath("crime-and-punishment.bin")
    embedx.import_vectors(path, "m")
    embedx.export("m", tmp_path / "again.bin")
    model = embedx.load("m")
    for peer in map(load_facebook_vectors, (path, tmp_path / "again.bin")):
        for word in [*model.items, "Landladies"]:
            assert model.vector(word) == pytest.approx(peer[word], abs=1e-5)


@pytest.mark.parametrize("suffix", [".vec", ".w2v", ".csv", ".parquet", ".tsv"])
@pytest.mark.parametrize("details", [{}, {"part": ["a", None, "=b", "a", "c, d"], "d1": list("12345")}])
def test_every_export_comes_back(workspace, tmp_path, suffix, details):
    original = random_model(["007", "7", "=x", "é", '"q"'], **details)
    keep_model(workspace, original, "original")
    embedx.export("original", tmp_path / f"out{suffix}")
    metadata = tmp_path / "out_metadata.tsv" if suffix == ".tsv" else None
    model = embedx.import_vectors(tmp_path / f"out{suffix}", "back", metadata=metadata)
    assert model.items == original.items and np.array_equal(model.vectors, original.vectors)
    if details and suffix not in (".vec", ".w2v"):
        assert model.vocabulary.details["part"].to_pylist() == details["part"]


def test_tables_as_people_save_them(load):
    expected = np.array([[0.5, -1], [2, 0.25]], np.float32)
    for content in ["word;x;y;year\na;0,5;-1,5;2020\nb;2;0,25;2021\n", 'id,vector\na,"[0.5, -1.5]"\nb,"[2.0, 0.25]"\n']:
        model = load(content, "v.csv")
        assert model.items == ["a", "b"] and np.array_equal(model.vectors, expected - [[0, 0.5], [0, 0]])


def test_details_are_matched_on_the_item(load, write):
    model = load("a 1 0\nb 0 1\nc 1 1\n", "v.txt", metadata=write("name,key\nBee,b\nAy,a\n"))
    assert model.vocabulary.names == ["Ay", "Bee", "c"] and "no row for 1 item" in model.origin["notes"][0]


def test_the_projectors_files_must_agree(load, write):
    vectors = "0.1\t-0.2\n0.3\t0.4\n0.5\t0.6\n"
    assert load(vectors, "v.tsv", metadata=write("x\ny\nx\n", "m.tsv")).items == ["x (1)", "y (2)", "x (3)"]
    with pytest.raises(EmbedxError, match="describes 4 items, and there are 3"):
        load(vectors, "v.tsv", metadata=write("a\nb\nc\nd\n", "m.tsv"))


@pytest.mark.parametrize(
    "content", [topic_rows(), topic_text(), "1 2\n3 4 5\n6 7\n", "a\tb\n1\t-0.5\n", ""], ids=range(5)
)
def test_data_is_not_taken_for_vectors(write, content):
    assert vector_format(write(content)) is None
