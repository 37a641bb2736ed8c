import re

import pytest
from playwright.sync_api import expect

import embedx
from embedx.corpus.recipes import KINDS
from embedx.ui.data.guides import GUIDES
from tests.helpers import INPUTS, topic_rows, topic_text


def train_and_see_the_map(visitor):
    visitor.click("Continue to training")
    visitor.sees("Name the model")
    visitor.click("Train")
    visitor.click("See the map")


def test_every_template_trains_by_its_own_recipe(visitor, write, workspace):
    assert set(GUIDES) == set(KINDS)
    visitor.open("data")
    for kind, guide in GUIDES.items():
        visitor.upload(write(guide.template, f"{kind}.csv"))
        visitor.sees(f"{kind}.csv: ")
        visitor.tick(guide.question)
        visitor.sees(guide.answer)
        train_and_see_the_map(visitor)
        visitor.sees("of all")
        assert embedx.load(kind).origin["recipe"]["kind"] == kind
        visitor.go("Data")


def test_interactions_with_a_confirmed_outcome(visitor, write):
    rows = [
        f"{row},{row.split(',')[1]} any,{['yes', 'no', 'late'][i % 3]}"
        for i, row in enumerate(topic_rows().splitlines()[1:])
    ]
    visitor.open("data")
    visitor.upload(write("student,question,name,part,tags,result\n" + "\n".join(rows)))
    visitor.sees("data.csv: ")
    visitor.tick(GUIDES["interactions"].question)
    visitor.sees("It is not clear whether “late”")
    visitor.choose("late", "unanswered")
    visitor.sees(re.compile(r"tags e\d+, any: right|tags any, e\d+: right"))
    train_and_see_the_map(visitor)
    visitor.choose("Color by", "outcome")
    visitor.legend("right", "unanswered", "wrong")
    visitor.choose("Color by", "tags")
    expect(visitor.page.locator(".legend .name").first).to_have_text("any")
    visitor.go("Neighbors")
    visitor.type("Which item?", "tags e1, e2: right")
    visitor.sees("its vector is made from its parts")


def test_paste_correct_and_open_by_path(visitor, write):
    visitor.open("data")
    visitor.click("Paste", "tab")
    visitor.page.get_by_label("Paste text").fill("milk bread\nbread eggs tea\n")
    visitor.click("Use this text")
    visitor.page.get_by_text("Not right?").click()
    visitor.choose("Layout", "One basket a line")
    visitor.click("Read it again")
    visitor.sees("bread · eggs · tea")
    visitor.page.get_by_text("Run this recipe on a newer file").click()
    visitor.sees("A file with the same columns")
    visitor.upload(write("tea milk\njam eggs\n", "later.txt"), -1)
    visitor.sees("Now showing later")
    visitor.sees("jam · eggs")
    visitor.click("Open by path", "tab")
    visitor.type("The path of a file", str(write(topic_text(), "words.txt")))
    visitor.sees("words.txt: 600 lines")
    visitor.sees("As embedx reads them")


@pytest.mark.parametrize("way", ["Upload a file", "Vectors made elsewhere"])
def test_imported_vectors_work_on_every_page(visitor, write, way):
    visitor.open("data")
    visitor.click(way, "tab")
    visitor.upload(
        write((INPUTS / "vectors_zero_nan.vec").read_text().replace("3 2", "4 2") + "cow 0.3 0.1\n", "v.vec")
    )
    if way != "Upload a file":
        visitor.click("Import the vectors")
    visitor.sees("“pad” and “dog”")
    visitor.sees("of all 2 items")
    visitor.go("Neighbors")
    expect(visitor.table().first).to_have_text("cow")
    visitor.go("Tags")
    visitor.sees("was imported as vectors")


def test_folded_answers_stand_until_they_are_changed(visitor, write, workspace):
    embedx.train(write(topic_rows()), "m", item="exercise", group="homework", details="part", where="part!=topic 0")
    recipe = workspace.datasets.entries()[0].about["recipe"]
    visitor.open("data")
    visitor.sees("left out: filtered out")
    assert workspace.datasets.entries()[0].about["recipe"] == recipe
    visitor.page.get_by_text("Filter rows, remove").click()
    visitor.page.get_by_text("Remove duplicate rows").click()
    visitor.page.get_by_text("Filter rows, remove").click()
    visitor.sees("left out: duplicates")
    visitor.sees("left out: filtered out")
