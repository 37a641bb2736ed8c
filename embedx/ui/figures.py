"""Show Plotly figures."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from embedx.maps.colors import ACCENT
from embedx.plotting import CONFIG
from embedx.ui.widgets import Numbers, download_table


def show(figure: go.Figure, key: str, numbers: Numbers | None = None, caption: str = "", **config: Any) -> None:
    """With a download of its `numbers`."""
    figure.layout.margin = {"l": 0, "r": 0, "t": 28, "b": 0}
    st.plotly_chart(figure, key=key, config=CONFIG | config)
    if numbers is not None or caption:
        with st.container(horizontal=True, vertical_alignment="top"):
            st.caption(caption, width="stretch")
            if numbers is not None:
                download_table("Numbers", key, numbers, type="tertiary", key=f"numbers_{key}", help="Download as CSV")


def loss_figure(curve: list[tuple[float, float]], epochs: int | None) -> go.Figure:
    x, y = zip(*curve, strict=True)
    line = go.Scatter(
        x=x, y=y, mode="lines", line_color=ACCENT, hovertemplate="epoch %{x:.2f}: %{y:.3f}<extra></extra>"
    )
    return go.Figure(line).update_layout(
        height=220, xaxis={"title": "Epoch", "range": [0, epochs or x[-1]]}, yaxis_title="Loss"
    )
