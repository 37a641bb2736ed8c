"""Which color and shape each item gets."""

import colorsys
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from embedx.embedding.details import Detail
from embedx.embedding.vocabulary import Vocabulary
from embedx.files import unique_name

# Any two, and the gray of "other", stay apart with each of the three kinds of color blindness, on light and dark.
PALETTE = ["#0060a0", "#f8a828", "#60a068", "#b85088", "#08a8f0", "#b02800", "#7860e0", "#c8c060", "#f0b0e8", "#884850"]
ACCENT, OTHER, _MISSING = "#16968d", "#a3abad", "#6f7678"
# Further values take the palette again with its hues turned, and in other shapes, which need no color vision.
_TURNS = {"circle": 0.0, "triangle": -0.075, "square": 0.075, "diamond": -0.15}
_OUTCOMES = {"right": PALETTE[4], "wrong": PALETTE[5], "unanswered": OTHER}
MOST_COLORED = len(_TURNS) * len(PALETTE)


class Swatch(NamedTuple):
    name: str
    color: str
    shape: str = "circle"
    backdrop: bool = False  # drawn behind the rest


class Coloring(NamedTuple):
    title: str
    legend: list[Swatch]
    codes: np.ndarray  # each item's place in the legend

    def of(self, places: np.ndarray) -> "Coloring":
        """Some of the items, in the colors that they had."""
        used, codes = np.unique(self.codes[places], return_inverse=True)
        return Coloring(self.title, [self.legend[code] for code in used], codes)


def by_detail(detail: Detail, rows: np.ndarray, ordered: bool, most: int = MOST_COLORED) -> Coloring:
    """The commonest values among `rows`, then "other" and "missing". Numbers go in bands."""
    if detail.kind == "tags":
        return by_values(detail, rows, detail.commonest(3))
    if ordered and detail.numbers is not None and len(detail.values) > 13:
        return _bands(detail.name, detail.amounts[rows])
    codes, counts = detail.per_item[rows], detail.counts  # a value keeps its color from map to map, if all can have one
    if len(counts) > most:
        counts = np.bincount(codes + 1, minlength=len(counts) + 1)[1:]
    shown = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
    if ordered or len(shown) <= len(PALETTE):
        shown = np.sort(shown)
    names = [detail.values[code] for code in shown]
    styles = [(color, "circle") for color in scale(len(shown))] if ordered else _styles()
    if set(names) <= set(_OUTCOMES):
        styles = [(_OUTCOMES[name], "circle") for name in names]
    legend = [Swatch(name, *style) for name, style in zip(names, styles, strict=False)]
    legend.append(Swatch(f"other ({np.count_nonzero(counts) - len(shown):,} values)", OTHER, backdrop=True))
    legend.append(Swatch(unique_name("missing", names), _MISSING, backdrop=True))
    places = np.full(len(detail.values) + 1, len(shown))
    places[shown], places[-1] = np.arange(len(shown)), len(shown) + 1
    return Coloring(detail.name, legend, places[codes])


def by_values(detail: Detail, rows: np.ndarray, chosen: list[str]) -> Coloring:
    """Only these values or tags. An item with several of them shows that it has."""
    chosen = chosen[: len(PALETTE) - 1]
    has = np.array([detail.matching([value])[rows] for value in chosen], int).reshape(len(chosen), len(rows))
    legend = [Swatch(value, color) for value, color in zip(chosen, PALETTE, strict=False)]
    legend += [
        Swatch("several of these", PALETTE[len(chosen)], "diamond"),
        Swatch("none of these", OTHER, backdrop=True),
    ]
    number = has.sum(axis=0)
    return Coloring(
        detail.name, legend, np.where(number == 1, np.arange(len(chosen)) @ has, len(chosen) + (number == 0))
    )


def by_frequency(vocabulary: Vocabulary, rows: np.ndarray) -> Coloring:
    """Bands of counts, each about three times the last."""
    if not vocabulary.counted:
        return Coloring("", [Swatch("all", ACCENT)], np.zeros(len(rows), int))
    edges = np.array([step * 10**power for power in range(12) for step in (1, 3)])
    used, codes = np.unique(np.searchsorted(edges, vocabulary.counts[rows], "right") - 1, return_inverse=True)
    names = [f"{edges[band]:,} to {edges[band + 1] - 1:,}" for band in used]
    return Coloring("Times seen", list(map(Swatch, names, scale(len(used)))), codes)


def _bands(title: str, numbers: np.ndarray) -> Coloring:
    """About eight ranges with equally many items, each named by the numbers that it holds."""
    known = np.sort(numbers[~np.isnan(numbers)])
    starts = np.unique(np.searchsorted(known, known[np.arange(8) * len(known) // 8])) if len(known) else known[:0]
    ends = [(known[start], known[end - 1]) for start, end in pairwise([*starts, len(known)])]
    names = [" to ".join(dict.fromkeys(f"{number:,.10g}" for number in pair)) for pair in ends]
    codes = np.where(np.isnan(numbers), len(names), np.searchsorted([low for low, _ in ends], numbers, "right") - 1)
    return Coloring(title, [*map(Swatch, names, scale(len(names))), Swatch("missing", _MISSING, backdrop=True)], codes)


def scale(steps: int) -> list[str]:
    """From light to dark, without the ends that vanish on one theme or the other."""
    from plotly.colors import sample_colorscale, sequential

    colors = sample_colorscale(sequential.Viridis, list(np.linspace(0.93, 0.14, max(steps, 2))), colortype="tuple")
    return [_hex(color) for color in colors[:steps]]


def _styles() -> list[tuple[str, str]]:
    shades = [colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(color[1:]))) for color in PALETTE]
    return [
        (
            _hex(
                colorsys.hls_to_rgb(
                    hue + turn, light + (0.55 - light) * 5 * abs(turn), min(strength, 0.68) if turn else strength
                )
            ),
            shape,
        )
        for shape, turn in _TURNS.items()
        for hue, light, strength in shades
    ]


def _hex(color: tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in color)
