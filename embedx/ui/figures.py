"""Plotly figures. Users' text goes in only through `plotted`, and never into a template."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from embedx.frequency.counts import TagCounts
from embedx.maps.colors import ACCENT
from embedx.ui.text import plotted


def show(figure: go.Figure, key: str, tools: Sequence[str] = ("resetScale2d",), **config: Any) -> None:
    """plotly.js would otherwise offer a button that uploads the chart to Plotly's cloud."""
    figure.update_layout(margin={"l": 0, "r": 0, "t": 10, "b": 0})
    config |= {"showSendToCloud": False, "displaylogo": False, "modeBarButtons": [["toImage", *tools]]}
    st.plotly_chart(figure, key=key, config=config)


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
