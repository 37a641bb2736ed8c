import pytest

from embedx.corpus.recipes import Recipe, Sequences
from embedx.datasets.filters import Filter
from embedx.datasets.joins import Join
from embedx.errors import AmbiguousDatesError, EmbedxError
from tests.helpers import INPUTS, sentences, topic_rows

HOMEWORK = {"item": "exercise", "group": "homework"}


def ordered_by(add, values, **more):
    rows = "".join(f's,{item},"{value}"\n' for item, value in zip("cab", values, strict=True))
    return sentences(add("g,i,o\n" + rows).corpus(Sequences(item="i", group="g", order="o", **more)))[0]


def test_ids_stay_text(add):
    corpus = add(INPUTS / "ids_stay_text.csv").corpus(Sequences(**HOMEWORK))
    assert sentences(corpus) == [["007", "7", "7.0"], ["1e3", "1000"], ["9007199254740993", "9007199254740992"]]
    assert corpus.left_out == {"no exercise": 1}


def test_order_is_numeric(add):
    corpus = add(INPUTS / "order_is_numeric.csv").corpus(Sequences(item="exercise", group="student", order="step"))
    assert sentences(corpus) == [list("abcd")]


def test_french_dates(add):
    corpus = add(INPUTS / "excel_french.csv").corpus(Sequences(item="Exercice", group="Élève", order="Date"))
    assert sentences(corpus)[0] == ["Fractions", "Théorème de Pythagore", "Équations"]


@pytest.mark.parametrize(
    "values",
    [
        ["1.4", "1.2", "1.3"],
        ["10", "0,5", "2"],
        ["1,200", "30", "999"],
        ["1 200", "30", "999"],
        ["9007199254740994", "9007199254740992", "9007199254740993"],
        ["2026-02-01", "2025-12-31 23:00", "2026-01-05T08:00:00Z"],
        ["2/1/2026", "12/31/2025", "1/5/2026 3:00 PM"],
        ["01.02.26", "31.12.25", "05.01.26"],
        ["1 Feb 2026", "31-Dec-25", "January 5, 2026"],
        ["01/02/26 08:00", "31/12/25 23:00", "05/01/26 10:00"],
        ["14:00", "9:30", "10:15"],
        ["Week 10", "Week 2", "Week 9"],
    ],
)
def test_orders_as_people_write_them(add, values):
    assert ordered_by(add, values) == list("abc")


def test_dates_that_read_either_way_are_asked_about(add):
    values = ["03/04/2026", "04/03/2026", "05/03/2026"]
    with pytest.raises(AmbiguousDatesError):
        ordered_by(add, values)
    assert (ordered_by(add, values, dates="day"), ordered_by(add, values, dates="month")) == (list("abc"), list("cab"))


def test_an_unreadable_order_names_the_value(add):
    with pytest.raises(EmbedxError, match="“soon”"):
        ordered_by(add, ["1", "soon", "2"])


def test_interleaved_groups_keep_the_file_order(add):
    dataset = add("homework,exercise\n2,z\n1,b\n2, a \n1,a\n2,z\n")
    assert sentences(dataset.corpus(Sequences(**HOMEWORK))) == [["z", "a", "z"], ["b", "a"]]
    sets = dataset.corpus(Sequences(**HOMEWORK, unordered=True))
    assert (sentences(sets), sets.left_out) == ([["z", "a"], ["b", "a"]], {"repeated within a set": 1})


def test_filters_are_counted_and_stay_text(add):
    dataset = add("homework,exercise,kind\n1,a,q\n1,b,q\n1,c,x' OR 1=1 --\n1,d,\n")
    corpus = dataset.corpus(Sequences(**HOMEWORK, where=(Filter("kind", ("x' OR 1=1 --",), "not in"),)))
    assert (sentences(corpus), corpus.left_out) == ([["a", "b", "d"]], {"filtered out": 1})
    with pytest.raises(EmbedxError, match=r"leaves no rows.*“q”"):
        dataset.corpus(Sequences(**HOMEWORK, where=(Filter("kind", ("nothing",)),)))


def test_a_join_with_repeats_doubles_nothing(add):
    dataset = add("homework,exercise\n1,a\n1,b\n1,c\n")
    recipe = Sequences(**HOMEWORK, join=Join(dataset.add_joined(INPUTS / "join_repeats.csv"), "exercise", "exercise"))
    corpus = dataset.corpus(recipe)
    assert sentences(corpus) == [["a", "b", "c"]]
    assert corpus.vocabulary.details["level"].to_pylist() == [None, "6", None]
    assert "“a” has 2 values of “level”" in corpus.notes[0] and "“c”" in corpus.notes[1]
    assert Recipe.from_dict(recipe.to_dict()) == recipe


def test_a_join_that_nearly_matches(add, write):
    dataset = add("homework,exercise\n1,17850.0\n1,2.0\n")
    join = Join(dataset.add_joined(write("id,part\n17850,x\n")), "exercise", "id")
    with pytest.raises(EmbedxError, match=r"“17850\.0” against “17850”"):
        dataset.corpus(Sequences(**HOMEWORK, join=join))


def test_details_take_the_commonest_value(add):
    dataset = add("homework,exercise,level\n1,a,7\n1,b,\n2,a,6\n3,a,6\n")
    assert dataset.corpus(Sequences(**HOMEWORK, details=("level",))).vocabulary.details["level"].to_pylist() == [
        "6",
        None,
    ]


def test_students_stay_out_of_the_suggested_details(add):
    header, *rows = topic_rows().splitlines()
    rows = [f"{row},Student {i // 8 % 25}" for i, row in enumerate(rows)]
    vocabulary = add("\n".join([header + ",student name", *rows])).corpus(Sequences(**HOMEWORK)).vocabulary
    assert (list(vocabulary.details), vocabulary.label) == (["name", "part"], "name")


def test_an_item_that_is_always_alone_is_uncertain(add):
    rows = "".join(f"{i},a\n{i},b\nsolo{i},c\n" for i in range(9))
    assert add("homework,exercise\n" + rows).corpus(Sequences(**HOMEWORK)).vocabulary.uncertain.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("columns", "message"),
    [(("x", "g"), "no column “x”. Its columns are “g” and “i”"), (("g", "g"), "both"), (("g", "i"), "only one row")],
)
def test_wrong_columns(add, columns, message):
    with pytest.raises(EmbedxError, match=message):
        add("g,i\n1,a\n1,b\n").corpus(Sequences(item=columns[0], group=columns[1]))
