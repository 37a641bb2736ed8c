import os

import pytest
from playwright.sync_api import expect

import embedx
from embedx.workspace.jobs import Jobs
from tests.helpers import INPUTS, topic_rows, topic_text, wait_for


def test_the_report_opens_offline_with_labels_as_typed(visitor, tmp_path, workspace):
    model = embedx.train(
        INPUTS / "markup_labels.csv", "<i>m", item="exercise", group="homework", tags="exercise", tag_separator="none"
    )
    visitor.open("share")
    wait_for(lambda: any(job.task == "refit" and job.status == "done" for job in Jobs(workspace).all()))
    expect(visitor.page.get_by_role("progressbar")).to_have_count(0)  # while it shows, the page can redraw by itself
    visitor.page.get_by_role("textbox").fill("\n".join(model.items))
    visitor.page.keyboard.press("Control+Enter")
    (tmp_path / "report.html").write_text(visitor.download("Download the report"), "utf-8")
    workspace.models.delete(workspace.models.find("<i>m"))  # as another tab might
    visitor.click("The model as a file", "tab")
    visitor.sees("no longer here")
    visitor.page.context.set_offline(True)
    visitor.page.goto((tmp_path / "report.html").as_uri())
    expect(visitor.page.locator("h1")).to_have_text("<i>m")
    assert set(model.items) <= set(visitor.page.locator("h3").all_text_contents())
    expect(visitor.page.locator("#chart0 .ytick")).to_have_count(len(model))
    visitor.sees(f"PCA of all {len(model)} items")


class TestAnAudience:
    @pytest.fixture
    def server_environment(self, workspace):
        return os.environ | {"EMBEDX_PASSWORD": "open sesame"}

    @pytest.fixture
    def server_flags(self, write):
        embedx.train(write(topic_text(), "a.txt"), "shown")
        embedx.train(write(topic_rows()), "private", item="exercise", group="homework")
        return "--view-only", "shown"

    def test_it_explores_and_nothing_more(self, visitor, workspace):
        hidden = workspace.models.find("private").id
        visitor.open(f"neighbors?model={hidden}")
        visitor.page.get_by_label("Password").fill("open sesame")
        visitor.page.keyboard.press("Enter")
        visitor.sees("Which word?")
        visitor.click("How close", "tab")
        visitor.sees("Closer than")
        visitor.click("Inside the model", "tab")
        visitor.sees("With gensim")
        assert "sentences.txt, which" not in visitor.page.content() and "private" not in visitor.page.content()
        assert visitor.page.request.get(f"{visitor.address}/api/neighbors/{hidden}/0").status == 404
        for page in ("Report card", "Compare", "For teachers"):
            visitor.go(page)
            expect(visitor.page.locator("input[type=file]").or_(visitor.page.get_by_text("Train again"))).to_have_count(
                0
            )
        for page in ("data", "train", "tags", "predict", "share", "home"):
            visitor.open(page)
            expect(visitor.page.locator("h1")).to_have_text("Map")
        visitor.open("map?dims=3")
        visitor.sees("t-SNE of all 14 words")
        visitor.sees("Drag to turn")


class TestBehindAPassword:
    @pytest.fixture
    def server_environment(self, workspace):
        return os.environ | {"EMBEDX_PASSWORD": "open sesame"}

    def test_visitors_upload_but_open_no_paths(self, visitor, write, tmp_path):
        embedx.train(write(topic_text(), "a.txt"), "m")
        embedx.export("m", tmp_path / "moved.embedx")
        visitor.open("data")
        visitor.page.get_by_label("Password").fill("open sesame")
        visitor.page.keyboard.press("Enter")
        visitor.click("Rename or delete")
        visitor.page.get_by_text("Delete this dataset").click()
        visitor.sees("These models stay")
        visitor.click("Delete for good")
        visitor.sees("Does your file hold written text?")
        expect(visitor.page.get_by_role("tab", name="Open by path")).to_have_count(0)
        visitor.upload(tmp_path / "moved.embedx")
        visitor.sees("of all 14 words")
