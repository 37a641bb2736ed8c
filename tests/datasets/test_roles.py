import pytest

from embedx.datasets.filters import Filter
from embedx.datasets.roles import suggest_join, suggest_roles, suggest_tags
from tests.helpers import INPUTS, topic_rows


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("excel_french.csv", ("Exercice", "Élève", "Date", False)),
        ("order_is_numeric.csv", ("exercise", "student", "step", False)),
        ("ids_stay_text.csv", ("exercise", "homework", None, True)),
    ],
)
def test_roles_from_names(add, name, expected):
    roles = suggest_roles(add(INPUTS / name).table)
    assert (roles.item, roles.group, roles.order, roles.unordered) == expected


def test_roles_from_values_alone(add):
    roles = suggest_roles(add(topic_rows().replace("homework,exercise,name,part", "w,x,y,z")).table)
    assert (roles.item, roles.group) == ("x", "w")


def test_prose_is_text(add):
    roles = suggest_roles(add("id,body,tags\n1,how do I add two fractions,a b\n2,why is the sky so blue,a c\n").table)
    assert (roles.text, roles.item) == (["body"], None)


def test_lectures_and_join_keys(add):
    answers = add("user_id,content_id,answered_correctly\n1,7,1\n1,8,0\n2,7,-1\n2,9,1\n").table
    assert suggest_roles(answers).where == (Filter("answered_correctly", ("-1",), "not in"),)
    questions = add("part,question_id\n1,7\n1,8\n2,9\n").table
    assert suggest_join(answers, questions, "content_id") == ("content_id", "question_id")


@pytest.mark.parametrize(
    ("header", "item", "group"),
    [("Student,Assignment,Score", "Assignment", "Student"), ("student,order,exercise", "exercise", "student")],
)
def test_students_are_never_the_items(add, header, item, group):
    table = add(header + "\n" + "".join(f"s{i // 3},{i % 3},{i % 4}\n" for i in range(30))).table
    roles = suggest_roles(table)
    assert (roles.item, roles.group, suggest_tags([table])[1]) == (item, group, item)
