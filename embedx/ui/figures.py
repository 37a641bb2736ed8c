"""Plotly figures. Users' text goes in only through `plotted`, and never into a template."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedx.frequency.counts import TagCounts
from embedx.maps.colors import ACCENT
from embedx.ui.text import plotted
from embedx.ui.widgets import Numbers, download_table

BLUE_TO_RED = [[0, "#2166ac"], [0.5, "#f3f1ec"], [1, "#b2182b"]]


def show(figure: go.Figure, key: str, numbers: Numbers | None = None, caption: str = "", **config: Any) -> None:
    """With a download of its `numbers`. plotly.js would otherwise offer to upload the chart to Plotly's cloud."""
    figure.update_layout(margin={"l": 0, "r": 0, "t": 28, "b": 0})
    config |= {"showSendToCloud": False, "displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    st.plotly_chart(figure, key=key, config=config)
    if numbers is not None or caption:
        with st.container(horizontal=True, vertical_alignment="top"):
            st.caption(caption, width="stretch")
            if numbers is not None:
                download_table("Numbers", key, numbers, type="tertiary", key=f"numbers_{key}", help="Download as CSV")


def ticks(labels: Sequence[str], length: int = 32) -> dict[str, Any]:
    """An axis of names. They are placed by number, because Plotly would merge or reorder some."""
    texts = [plotted(cut(label, length)) for label in labels]
    return {"tickvals": list(range(len(labels))), "ticktext": texts, "showgrid": False, "zeroline": False}


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def spread(points: np.ndarray, room: tuple[float, float] = (0.16, 0.05), most: int = 60) -> list[int]:
    """Points to label: the earliest that leave each other this share of the chart's width and height."""
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) / room
    free, chosen = np.ones(len(points), bool), list[int]()
    while free.any() and len(chosen) < most:
        chosen.append(int(free.argmax()))
        free &= np.abs(scaled - scaled[chosen[-1]]).max(axis=1) > 1
    return chosen


def labelled_dots(points: np.ndarray, names: Sequence[str], labelled: Sequence[int], **marker: Any) -> go.Scatter:
    shown = set(labelled)
    return go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text",
        text=[plotted(cut(name, 26)) if i in shown else "" for i, name in enumerate(names)],
        hovertext=[plotted(cut(name, 120)) for name in names],
        hoverinfo="text",
        textposition="top center",
        cliponaxis=False,
        showlegend=False,
        marker={"color": ACCENT, "size": 9} | marker,
    )


def heat_map(values: np.ndarray, names: Sequence[str], form: str, **scale: Any) -> go.Figure:
    """A square of values, written in the format `form` if there is room."""
    hover = [[f"{plotted(cut(a, 60))} and {plotted(cut(b, 60))}" for b in names] for a in names]
    cells = go.Heatmap(
        z=values,
        hovertext=hover,
        hovertemplate=f"%{{hovertext}}: %{{z:{form}}}<extra></extra>",
        texttemplate=f"%{{z:{form}}}" if len(names) <= 16 else "",
        hoverongaps=False,
        xgap=2,
        ygap=2,
        colorbar={"thickness": 12},
        **scale,
    )
    side = ticks(names, 24)
    return go.Figure(cells).update_layout(
        height=min(220 + 30 * len(names), 860), xaxis=side, yaxis=side | {"autorange": "reversed"}
    )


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
