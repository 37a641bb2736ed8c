import re

from playwright.sync_api import expect

import embedx
from tests.helpers import course_rows, topic_rows, topic_text


def test_a_class_asks_its_questions(visitor, write):
    model = embedx.train(write(topic_text(), "a.txt"), "m", subwords=True)
    visitor.open("neighbors")
    visitor.type("Which word?", "applez - lemon + drill")
    visitor.sees("its vector is made from its parts")
    visitor.sees("too small for analogies")
    visitor.page.get_by_text("Show the numbers").click()
    visitor.sees("The cosine is the dot product")
    expect(visitor.table().filter(has_text="part: <ap").first).to_be_attached()
    visitor.click("How close", "tab")
    for label, word in {"How close is": "apple", re.compile("^to$"): "drill", "and to": "mango"}.items():
        visitor.type(label, word)
    visitor.sees("apple is closer to mango than to drill")
    visitor.sees(f"{model.similarity('apple', 'drill'):.3f}")
    visitor.sees("The company that they share")
    visitor.click("Odd one out", "tab")
    visitor.page.get_by_label("Some words").fill("apple, lemon chisel\ngrape")
    visitor.page.keyboard.press("Control+Enter")
    visitor.sees("The odd one out is chisel")
    visitor.click("Your own axes", "tab")
    for label, word in {
        "on the left": "apple",
        "on the right": "drill",
        "at the bottom": "lemon",
        "at the top": "grape",
    }.items():
        visitor.type(label, word)
    visitor.sees("lemon → grape")
    assert visitor.download("Download every word").startswith("word,apple → drill,lemon → grape\n")
    visitor.click("Inside the model", "tab")
    visitor.sees("fasttext skipgram -input")


def test_a_teacher_sees_the_progression(visitor, write):
    levels = write("id,week\n" + "".join(f"{i},{i // 30 + 1}\n" for i in range(150)), "weeks.csv")
    embedx.train(write(course_rows()), "m", item="exercise", group="student", join=levels, on="exercise=id")
    visitor.open("teaching")
    visitor.sees("It follows week closely")
    visitor.click("Items to review", "tab")
    visitor.sees(re.compile("to review, the oddest first|No well-known item"))
    visitor.click("Add to my table", "tab")
    visitor.tick("The progression")
    assert visitor.download("Download my table").startswith("student,exercise,progression\n")


def test_a_report_card_and_what_ifs(visitor, write, workspace):
    embedx.train(write(topic_rows()), "m", item="exercise", group="homework")
    visitor.open("card")
    visitor.sees("There is enough data")
    visitor.sees("Neighbors that survive another seed")
    visitor.upload(write("e1,e2\n"))
    visitor.sees("holds no questions")
    visitor.go("Compare")
    visitor.click("Try CBOW and skip-gram")
    expect(visitor.page.get_by_test_id("stMultiSelect").filter(has_text="m · dimension 300")).to_be_visible()
    assert len(workspace.models.entries()) == 5 and len(list(workspace.home.glob("datasets/*/corpora/*"))) == 1
    expect(visitor.table().filter(has_text="±").first).to_be_attached()
    visitor.click("One query", "tab")
    visitor.sees("not among the first model's answers")
    visitor.click("Two maps", "tab")
    visitor.sees("that both know")
    visitor.click("What changed", "tab")
    visitor.sees("a change of seed would make them")
