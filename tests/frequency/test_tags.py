import pytest

from embedx.datasets.tags import suggest_separator
from embedx.frequency.cloud import draw_cloud
from embedx.frequency.counts import count_tags
from tests.helpers import INPUTS


def count(dataset, column):
    with dataset.rows() as rows:
        return count_tags(rows, column, suggest_separator(rows, column))


def test_tags_that_look_missing(add):
    counted = count(add(INPUTS / "tags_like_missing.csv"), "tags")
    counts = dict(zip(counted.tags, counted.counts.tolist(), strict=True))
    assert counts == {"null": 3} | dict.fromkeys(["c++", "NA", "c#", "nan", ".net", "None", "r", "c"], 1)
    assert (counted.rows, counted.untagged) == (7, 1)
    assert [values.tolist() for values in counted.cdf()] == [[1, 3], [8 / 9, 1]]
    cloud = draw_cloud(counts, ["#123456"])
    assert set(cloud.drawn) == set(counts) and cloud.png == draw_cloud(counts, ["#123456"]).png


@pytest.mark.parametrize(
    ("column", "tags"),
    [
        ("spaces", ["ratio", "algebra"]),
        ("commas", ["ratio", "linear algebra"]),
        ("angles", ["ratio", "algebra"]),
        ("pipes", ["ratio", "algebra"]),
        ("lists", ["71", "3"]),
    ],
)
def test_separators(add, column, tags):
    counted = count(add(INPUTS / "tag_separators.csv"), column)
    assert (counted.tags, counted.counts.tolist()) == (tags, [2, 1])


def test_a_category_with_spaces_is_one_tag(add):
    assert count(add("id,part\n1,linear algebra\n2,plane geometry\n"), "part").tags == [
        "linear algebra",
        "plane geometry",
    ]


def test_a_script_without_a_font_is_named():
    cloud = draw_cloud({"131": 3, "\U0010fffd": 2}, ["#123456"])
    assert cloud.drawn == ["131"] and "Noto Sans" in cloud.note
