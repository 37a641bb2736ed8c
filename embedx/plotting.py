"""Pieces of Plotly figures. Users' text goes in only through `plotted`, and never into a template."""

import html
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from embedx.maps.colors import ACCENT

BLUE_TO_RED = [[0, "#2166ac"], [0.5, "#f3f1ec"], [1, "#b2182b"]]
# plotly.js would otherwise offer a button that uploads the chart to Plotly's cloud.
CONFIG = {"showSendToCloud": False, "displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}


def plotted(text: str) -> str:
    """For Plotly, which reads tags and LaTeX, and for Streamlit's theme, which rewrites labels like #000001."""
    return re.sub(r"[#$%]", lambda mark: f"&#{ord(mark[0])};", html.escape(text, quote=False))


def ticks(labels: Sequence[str], length: int = 32) -> dict[str, Any]:
    """An axis of names. They are placed by number, because Plotly would merge or reorder some."""
    texts = [plotted(cut(label, length)) for label in labels]
    return {"tickvals": list(range(len(labels))), "ticktext": texts, "showgrid": False, "zeroline": False}


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def spread(
    points: np.ndarray, room: tuple[float, float] = (0.16, 0.05), most: int = 60, in_each: bool = False
) -> list[int]:
    """Points to label: the earliest that are this share of the chart's width or height apart; `in_each`, of both."""
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9) / room
    free, chosen = np.ones(len(points), bool), list[int]()
    while free.any() and len(chosen) < most:
        chosen.append(int(free.argmax()))
        free &= (np.min if in_each else np.max)(np.abs(scaled - scaled[chosen[-1]]), axis=1) > 1
    return chosen


def labelled_dots(points: np.ndarray, names: Sequence[str], labelled: Sequence[int], **marker: Any) -> go.Scatter:
    shown = set(labelled)
    return go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text" if shown else "markers",
        text=[plotted(cut(name, 26)) if i in shown else "" for i, name in enumerate(names)] if shown else None,
        hovertext=[plotted(cut(name, 120)) for name in names],
        hoverinfo="text",
        textposition="top center",
        cliponaxis=False,
        showlegend=False,
        marker={"color": ACCENT, "size": 9} | marker,
    )


def heat_map(
    values: np.ndarray, names: Sequence[str], form: str, written: np.ndarray | None = None, **scale: Any
) -> go.Figure:
    """A square colored by `values`. They, or else `written`, are shown in the format `form`."""
    hover = [[f"{plotted(cut(a, 60))} and {plotted(cut(b, 60))}" for b in names] for a in names]
    shown = values if written is None else written
    cells = go.Heatmap(
        z=values,
        hovertext=hover,
        text=[["" if np.isnan(number) else format(number, form) for number in row] for row in shown.tolist()],
        hovertemplate="%{hovertext}: %{text}<extra></extra>",
        texttemplate="%{text}" if len(names) <= 16 else "",
        hoverongaps=False,
        xgap=2,
        ygap=2,
        colorbar={"thickness": 12},
        **scale,
    )
    side = ticks(names, 24)
    return go.Figure(cells).update_layout(
        height=min(220 + 30 * len(names), 860), xaxis=side | {"side": "top"}, yaxis=side | {"autorange": "reversed"}
    )
