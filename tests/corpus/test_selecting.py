import pytest

import embedx
from embedx.corpus.recipes import Sequences
from embedx.datasets import limits
from embedx.datasets.filters import Filter
from embedx.errors import AmbiguousDatesError, EmbedxError
from tests.helpers import sentences, topic_rows

ROWS = "g;i;mark;day\n1;a;9,5;30/01/2026\n1;b;10;31/01/2026 23:00\n1;c;100;01/02/2026 00:00\n1;a;9,5;30/01/2026\n"


@pytest.mark.parametrize(
    ("choices", "kept"),
    [
        ({"where": (Filter("mark", ("10",), ">="),)}, "bc"),
        ({"where": (Filter("mark", ("9,5",), ">="), Filter("mark", ("100",), "<"))}, "aba"),
        ({"where": (Filter("day", ("2026-01-31",), "<="),)}, "aba"),
        ({"where": (Filter("day", ("2026-01-31",), ">="),)}, "bc"),
        ({"distinct": ()}, "abc"),
    ],
)
def test_ranges_dates_and_duplicates(add, choices, kept):
    corpus = add(ROWS).corpus(Sequences(item="i", group="g", **choices))
    assert sentences(corpus) == [list(kept)] and sum(corpus.left_out.values()) == 4 - len(kept)


def test_a_date_filter_never_guesses(add):
    with pytest.raises(AmbiguousDatesError):
        add("g,i,d\n1,a,03/04/2026\n").corpus(
            Sequences(item="i", group="g", where=(Filter("d", ("2026-04-01",), ">="),))
        )


def test_a_sample_keeps_groups_whole(add):
    dataset = add(topic_rows())
    every, some = (sentences(dataset.corpus(Sequences(item="exercise", group="homework", sample=s))) for s in (1, 0.1))
    assert len(some) == 30 and all(sentence in every for sentence in some) and some != every[:30]


def test_a_recipe_reruns_on_a_newer_file(write):
    levels = write("id,level\n" + "".join(f"e{i},{i % 3}\n" for i in range(60)))
    choices = {"item": "exercise", "group": "homework", "join": levels, "on": "exercise=id", "where": "level!=0"}
    embedx.train(write(topic_rows(topics=3)), "old", **choices, dim=7)
    newer = embedx.train(write(topic_rows(topics=6)), "new", like="old")
    assert (len(newer), newer.dimension, set(newer.vocabulary.details["level"].to_pylist())) == (40, 7, {"1", "2"})


def test_the_vocabulary_has_a_limit(add, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOCABULARY", 59)
    with pytest.raises(EmbedxError, match="over 59 different items"):
        add(topic_rows()).corpus(Sequences(item="exercise", group="homework"))


@pytest.mark.parametrize(
    "content", ["g;i;n\n1;c;1.200\n1;a;30\n1;b;999,5\n", 'g,i,n\n1,c,"1,200"\n1,a,30\n1,b,999.5\n']
)
def test_thousands_follow_the_files_own_convention(add, content):
    recipe = Sequences(item="i", group="g", order="n", where=(Filter("n", ("100",), ">"),))
    assert sentences(add(content).corpus(recipe)) == [["b", "c"]]
