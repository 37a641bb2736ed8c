"""Split a model's items into colored groups."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from natsort import natsorted
from plotly.colors import sample_colorscale

from embedx.datasets.names import hinted
from embedx.embedding.vocabulary import Vocabulary
from embedx.files import unique_name

# The first eight stay apart for most color-blind readers. All show on both the light and the dark theme.
PALETTE = [
    "#2a7fc9", "#e69f00", "#14a178", "#d9598c", "#7b5cd6", "#d55e00", "#56b4e9", "#9a9a1e", "#a4593a", "#e58fd0",
    "#5fc24e", "#c22f45", "#1a8a94", "#f0875f", "#8fa0f0", "#b13fb8", "#4c8a2e", "#d9bd2b", "#4d5fd1", "#4ccbb5",
    "#c08a52", "#f26d78", "#a3c464", "#865a8f", "#b98ce8", "#6c8fa3", "#9c7410", "#e0409f",
]  # fmt: skip
ACCENT = "#16968d"
_OUTCOMES = {"right": PALETTE[0], "wrong": PALETTE[5], "unanswered": "#a3abad"}
_OTHER, _MISSING = "#a3abad", "#6f7678"


@dataclass(frozen=True)
class Group:
    name: str
    color: str
    rows: np.ndarray
    backdrop: bool = False  # drawn behind the rest


def color_choices(vocabulary: Vocabulary) -> list[str]:
    """The details to color by, the most telling first."""
    details = list(vocabulary.details)
    by_size = sorted(details, key=lambda name: len(vocabulary.details[name].unique()) > len(PALETTE))
    ranked = dict.fromkeys(hinted(details, "part") + hinted(details, "level") + by_size)
    return sorted(ranked, key=lambda name: name == vocabulary.label)


def detail_groups(vocabulary: Vocabulary, detail: str, size: int) -> list[Group]:
    """The commonest values among the first `size` items, then "other" and "missing"."""
    values = np.array(vocabulary.details[detail][:size].to_pylist(), object)
    counts = Counter(value for value in values if value is not None)
    is_amount = (
        len(counts) > 12
        and all(re.fullmatch(r"-?\d+(\.\d+)?", v) for v in counts)
        and any("." in v.rstrip("0")[:-1] for v in counts)
    )
    if is_amount:
        values = _bands(values)
        counts = Counter(value for value in values if value is not None)
    shown = natsorted(value for value, _ in counts.most_common(len(PALETTE)))
    if is_amount:
        shown.sort(key=lambda band: float(band.split()[0]))
    colors = _scale(len(shown)) if is_amount or hinted([detail], "level") else PALETTE
    if set(shown) <= set(_OUTCOMES):
        colors = [_OUTCOMES[value] for value in shown]
    groups = [Group(value, color, np.flatnonzero(values == value)) for value, color in zip(shown, colors, strict=False)]
    hidden = counts.keys() - set(shown)
    other, missing = [value in hidden for value in values], [value is None for value in values]
    groups.append(Group(f"other ({len(hidden):,} values)", _OTHER, np.flatnonzero(other), backdrop=True))
    groups.append(Group(unique_name("missing", counts), _MISSING, np.flatnonzero(missing), backdrop=True))
    return [group for group in groups if len(group.rows)]


def _bands(values: np.ndarray) -> np.ndarray:
    """Amounts, such as the share correct, as about six ranges with equally many items."""
    numbers = np.array([np.nan if value is None else float(value) for value in values])
    edges = np.unique(np.nanquantile(numbers, np.linspace(0, 1, 7), method="nearest"))
    names = np.array([f"{low:g} to {high:g}" for low, high in pairwise(edges)], object)
    return np.where(np.isnan(numbers), None, names[np.searchsorted(edges[1:-1], numbers, "right")])  # type: ignore[call-overload]


def tags_of(vocabulary: Vocabulary) -> dict[str, np.ndarray]:
    """For items made of tags, the rows that have each tag, the commonest tag first."""
    names, owners, numbers = vocabulary.numbered_parts()
    rows = np.split(owners[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers)))
    tags = {name.removeprefix("tag "): own for name, own in zip(names, rows, strict=False) if name.startswith("tag ")}
    return dict(sorted(tags.items(), key=lambda pair: -len(pair[1])))


def tag_groups(tags: dict[str, np.ndarray], size: int) -> list[Group]:
    """An item with several of these tags takes the color of the first."""
    left, groups = np.arange(size), []
    for (tag, rows), color in zip(tags.items(), PALETTE, strict=False):
        groups.append(Group(tag, color, np.intersect1d(left, rows)))
        left = np.setdiff1d(left, rows)
    return [*groups, Group("none of these", _OTHER, left, backdrop=True)]


def frequency_groups(vocabulary: Vocabulary, size: int) -> list[Group]:
    """Bands of counts, each about three times the last."""
    if not vocabulary.counted:
        return [Group("all", ACCENT, np.arange(size))]
    edges = np.array([step * 10**power for power in range(12) for step in (1, 3)])
    bands = np.searchsorted(edges, vocabulary.counts[:size], "right") - 1
    used = np.unique(bands)
    return [
        Group(f"{edges[band]:,} to {edges[band + 1] - 1:,}", color, np.flatnonzero(bands == band))
        for band, color in zip(used, _scale(len(used)), strict=False)
    ]


def _scale(steps: int) -> list[str]:
    return sample_colorscale("Viridis", list(np.linspace(0.85, 0.15, max(steps, 2))))
