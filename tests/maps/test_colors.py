from itertools import combinations

import numpy as np
import pytest

from embedx.maps import colors
from tests.helpers import random_model


def colored(values, name="x"):
    detail = random_model([f"i{i}" for i in range(len(values))], **{name: values}).details[name]
    return detail, colors.by_detail(detail, np.arange(len(values)), detail.ordered).of(np.arange(len(values)))


@pytest.mark.parametrize(
    "name, ordered",
    [
        ("x", ["6th", "7th", "10th"]),
        ("x", ["Year 2", "Year 10"]),
        ("grade", ["K", "2", "11"]),
        ("x", ["Easy", "Medium", "Hard"]),
        ("x", ["-1", "0,5", "0,75", "2"]),
        ("x", ["900", "1,200"]),
    ],
)
def test_levels_come_in_order_from_light_to_dark(name, ordered):
    detail, coloring = colored(ordered[::-1] * 2, name)
    assert detail.kind == "level" and [swatch.name for swatch in coloring.legend] == ordered
    greens = [swatch.color[3:5] for swatch in coloring.legend]
    assert greens == sorted(greens, reverse=True)


def test_numbered_categories_are_not_amounts():
    numbers = [str(i % 30) for i in range(90)]
    assert [colored(numbers, name)[0].kind for name in ("skill_id", "part", "price")] == ["category"] * 2 + ["number"]


def test_hundreds_of_values_leave_other_and_missing():
    values = [f"v{i}" for i in range(500)] + ["v499"] * 9 + [None] * 3
    legend = colored(values)[1].legend
    assert [legend[0].name, *(swatch.name for swatch in legend[-2:])] == ["v499", "other (460 values)", "missing"]
    assert len({swatch.color for swatch in legend}) == len(legend) == 42


def test_every_number_lies_in_its_band():
    values = [f"{value:.2f}" for value in np.random.default_rng(0).lognormal(size=200)] + ["0"] * 100 + [None]
    coloring = colored(values)[1]
    names = [coloring.legend[code].name for code in coloring.codes]
    assert names.pop() == "missing"
    assert all(float(n.split()[0]) <= float(v) <= float(n.split()[-1]) for n, v in zip(names, values, strict=False))


def test_one_tag_among_several():
    detail = colored(["51 131", "131", "7", None], "tags")[0]
    coloring = colors.by_values(detail, np.arange(4), ["51", "131"])
    assert [coloring.legend[code].name for code in coloring.codes] == [
        "several of these",
        "131",
        *["none of these"] * 2,
    ]


def least_difference(palette):
    """In CIELAB, under Machado, Oliveira and Fernandes's (2009) models of full protanopia, deuteranopia, tritanopia."""
    visions = [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ]
    linear = (np.array([list(bytes.fromhex(color[1:])) for color in palette]) / 255) ** 2.2
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ np.clip(np.array(visions) @ linear.T, 0.005, 1)).transpose(1, 2, 0)
    lab = np.stack([116 * y, 500 * (x - y), 200 * (y - z)], axis=-1)
    return min(np.linalg.norm(a - b, axis=-1).min() for a, b in combinations(lab, 2))


def test_the_palette_is_safe_for_color_blindness():
    assert least_difference([*colors.PALETTE, colors.OTHER]) > 15 > least_difference(["#d62728", "#2ca02c"])
