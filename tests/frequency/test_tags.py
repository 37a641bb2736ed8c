import json
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binomtest

import embedx
from embedx.cli import main
from embedx.frequency.cloud import draw_cloud
from embedx.frequency.profile import Profile
from embedx.frequency.uses import Question, _repeated, read_uses
from tests.helpers import INPUTS


def test_tags_that_look_missing(capsys):
    assert main(["tags", str(INPUTS / "tags_like_missing.csv"), "--tags", "tags", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["counts"] == {"null": 3} | dict.fromkeys(["c++", "NA", "c#", "nan", ".net", "None", "r", "c"], 1)
    assert (found["rows"], found["rows_without_tags"]) == (7, 1)
    cloud = draw_cloud(found["counts"])
    assert set(cloud.drawn) == set(found["counts"])
    assert draw_cloud(found["counts"]).png == cloud.png != draw_cloud(found["counts"], dark=True).png


def test_the_svg_holds_the_tags_as_text():
    counts = {"<b>x</b>": 3, "a&b": 2, "007": 1}
    assert set(counts) <= {node.text for node in ElementTree.fromstring(draw_cloud(counts).svg()).iter()}


def test_a_script_without_a_font_is_named():
    cloud = draw_cloud({"131": 3, "\U0010fffd": 2})
    assert cloud.drawn == ["131"] and "Noto Sans" in cloud.note


@pytest.mark.parametrize(
    ("column", "other"),
    [("spaces", "algebra"), ("commas", "linear algebra"), ("angles", "algebra"), ("pipes", "algebra"), ("lists", "3")],
)
def test_separators(column, other):
    counts = embedx.tags(INPUTS / "tag_separators.csv", column)["counts"]
    assert list(counts.values()) == [2, 1] and counts[other] == 1


def test_quoted_lists_and_joins(write):
    assert embedx.tags(write("""id,tags\n1,"['a, b', 'c']"\n2,[]\n3,['c']\n"""), "tags")["counts"] == {
        "c": 2,
        "a, b": 1,
    }
    with pytest.raises(embedx.EmbedxError, match="differ only in spelling"):
        embedx.tags(write("id,n\nq1,1\n"), "topic", join=write("id,topic\nQ1,a\n"), on="id")


def test_categories_and_words(write):
    path = write(
        "part,body\nlinear algebra,<p>The cat &amp; "
        "the C++ dog sat on a very old mat</p>\ne\u0301 ,one two three four five six seven cat\né,\n"
    )
    assert embedx.tags(path, "part")["counts"] == {"é": 2, "linear algebra": 1}
    words = embedx.tags(path, "body")["counts"]
    assert (words["cat"], words["the"], words["c++"]) == (2, 1, 1) and "p" not in words


@pytest.mark.parametrize("kinds", [8, 3000], ids=["recurring cells", "varied cells"])
@pytest.mark.parametrize("distinct", [False, True])
def test_every_figure_equals_a_plain_count(add, kinds, distinct):
    random = np.random.default_rng(kinds)
    cells = [[f"t{n}" for n in random.zipf(1.4, random.integers(5)) % 30] for _ in range(kinds)]
    lines = [(f"q{n % 300}", "AB"[n % 2], "|".join(cells[n % kinds])) for n in random.integers(900, size=800)]
    with add("title,part,tags\n" + "".join(",".join(line) + "\n" for line in lines)).rows() as rows:
        profile = Profile(read_uses(rows, Question("tags", "bar", ("title", "tags"), "part")), ("A",), distinct)
    kept = [line for line in lines if line[1] == "A"]
    sets = [set(line[2].split("|")) - {""} for line in (dict.fromkeys(kept) if distinct else kept)]
    counts, pairs = Counter(t for s in sets for t in s), Counter(p for s in sets for p in combinations(sorted(s), 2))
    assert profile.duplicates == len(kept) - len(set(kept)) > 0
    assert profile.summary()["counts"] == counts and profile.summary()["tags_per_row"] == Counter(
        str(len(s)) for s in sets
    )
    for top in (1, 3, len(counts)):
        best = set(profile.tags[:top])
        assert profile.coverage["partly"][top - 1] == pytest.approx(np.mean([bool(s & best) for s in sets]))
        assert profile.coverage["fully"][top - 1] == pytest.approx(np.mean([bool(s) and s <= best for s in sets]))
    assert profile.needed(profile.coverage["partly"][1], "partly") <= 2 and (profile.needed(1, "partly") is None) == (
        set() in sets
    )
    ranks, together = profile.companions(0)
    assert (
        together.tolist()
        == [pairs[tuple(sorted((profile.tags[0], profile.tags[r])))] for r in ranks]
        == profile.pairs[0, ranks].tolist()
    )
    values, _, shares = profile.distribution()
    assert shares.tolist() == [np.mean([n <= value for n in counts.values()]) for value in values]


def test_duplicates_are_told_from_near_misses(write):
    cells = [f"aaaaaaa{a}aaaaaaa{b}bbbb" for a in "0123456789abcdefghijklmnop" for b in "0123456789abcdefghijklmnop"]
    assert embedx.tags(write("key,tags\n" + "".join(f"{cell},x\n" for cell in cells)), "tags")["duplicate_rows"] == 0
    posted = "id,title,tags\n1,how do I boil an egg,a\n2,how do I boil an egg ,a\n3,how do I fry an egg,a\n"
    assert embedx.tags(write(posted), "tags", distinct=[])["counts"] == {"a": 2}


def test_three_wrong_answers_do_not_make_the_hardest_tag(write):
    answers = ["rare,0"] * 3 + ["hard,1", "hard,1", "hard,0"] * 20 + ["easy,1"] * 30 + ["easy,", "half,0.5"]
    results = embedx.tags(write("tags,correct\n" + "\n".join(answers)), "tags", outcome="correct")["results"]
    assert list(results)[:2] == ["hard", "easy"] and (results["easy"]["answers"], results["half"]["correct"]) == (
        30,
        0.5,
    )
    assert (results["hard"]["low"], results["hard"]["high"]) == pytest.approx(
        binomtest(40, 60).proportion_ci(method="wilson"), abs=1e-4
    )


@pytest.mark.parametrize("seed", range(5))
def test_marks_that_begin_alike_are_told_apart(seed):
    random = np.random.default_rng(seed)
    marks = random.choice(np.array([0, 2**40, 2**64 - 8], np.uint64), 60) + random.integers(8, size=60, dtype=np.uint64)
    places = random.permutation(200)[:60]
    expected = [((marks == mark) & (places < place)).any() for mark, place in zip(marks, places, strict=True)]
    assert _repeated(marks, places).tolist() == expected


@pytest.mark.parametrize(
    "column, cells, expected",
    [
        (
            "topic",
            ["food-safety eggs", "oven", "bread sour-dough"],
            {"food-safety", "eggs", "oven", "bread", "sour-dough"},
        ),
        ("topic", ["linear algebra", "long division"], {"linear algebra", "long division"}),
        ("tags", ["linear algebra"] * 99 + ["linear algebra;sets"], {"linear algebra", "sets"}),
        ("tags", ['"{a,b}"', "{}", '"{""c, d"",a}"'], {"a", "b", "c, d"}),
    ],
)
def test_the_separator_is_guessed(write, column, cells, expected):
    assert set(embedx.tags(write("\n".join([column, *cells])), column)["counts"]) == expected
