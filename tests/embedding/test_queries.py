import random

import pytest
from gensim.models import KeyedVectors

from embedx.embedding.formula import parse
from embedx.errors import EmbedxError, UnknownItemError
from tests.helpers import random_model

AWKWARD = ["c++", "c", "Add - time", "Add", "time", "-1", "new york", "a+b", "3"]


def test_answers_equal_gensims():
    model = random_model([f"w{i}" for i in range(500)], 20)
    peer = KeyedVectors(20)
    peer.add_vectors(model.items, model.vectors)
    for ours, theirs in [
        (model.neighbors("w7"), peer.most_similar("w7")),
        (model.analogy("w1", "w2", "w3"), peer.most_similar(["w2", "w3"], ["w1"])),
        (model.neighbors("w2-w1+w3"), peer.most_similar(["w2", "w3"], ["w1"])),
    ]:
        assert [n.item for n in ours] == [item for item, _ in theirs]
        assert [n.similarity for n in ours] == pytest.approx([score for _, score in theirs], abs=1e-6)


def test_an_id_is_never_a_row():
    with pytest.raises(UnknownItemError, match=r"“3” was not found.*“30”"):
        random_model(["10", "20", "30", "40", "50"]).neighbors(3)


def test_close_spellings():
    with pytest.raises(UnknownItemError, match="Did you mean “fractions”"):
        random_model(["angles", "fractions"]).neighbors("fracitons + angles")


def test_items_are_found_by_name():
    model = random_model(["1", "2", "3", "4", "5"], label="name", name=["Add", "Draw", "Draw", None, "1"])
    assert model.vocabulary.names == ["Add", "Draw (2)", "Draw (3)", "4", "1 (5)"]
    assert [model.vocabulary.find(text) for text in (" add ", "Draw (3)", "1", "1 (5)")] == [0, 2, 0, 4]
    with pytest.raises(EmbedxError, match="Several items"):
        model.neighbors("Draw")


def test_asking_for_more_than_there_is():
    assert len(random_model(list("abc")).neighbors("a", 10)) == 2
    assert random_model(list("abc")).analogy("a", "b", "c") == []


@pytest.mark.parametrize(("query", "message"), [("a - a", "cancel"), (" ", "empty"), ("a" + " + a" * 99, "more than")])
def test_queries_without_an_answer(query, message):
    with pytest.raises(EmbedxError, match=message):
        random_model(list("abc")).neighbors(query)


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("Add - time", [(1, "Add - time")]),
        ("c++ - c + Add - time", [(1, "c++"), (-1, "c"), (1, "Add - time")]),
        ('"Add" - "time"', [(1, "Add"), (-1, "time")]),
        ("3 - -1", [(1, "3"), (-1, "-1")]),
    ],
)
def test_formulas(query, terms):
    assert list(parse(query, AWKWARD.__contains__)) == terms


def test_quoted_formulas_read_back():
    draw = random.Random(0)
    for _ in range(300):
        terms = [(1, draw.choice(AWKWARD))] + [(draw.choice([1, -1]), draw.choice(AWKWARD)) for _ in range(3)]
        query = "".join(f' {"+" if sign > 0 else "-"} "{item}"' for sign, item in terms)[2:]
        assert list(parse(query, AWKWARD.__contains__)) == terms


def test_a_hyphen_inside_a_word_is_no_minus():
    with pytest.raises(UnknownItemError, match="“3-1”"):
        random_model(["3", "1", "2"]).neighbors("3-1")
