import re

import pytest
from playwright.sync_api import expect

import embedx
from tests.helpers import INPUTS, topic_rows, topic_text

TOPICS = [f"topic {i}" for i in range(6)]


@pytest.mark.parametrize("new_install", [True])
def test_from_an_upload_to_neighbors(visitor, write, workspace):
    visitor.open()
    visitor.click("Start with your own file")
    visitor.sees("Does your file hold written text?")
    visitor.upload(write(topic_rows(), "homework.csv"))
    visitor.sees("2,400 rows and 4 columns")
    visitor.page.get_by_text("Item details").click()
    visitor.upload(write("id,level\n" + "".join(f"e{i},{6 + i // 10}th\n" for i in range(60)), "levels.csv"), 1)
    visitor.sees("IDs in levels.csv")
    visitor.sees("The first sentences")
    visitor.click("Continue to training")
    visitor.sees("How thorough?")
    visitor.click("Train")
    visitor.click("See the map")
    visitor.sees("t-SNE of all 60 items")
    visitor.legend(*TOPICS)
    visitor.choose("Color by", "level")
    visitor.click("3D", "radio")
    visitor.legend("6th", "7th", "8th", "9th", "10th", "11th")
    visitor.sees("Drag to turn")
    visitor.go("Neighbors")
    visitor.type("Which item?", "task 3")
    visitor.sees("Nearest to task 3")
    expect(visitor.table().first).to_have_text(embedx.neighbors("homework", "e3")[0].name)
    expect(visitor.page).to_have_url(re.compile(f"model={workspace.models.find('homework').id}"))
    visitor.type("Which item?", "Tsak 31")
    visitor.sees("was not found in this model")
    visitor.click("Task 31")
    visitor.sees("Nearest to Task 31")
    visitor.click("Analogy", "tab")
    for label, item in zip([re.compile("^A$"), "is to B", "as C"], ["e1", "e11", "e2"], strict=True):
        visitor.type(label, item)
    visitor.sees(re.compile(r"e1 is to e11 as e2 is to Task 1\d"))


def test_an_example_is_one_click_away(visitor):
    visitor.open()
    visitor.page.locator(".st-key-example_school button").click()
    visitor.legend("Algebra", "Functions", "Geometry", "Measures", "Numbers", "Statistics")
    visitor.go("Tags")
    visitor.sees("word problem")
    visitor.click("Word cloud", "tab")
    expect(visitor.page.get_by_alt_text("A word cloud")).to_be_visible()


def test_a_deep_link_straight_after_start_up(visitor, write, workspace):
    embedx.train(write(topic_rows()), "older", item="exercise", group="homework")
    embedx.train(write(topic_text(), "a.txt"), "newer")
    visitor.open(f"map?model={workspace.models.find('older').id}")
    visitor.legend(*TOPICS)
    expect(visitor.page.get_by_test_id("stSidebarNav")).to_contain_text("Neighbors and analogies")
    visitor.choose("Model", "newer")
    visitor.go("Neighbors")
    visitor.page.reload()
    visitor.sees("Which word?")
    visitor.open("map?model=gone")
    visitor.sees("no longer here")


def test_download_rename_and_delete(visitor, write, workspace):
    embedx.train(write(topic_text(), "a.txt"), "first", dim=4)
    visitor.open()
    visitor.click("Download vectors")
    assert visitor.download(".vec").startswith("14 4\n")
    assert visitor.download("CSV").startswith("item,d1,d2,d3,d4\n")
    visitor.page.keyboard.press("Escape")
    visitor.click("Rename or delete")
    visitor.type("Name", "**second** :smile: -> a@b.co")
    visitor.sees("**second** :smile: -> a@b.co")
    visitor.click("Rename or delete")
    visitor.page.get_by_text("Delete this model").click()
    visitor.click("Delete for good")
    expect(visitor.page.get_by_text("Your models")).to_have_count(0)
    assert workspace.models.entries() == []


def test_labels_show_letter_for_letter(visitor):
    model = embedx.train(INPUTS / "markup_labels.csv", "m", item="exercise", group="homework", details="exercise")
    visitor.open("neighbors")
    for item in model.items:
        visitor.type("Which item?", item)
        visitor.sees(f"Nearest to {item}")
    assert "'=SUM(A1:A2)" in visitor.download("Download this table")
