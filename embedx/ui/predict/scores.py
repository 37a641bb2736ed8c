"""A predictor's scores on held-out rows."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import pyarrow as pa
import streamlit as st

from embedx.errors import counted
from embedx.maps.colors import ACCENT, OTHER
from embedx.plotting import ticks
from embedx.prediction.predictor import Predictor
from embedx.prediction.scoring import MEANINGS, per_tag, suggested, tag_figures
from embedx.ui import figures
from embedx.ui.text import plain
from embedx.ui.widgets import show_table

_HEADLINE = {"tags": "Precision at 1", "pairs": "Accuracy", "success": "AUC"}


def scores_tab(predictor: Predictor) -> None:
    scores, task = predictor.scores, predictor.task
    if not scores:
        st.info("This predictor was made without rows to score it on.")
        return
    methods, figure = scores["methods"], _HEADLINE[task.kind]
    st.markdown(
        f"It learned from {counted(scores['learned'], 'row')}, and was scored on {scores['scored']:,} others, of "
        f"{task.unit}s that it had not seen. **{scores['gain']}**"
    )
    left, right = st.columns([3, 2], gap="large") if "calibration" in scores else (st.container(), None)
    with left:
        figures.show(_ladder(methods, figure), "ladder", caption=f"{figure}: {MEANINGS[figure]}")
    if right:
        with right:
            caption = "On the dotted line, what it calls 70% likely happens 70% of the time."
            figures.show(
                _calibration(scores["calibration"]), "calibration", pa.Table.from_pylist(scores["calibration"]), caption
            )
    table = pa.Table.from_pylist([{"Method": name} | own for name, own in methods.items()])
    columns = {
        name: st.column_config.NumberColumn(format="%.4f" if name == "Hamming loss" else "%.3f")
        for name in table.column_names[1:]
    }
    show_table(table, "prediction_scores", height="content", column_config=columns)
    st.caption(
        "  \n".join(
            [
                *(f"**{name}.** {MEANINGS[name]}" for name in table.column_names if name in MEANINGS),
                *map(plain, scores["notes"]),
            ]
        )
    )


def _ladder(methods: dict[str, Any], figure: str) -> go.Figure:
    values = [own[figure] for own in methods.values()]
    bars = go.Bar(
        x=values,
        y=list(range(len(values))),
        orientation="h",
        marker_color=[OTHER] * (len(values) - 1) + [ACCENT],
        texttemplate="%{x:.3f}",
        textposition="outside",
        hoverinfo="skip",
    )
    return go.Figure(bars).update_layout(
        height=300,
        xaxis={"range": [0, 1.08], "title": figure},
        yaxis=ticks(list(methods), 50) | {"autorange": "reversed"},
    )


def _calibration(bins: list[dict[str, float]]) -> go.Figure:
    x, y, rows = ([own[name] for own in bins] for name in ("predicted", "happened", "rows"))
    ideal = go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line={"dash": "dot", "color": OTHER}, hoverinfo="skip")
    dots = go.Scatter(
        x=x,
        y=y,
        customdata=rows,
        mode="lines+markers",
        line_color=ACCENT,
        hovertemplate="%{y:.0%} of %{customdata:,} rows<extra></extra>",
    )
    share = {"tickformat": ".0%", "range": [-0.02, 1.02]}
    return go.Figure([ideal, dots]).update_layout(
        height=300, showlegend=False, xaxis=share | {"title": "It said"}, yaxis=share | {"title": "It happened"}
    )


def by_tag_tab(predictor: Predictor) -> None:
    held, usual = predictor.scores["held"], predictor.state["thresholds"]["with"]
    threshold = st.slider(
        "Suggest a tag when it is at least this likely",
        0.01,
        0.99,
        usual,
        0.01,
        format="percent",
        key=f"threshold_{id(predictor)}",
    )
    st.caption(
        f"The likeliest is always suggested. {usual:.0%} did best on the training rows; "
        "lower finds more tags, and more wrong ones."
    )
    found = tag_figures(held["tags"], held["chances"], held["hits"], held["uses"], threshold)
    with st.container(horizontal=True, border=True, horizontal_alignment="distribute"):
        for name in ("Precision", "Recall", "Micro F1", "Macro F1", "Hamming loss"):
            st.metric(
                name, f"{found[name]:.{4 if name == 'Hamming loss' else 3}f}", help=MEANINGS[name], width="content"
            )
    each = per_tag(held["tags"], suggested(held["chances"], threshold), held["hits"], held["uses"])
    order = np.argsort(-each["Rows"], kind="stable")[: np.count_nonzero(each["Rows"])]
    show_table(
        pa.table(
            {"Tag": [held["names"][i] for i in order]} | {name: own[order].round(3) for name, own in each.items()}
        ),
        "scores_by_tag",
    )
