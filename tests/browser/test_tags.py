import csv
import os

from playwright.sync_api import expect

from tests.helpers import INPUTS

LABELS = [row["exercise"] for row in csv.DictReader((INPUTS / "markup_labels.csv").open(encoding="utf-8"))]


def test_an_analyst_studies_tags_and_trains_their_map(visitor, add):
    rows = "".join(f"q{i % 90},{'AB'[i % 2]},t{i % 9} c++ u{i % 5},{i % 3 % 2}\n" for i in range(120))
    dataset = add("question,part,tags,correct\n" + rows)
    visitor.open("tags")
    visitor.sees("30 (25.0%)")
    visitor.page.get_by_text("Leave duplicates out").click()
    visitor.sees("The commonest tag, “c++”, is on 100.0% of the rows.")
    assert visitor.download("Numbers").startswith("tags,rows\n0,0\n1,0\n2,0\n3,90\n")
    visitor.choose("Split or filter by", "part")
    visitor.click("Together", "tab")
    visitor.sees("Its companions")
    visitor.settle()
    stored = dataset.entry.folder / "rows.parquet"
    whole, status = stored.read_bytes(), stored.stat()

    def overwrite(content):
        stored.write_bytes(content)
        os.utime(stored, ns=(status.st_atime_ns, status.st_mtime_ns))

    overwrite(b"")  # what follows must not read the table
    visitor.page.get_by_role("slider").press("ArrowLeft")
    visitor.click("Lift", "radio")
    visitor.sees("Lift is how many times")
    for tab, text in {
        "Frequencies": "added up (CDF)",
        "Coverage": "to give each at least one",
        "Results": "hardest of 15",
    }.items():
        visitor.click(tab, "tab")
        visitor.sees(text)
    visitor.click("Word cloud", "tab")
    expect(visitor.page.get_by_alt_text("A word cloud")).to_have_count(2)
    assert ">c++</text>" in visitor.download("SVG")
    overwrite(whole)
    visitor.click("Train the map of tags")
    visitor.sees("t-SNE of all 15 items")


def test_tags_with_markup_show_letter_for_letter(visitor, add):
    add(INPUTS / "markup_labels.csv")
    visitor.open("tags")
    visitor.choose("Column to count", "exercise")
    visitor.click("More")
    visitor.choose("Tags are separated by", "One tag in each cell")
    names = visitor.page.locator(".st-key-top_tags .ytick")
    expect(names).to_have_text([label if len(label) <= 32 else label[:31] + "…" for label in sorted(LABELS)])
