import numpy as np
import pytest

import embedx
from embedx.corpus.recipes import Interactions, Marking, Recipe, Results, Sequences, TagSets
from embedx.datasets.joins import Join
from embedx.datasets.outcomes import read_outcomes
from embedx.errors import UnknownOutcomesError
from embedx.training.settings import ENGINES
from tests.helpers import INPUTS, agreement, detail_agreement, sentences, topic_rows

ANSWERS = "s,q,ok\n1,a,1\n1,b,0\n1,a,-1\n1,c,\n2,b,1\n2,d,0.6\n"
QUESTIONS = "q,tags,part\na,131 51,1\nb,51 131 51,1\nc,7,2\nd,,2\n"


@pytest.fixture
def answers(add, write):
    dataset = add(ANSWERS)
    join = Join(dataset.add_joined(write(QUESTIONS)), "q", "q")
    return lambda **more: dataset.corpus(Interactions(item="q", group="s", marking=Marking("ok"), join=join, **more))


@pytest.mark.parametrize(
    ("values", "meanings"),
    [
        (["1", "0", "0.6", "0,4", "", "-1"], "right wrong right wrong unanswered left"),
        (["14/20", "9 / 20", "50%", "Yes", "FALSE", "abs"], "right wrong right right wrong unanswered"),
        (["18", "9", "10", "1"], "right wrong right wrong"),
        (["1", "-1"], "right wrong"),
    ],
)
def test_outcomes(values, meanings):
    assert [o.meaning.split()[0] for o in read_outcomes(values, {}, 0.5, None).values()] == meanings.split()


def test_outcomes_from_excel(add):
    for name, columns, expected in [
        ("excel_unicode.txt", ("exercise", "student", "correct"), [1, 0, 1, 0]),
        ("excel_french.csv", ("Exercice", "Élève", "Note"), [0.5, 1, 1, 0, 1]),
    ]:
        recipe = Results(item=columns[0], group=columns[1], marking=Marking(columns[2]))
        assert add(INPUTS / name).corpus(recipe).scores.tolist() == expected


def test_an_answer_is_its_tags_and_outcome(answers):
    corpus = answers(tags="tags")
    assert sentences(corpus) == [
        ["tags 51, 131: right", "tags 51, 131: wrong", "tag 7: unanswered"],
        ["tags 51, 131: right", "no tags: right"],
    ]
    assert corpus.left_out == {"not answers (ok is “-1”)": 1}
    vocabulary = corpus.vocabulary
    assert vocabulary.parts[0].as_py() == ["tag 51", "tag 131", "outcome right"]
    assert [vocabulary.details[name][0].as_py() for name in ("part", "outcome", "share correct")] == [
        "1",
        "right",
        "0.67",
    ]


def test_the_id_can_be_a_part(answers):
    assert sentences(answers(tags="tags", own_id=True))[1] == ["b (tags 51, 131): right", "d: right"]
    assert sentences(answers())[1] == ["b: right", "d: right"]


def test_an_unclear_outcome_is_asked_about(add):
    dataset = add("s,q,ok\n1,a,A\n1,b,late\n1,c,0.6\n")
    with pytest.raises(UnknownOutcomesError, match="“A” and “late”"):
        dataset.corpus(Interactions(item="q", group="s", marking=Marking("ok")))
    recipe = Interactions(item="q", group="s", marking=Marking("ok", (("A", "right"), ("late", "left out")), 0.7))
    assert sentences(dataset.corpus(recipe)) == [["a: right", "c: wrong"]]
    assert Recipe.from_dict(recipe.to_dict()) == recipe


def test_plain_sequences_get_the_share_correct_and_notice_lectures(add):
    corpus = add(ANSWERS.replace("ok", "correct")).corpus(Sequences(item="q", group="s"))
    assert corpus.vocabulary.details["share correct"].to_pylist() == ["1.00", "0.50", None, "0.60"]
    assert "lectures" in corpus.notes[0]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_interactions_find_the_parts(write, engine, model):
    def train(shuffled):
        random, rows = np.random.default_rng(0), topic_rows(600, shuffled=shuffled).splitlines()[1:]
        rows = [f"{row},{row.split(',')[1]} any,{random.integers(2)}" for row in rows]
        path = write("s,q,name,part,tags,ok\n" + "\n".join(rows))
        trained = embedx.train(
            path, str(shuffled), item="q", group="s", outcome="ok", tags="tags", engine=engine, model=model
        )
        assert all(item.isascii() for item in trained.items)
        return detail_agreement(trained)

    assert train(False) > 0.9 and train(True) < 0.5


def test_tag_sets(add):
    corpus = add(INPUTS / "tags_like_missing.csv").corpus(TagSets(column="tags"))
    assert [set(sentence) for sentence in sentences(corpus)][:2] == [{"null", "c++"}, {"NA", "c#"}]
    assert (corpus.unordered, corpus.left_out, len(corpus.vocabulary)) == (True, {"no tags": 1}, 9)


def gradebook(linked):
    """Simulated: exercise j draws on skill j % 3, or with `linked` false on none."""
    random = np.random.default_rng(0)
    skills = random.normal(size=(120, 3))[:, np.arange(18) % 3] * linked + random.normal(size=(120, 1))
    marks = (2 * skills + random.normal(size=(120, 18)) > 0).astype(int)
    rows = (f"S{i}," + ",".join(map(str, row)) for i, row in enumerate(marks))
    return "student," + ",".join(f"X{j}" for j in range(18)) + "\n" + "\n".join(rows)


def test_a_gradebook_is_compared_by_results(add, write):
    assert add(gradebook(True)).corpus(Sequences(item="exercise", group="student")).uniform
    assert not add(topic_rows()).corpus(Sequences(item="exercise", group="homework")).uniform
    real, control = (embedx.train(write(gradebook(linked)), str(linked)) for linked in (True, False))
    assert real.items == control.items == [f"X{j}" for j in range(18)]
    assert (
        agreement(real.unit_vectors, np.arange(18) % 3)
        > 0.95
        > 0.5
        > agreement(control.unit_vectors, np.arange(18) % 3)
    )


def test_interactions_go_by_their_questions_names(write):
    rows = [f"{row},{i % 2}" for i, row in enumerate(topic_rows().splitlines()[1:])]
    path = write("s,q,Name,part,OK\n" + "\n".join(rows))
    model = embedx.train(path, "m", item="Q", group="s", outcome="ok", details="name")
    assert model.items[model.vocabulary.find("Task 7: right")] == "e7: right"
    assert (model.origin["recipe"]["item"], model.origin["recipe"]["details"]) == ("q", ("Name",))
