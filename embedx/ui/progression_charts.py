"""Charts of the progression. Plotly makes each marker an element, which is slow, so dots are strokes of one path."""

import numpy as np
import plotly.graph_objects as go

from embedx.embedding.details import Detail
from embedx.embedding.model import Model
from embedx.maps import colors
from embedx.plotting import cut, plotted, ticks

_MOST_DOTS = 3000
_DOT = 5  # pixels
_STAGES = 10
_ACROSS = {"title": "Progression", "range": [-0.02, 1.02], "zeroline": False}


def by_level(model: Model, scores: np.ndarray, detail: Detail) -> tuple[go.Figure, bool]:
    """A strip for each value, with a dot for each item, and whether those are a sample.

    The values come in their own order if they have one, and else in that of the progression.
    """
    coloring = colors.by_detail(detail, np.arange(len(model)), detail.ordered)
    rows = np.arange(len(model))
    _, legend, codes = coloring.of(rows)
    middles = [np.median(scores[rows[codes == code]]) for code in range(len(legend))]
    order = np.arange(len(legend)) if detail.ordered else np.argsort(middles)
    order = np.array(sorted(order, key=lambda code: not legend[code].backdrop))  # "other" and "missing" at the bottom
    step, height = len(rows) // _MOST_DOTS + 1, max(400, 17 * len(legend) + 80)
    rows, codes, half = rows[::step], codes[::step], _DOT / 2 * len(legend) / (height - 80)
    dots = np.column_stack([scores[rows], np.argsort(order)[codes]])
    dots[:, 1] += np.random.default_rng(0).uniform(-0.28, 0.28, len(rows))
    strips = [
        {
            "type": "path",
            "path": "".join(f"M{x:.4f},{y - half:.3f}V{y + half:.3f}" for x, y in dots[codes == code].tolist()),
            "line": {"color": swatch.color, "width": _DOT},
        }
        for code, swatch in enumerate(legend)
    ]
    names = [plotted(cut(model.vocabulary.name(row), 120)) for row in rows.tolist()]
    hover = {"x": dots[:, 0], "y": dots[:, 1], "mode": "none", "hovertext": np.array(names), "hoverinfo": "text"}
    up = ticks([legend[code].name for code in order])
    up |= {"title": plotted(detail.name), "range": [-0.5, len(legend) - 0.5], "fixedrange": True}
    layout = {"height": height, "xaxis": _ACROSS, "yaxis": up, "shapes": strips}
    return go.Figure([hover], layout), step > 1


def beside_shares(scores: np.ndarray, shares: np.ndarray) -> go.Figure:
    """The median share and the middle half, in stages of equally many items."""
    stages = np.array_split(np.argsort(scores), int(np.clip(len(scores) // 5, 2, _STAGES)))
    x = np.array([scores[own].mean() for own in stages])
    low, middle, high = np.transpose([np.quantile(shares[own], (0.25, 0.5, 0.75)) for own in stages])
    band = {"x": np.r_[x, x[::-1]], "y": np.r_[low, high[::-1]], "mode": "none", "fill": "toself", "hoverinfo": "skip"}
    line = {"x": x, "y": middle, "mode": "lines", "hovertemplate": "%{y:.0%}<extra></extra>"}
    traces = [
        band | {"fillcolor": colors.ACCENT, "opacity": 0.25},
        line | {"line": {"color": colors.ACCENT, "width": 3}},
    ]
    up = {"title": "Answered correctly", "tickformat": ".0%", "range": [0, 1.02]}
    return go.Figure(traces, {"height": 400, "xaxis": _ACROSS, "yaxis": up, "showlegend": False})
