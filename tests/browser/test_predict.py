from playwright.sync_api import expect

from tests.helpers import answer_rows, pair_rows, question_rows


def test_tags_are_suggested_explained_and_applied(visitor, add, write):
    add(question_rows())
    visitor.open("predict")
    visitor.click("Train and score")
    visitor.sees("fastText's classifier")
    visitor.sees("The embedding")
    visitor.click("Tag by tag", "tab")
    visitor.sees("did best on the training rows")
    visitor.click("Try it", "tab")
    visitor.page.get_by_role("textbox").fill("ddd1 ddd2 any3")
    visitor.click("Suggest tags")
    expect(visitor.table().first).to_have_text("t3")
    visitor.click("Apply to a file", "tab")
    visitor.upload(write("title,id\nbbb1 bbb5,1\n"))
    assert visitor.download("Download all 1 row") == "title,id,predicted_tags\nbbb1 bbb5,1,t1\n"


def test_pairs_and_students(visitor, add):
    add(pair_rows(), "pairs.csv")
    add(answer_rows() + "pupil0-1,e1,k0,41,99\n", "answers.csv")
    visitor.open("predict")
    visitor.choose("99", "unanswered")
    visitor.click("Train and score")
    visitor.sees("One-hot IDs")
    visitor.click("One student", "tab")
    visitor.sees("Close to what they lately missed")
    visitor.choose("What if they tried", "e3")
    visitor.sees("The chance of a right answer")
    visitor.page.get_by_text("Train another predictor").click()
    visitor.choose("Dataset", "pairs")
    visitor.choose("Whether they are duplicates", "(none)")
    visitor.click("Find the most alike rows")
    visitor.sees("Each row with its best match")
    visitor.choose("Whether they are duplicates", "is_duplicate")
    visitor.click("Train and score")
    visitor.sees("TF-IDF and LSA")
    visitor.click("Try it", "tab")
    visitor.click("Compare them")
    visitor.sees("Type both questions")
    expect(visitor.page.get_by_role("textbox")).to_have_count(2)
    for box in visitor.page.get_by_role("textbox").all():
        box.fill("w1 w2 w3 w4 w5 w6")
    visitor.click("Compare them")
    visitor.sees("The chance that they are duplicates")
