"""Plotly figures. Users' text goes in only through `plotted`, and never into a template."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedx.embedding.vocabulary import Vocabulary
from embedx.frequency.counts import TagCounts
from embedx.ui.colors import ACCENT, Group
from embedx.ui.text import plotted

_HOVER_DETAILS = 6


def show(figure: go.Figure, key: str, tools: Sequence[str] = ("resetScale2d",), **config: Any) -> None:
    """plotly.js would otherwise offer a button that uploads the chart to Plotly's cloud."""
    figure.update_layout(margin={"l": 0, "r": 0, "t": 10, "b": 0})
    config |= {"showSendToCloud": False, "displaylogo": False, "modeBarButtons": [["toImage", *tools]]}
    st.plotly_chart(figure, key=key, config=config)


def map_figure(vocabulary: Vocabulary, points: np.ndarray, groups: list[Group], legend: str, labels: bool) -> go.Figure:
    solid = points.shape[1] == 3
    hover, uncertain = _hover_texts(vocabulary.head(len(points)), vocabulary.names), vocabulary.uncertain
    size = float(np.clip(220 / len(points) ** 0.45, 4, 13)) * (0.6 if solid else 1)
    trace: Any = go.Scatter3d if solid else go.Scattergl
    figure = go.Figure()
    # The small groups are drawn last, so that the large ones cannot hide them.
    for rank, group in sorted(enumerate(groups), key=lambda pair: (not pair[1].backdrop, -len(pair[1].rows))):
        sizes = np.where(uncertain[group.rows], 0.6 * size, size).astype(np.float32)
        marker = {
            "color": group.color,
            "size": sizes,
            "opacity": 0.45 if group.backdrop else 0.85,
            "line": {"width": 0},
        }
        if solid:
            marker["size"] = 2 * sizes  # in 3D, plotly.js draws sizes from an array at half the scale
        name = plotted(_cut(group.name, 40))
        text = [hover[row] for row in group.rows]
        figure.add_trace(
            trace(
                **_axes(points[group.rows]),
                mode="markers",
                marker=marker,
                name=name,
                legendrank=rank,
                text=text,
                hoverinfo="text",
            )
        )
    if labels and not solid:
        rows = _spread(points)
        text = [plotted(_cut(vocabulary.names[row], 26)) for row in rows]
        figure.add_trace(
            trace(
                **_axes(points[rows]),
                mode="text",
                text=text,
                textposition="top center",
                hoverinfo="skip",
                showlegend=False,
            )
        )
        figure.update_traces(
            textfont={"size": 12, "color": "#e6edec" if st.context.theme.type == "dark" else "#1d2b2f"}
        )
    bare = {"showticklabels": False, "title": "", "showspikes": False}
    return figure.update_layout(
        height=620,
        showlegend=True,
        legend={"title": {"text": plotted(legend)}, "itemsizing": "constant", "y": 0.95},
        xaxis={"visible": False},
        yaxis={"visible": False},
        scene={"xaxis": bare, "yaxis": bare, "zaxis": bare, "camera": {"eye": {"x": 1.05, "y": 1.05, "z": 0.7}}},
        dragmode="turntable" if solid else "pan",
        hoverlabel={"align": "left"},
    )


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _axes(points: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip("xyz", points.T, strict=False))


def _hover_texts(vocabulary: Vocabulary, names: list[str]) -> list[str]:
    shown = [name for name in vocabulary.details if name != vocabulary.label][:_HOVER_DETAILS]
    details = {plotted(name): vocabulary.details[name].to_pylist() for name in shown}
    return [
        f"<b>{plotted(names[row])}</b>"
        + "".join(f"<br>{name}: {plotted(values[row][:80])}" for name, values in details.items() if values[row])
        + f"<br>seen {count:,}×" * bool(count)
        + "<br>little data, so its place is uncertain" * rare
        for row, (count, rare) in enumerate(zip(vocabulary.counts.tolist(), vocabulary.uncertain.tolist(), strict=True))
    ]


def _spread(points: np.ndarray, most: int = 70) -> list[int]:
    """Rows to label: the commonest that leave room for each other."""
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) / (0.15, 0.055)
    free, rows = np.ones(len(points), bool), list[int]()
    while free.any() and len(rows) < most:
        rows.append(int(free.argmax()))
        free &= np.abs(scaled - scaled[rows[-1]]).max(axis=1) > 1
    return rows


def top_tags_figure(counted: TagCounts, top: int) -> go.Figure:
    labels = [plotted(tag[:60]) for tag in counted.tags[:top]]
    places = list(range(len(labels)))
    bars = go.Bar(x=counted.counts[:top], y=places, orientation="h", marker_color=ACCENT, hovertext=labels)
    bars.hovertemplate = "%{hovertext}: %{x:,} rows<extra></extra>"
    ticks = {"tickvals": places, "ticktext": labels, "autorange": "reversed", "showgrid": False}
    return go.Figure(bars).update_layout(
        height=max(22 * len(labels) + 50, 200), yaxis=ticks, xaxis_title="Rows with the tag"
    )


def cdf_figure(counted: TagCounts) -> go.Figure:
    counts, share = counted.cdf()
    line = go.Scatter(x=counts, y=share, line={"shape": "hv", "color": ACCENT}, mode="lines+markers", marker_size=3)
    line.hovertemplate = "%{y:.1%} of tags are on at most %{x:,} rows<extra></extra>"
    return go.Figure(line).update_layout(
        height=490,
        xaxis={"type": "log", "title": "Rows with the tag", "dtick": "D2", "minorloglabels": "complete"},
        yaxis={"tickformat": ".0%", "range": [0, 1.02], "title": "Tags on at most that many rows"},
    )


def loss_figure(curve: list[tuple[float, float]], epochs: int | None) -> go.Figure:
    x, y = zip(*curve, strict=True)
    line = go.Scatter(
        x=x, y=y, mode="lines", line_color=ACCENT, hovertemplate="epoch %{x:.2f}: %{y:.3f}<extra></extra>"
    )
    return go.Figure(line).update_layout(
        height=220, xaxis={"title": "Epoch", "range": [0, epochs or x[-1]]}, yaxis_title="Loss"
    )
