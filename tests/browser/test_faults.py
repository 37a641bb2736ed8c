import re

import psutil

from embedx.workspace.jobs import Jobs
from tests.helpers import INPUTS, topic_rows


def test_every_empty_page_says_what_to_do(visitor):
    for path in ("train", "map", "neighbors", "teaching", "card", "compare", "share", "tags", "predict"):
        visitor.open(path)
        visitor.sees("Add your own file")


def test_bad_files_get_a_way_forward(visitor, write):
    visitor.open("data")
    visitor.upload(write("", "nothing.csv"))
    visitor.sees("“nothing.csv” is empty")
    visitor.upload(INPUTS / "ragged_row.csv")
    visitor.sees("line 4")
    visitor.click("Skip bad rows")
    visitor.sees("1 row of “ragged_row.csv” left out")
    visitor.upload(write("student,exercise,date\ns,a,03/04/2026\ns,b,04/03/2026\n"))
    visitor.sees("could have the day or the month first")
    visitor.page.get_by_text("The day: 03/04").click()
    visitor.sees("b · a")
    visitor.choose("Which column groups", "exercise")
    visitor.sees("cannot be both")


def test_training_outlives_the_page_and_reports_its_end(visitor, write, workspace):
    visitor.open("data")
    visitor.upload(write(topic_rows(5000)))
    visitor.click("Continue to training")
    visitor.page.get_by_text("Expert settings").click()
    visitor.type("Minimum count", "99999")
    visitor.sees("removes everything")
    for label, value in {"Minimum count": "1", "Epochs": "10000", "Dimension": "200", "Threads": "1"}.items():
        visitor.type(label, value)
    visitor.click("Train")
    visitor.sees(re.compile(r"Training: .* left"))
    visitor.page.goto("about:blank")
    visitor.open("train")
    visitor.sees(re.compile(r"Training: .* left"))
    visitor.sees("Nearest to Task")
    visitor.sees("The loss is how wrong")
    psutil.Process(Jobs(workspace).all()[0].pid).kill()
    visitor.sees("stopped before it finished")
    visitor.page.get_by_text("Expert settings").click()
    visitor.type("Epochs", "10000")
    visitor.click("Train")
    visitor.click("Cancel")
    visitor.sees("was cancelled")
    assert workspace.models.entries() == []


def test_a_model_of_one_item_says_why_it_has_no_map(visitor):
    visitor.open("data")
    visitor.upload(INPUTS / "vectors_zero_nan.vec")
    visitor.sees("“pad” and “dog”")
    visitor.sees("A map needs at least two items")
    visitor.go("Neighbors")
    visitor.sees("Nearest to cat")
    visitor.sees("no other items")
