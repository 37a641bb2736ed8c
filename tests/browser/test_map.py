import csv
import io
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

import embedx
from tests.helpers import INPUTS, topic_rows


@pytest.fixture
def model(write):
    return embedx.train(write(topic_rows()), "m", item="exercise", group="homework", threads=1)


def open_map(visitor, link="map", caption="t-SNE of all"):
    visitor.open(link)
    visitor.sees(caption)
    visitor.map_rests()


def click_a_dot(visitor):
    """Finds one by hovering, as a user does, and returns its name."""
    for option in ("Cluster names", "Item labels"):
        visitor.page.get_by_label(option).uncheck()
    visitor.page.get_by_label("Find on the map").fill("task 31")
    visitor.page.keyboard.press("Enter")
    visitor.sees("Select this neighborhood")
    visitor.map_rests()
    visitor.click("Close")
    visitor.page.mouse.move(*visitor.spot(0.5, 0.5))
    expect(visitor.page.get_by_role("tooltip")).to_contain_text("part: topic 3")
    name = visitor.page.get_by_role("tooltip").locator("strong").inner_text()
    visitor.page.mouse.click(*visitor.spot(0.5, 0.5))
    return name


def expect_neighbors(visitor, model, name):
    names = [neighbor.name for neighbor in model.neighbors(name)]
    expect(visitor.page.locator(".neighbors .name")).to_have_text(names)
    expect(visitor.page.locator(".overlay path")).to_have_count(11)
    labelled = visitor.page.locator("text.neighbor").all_text_contents()
    assert labelled[0] == name and len(labelled) > 7 and set(labelled[1:]) <= set(names)


def camera(visitor):
    visitor.map_rests()
    visitor.page.wait_for_timeout(600)
    return re.search("camera=([^&]*)", visitor.page.url)[1]


def overlapping_labels(visitor):
    boxes = visitor.page.locator(".overlay text").evaluate_all("all => all.map(text => text.getBoundingClientRect())")
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["x"], b["x"]) > 2
        and min(a["bottom"], b["bottom"]) - max(a["y"], b["y"]) > 4
    ]


@pytest.mark.parametrize("dims", [2, 3])
def test_a_click_shows_true_neighbors_and_the_link_restores_the_view(visitor, model, dims):
    open_map(visitor, f"map?dims={dims}")
    assert visitor.page.locator(".overlay text").count() >= 5 and not overlapping_labels(visitor)
    visitor.drag((0.4, 0.4), (0.5, 0.45))
    name = click_a_dot(visitor)
    expect_neighbors(visitor, model, name)
    before = camera(visitor)
    visitor.choose("Color by", "Times seen")
    visitor.sees("30 to 99")
    assert camera(visitor) == before and not overlapping_labels(visitor)
    link = visitor.page.url
    visitor.page.goto("about:blank")
    open_map(visitor, link.removeprefix(visitor.address + "/"))
    visitor.sees("30 to 99")
    expect_neighbors(visitor, model, name)
    assert camera(visitor) == before


def test_a_lasso_fills_a_table_that_can_be_mapped_alone(visitor, model):
    open_map(visitor)
    points = embedx.project("m")
    visitor.click("Select with a lasso")
    visitor.drag((0.5, 0.002), (0.998, 0.002), (0.998, 0.998), (0.5, 0.998))
    visitor.sees("items selected")
    expect(visitor.page).to_have_url(re.compile("selected="))
    visitor.page.reload()
    visitor.sees("What sets them apart")
    right = {row["item"] for row in csv.DictReader(io.StringIO(visitor.download("Download selection")))}
    across = (points.x - points.x.min()) / (points.x.max() - points.x.min())
    assert set(points.item[across > 0.505]) <= right <= set(points.item[across > 0.495])  # a dot may be on the line
    visitor.sees(f"{len(right)} items selected")
    visitor.click("Map these alone")
    visitor.sees(f"of {len(right)} chosen from 60 items")
    visitor.page.reload()
    visitor.click("Back to the whole map")
    visitor.sees("t-SNE of all 60")
    visitor.click("topic 4")
    visitor.sees("part: topic 4 in 100%, against 0%")
    visitor.map_rests()
    visitor.click("Clear")
    visitor.page.locator("text.cluster", has_text="topic 2").click()
    visitor.sees("part: topic 2 in 100%, against 0%")


def test_a_filtered_map_downloads_and_works_offline(visitor, model, tmp_path):
    open_map(visitor, 'map?filter={"part":["topic 3","topic 5"],"gone":1}&perplexity=-4', "the filter shows 20")
    visitor.legend("topic 3", "topic 5")
    visitor.click("More")
    visitor.sees("Items shown")
    visitor.page.keyboard.press("Tab")
    expect(visitor.page.locator("[data-testid=stPopoverBody] :focus")).to_have_count(1)
    visitor.page.keyboard.press("Escape")
    assert visitor.download("Download coordinates").startswith("item,x,y,cluster")
    with visitor.page.expect_download() as picture:
        visitor.click("PNG")
    colors = {color for _, color in Image.open(picture.value.path()).convert("RGB").getcolors(10**6)}
    assert (0xB8, 0x50, 0x88) in colors and (0x00, 0x60, 0xA0) not in colors
    (tmp_path / "map.html").write_text(visitor.download("Download interactive map"), "utf-8")
    visitor.page.context.set_offline(True)
    visitor.page.goto((tmp_path / "map.html").as_uri())
    visitor.page.get_by_label("Find on the map").fill("e31")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.locator(".neighbors .name").first).to_have_text(model.neighbors("e31")[0].name)


def test_labels_with_markup_show_letter_for_letter(visitor, tmp_path):
    model = embedx.train(
        INPUTS / "markup_labels.csv", "<b>m</script>", item="exercise", group="homework", details="exercise"
    )
    open_map(visitor, caption="need at least 8")
    visitor.legend(*sorted(model.items))
    for item in model.items:
        visitor.page.get_by_label("Find on the map").fill(item)
        visitor.page.keyboard.press("Enter")
        expect(visitor.page.locator(".chosen strong")).to_have_text(item)
        expect(visitor.page.locator(".neighbors .name")).to_have_text([n.name for n in model.neighbors(item)])
    visitor.map_rests()
    visitor.page.mouse.move(*visitor.spot(0.5, 0.5))
    expect(visitor.page.get_by_role("tooltip").locator("strong")).to_have_text(item)
    drawn = {node.text for node in ElementTree.fromstring(visitor.download("SVG")).iter()}
    assert {"<b>m</script>", *(item for item in model.items if len(item) <= 32)} <= drawn
    embedx.project("<b>m</script>", out=tmp_path / "map.html")
    visitor.page.goto((tmp_path / "map.html").as_uri())
    visitor.legend(*sorted(model.items))


@pytest.mark.parametrize("new_install", [True])
def test_pca_shows_until_the_map_is_ready_and_that_can_be_cancelled(visitor, write):
    embedx.train(write(topic_rows(2000, topics=300)), "m", item="exercise", group="homework")
    visitor.open("map?steps=5000&dims=3")
    visitor.sees(re.compile(r"Arranging the map with t-SNE: \d+%"))
    visitor.sees("of the variance")
    visitor.click("Cancel")
    visitor.sees("Start t-SNE again")
    visitor.sees(re.compile(r"other \(2\d\d values\)"))
    visitor.click("2D", "radio")
    visitor.click("UMAP", "radio")
    visitor.sees("You can explore t-SNE meanwhile")
    visitor.sees("t-SNE of all")
