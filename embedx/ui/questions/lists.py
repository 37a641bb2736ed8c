"""A list of items: a heat map with its odd one out, and their places on axes of the user's own."""

import numpy as np
import plotly.graph_objects as go
import pyarrow as pa
import streamlit as st

from embedx.embedding.model import Model
from embedx.embedding.questions import axis, directions, odd_one_out, similarities
from embedx.maps.colors import ACCENT
from embedx.plotting import BLUE_TO_RED, heat_map, labelled_dots, plotted, spread, ticks
from embedx.ui import figures
from embedx.ui.questions.asking import SIMILARITY, ask_item, ask_list, starters
from embedx.ui.questions.workings import show_workings
from embedx.ui.text import plain
from embedx.ui.widgets import download_table
from embedx.workspace.findings import Findings

_CANDIDATES = 5000


def list_tab(findings: Findings) -> None:
    entry, model = findings.entry, findings.model
    left, right = st.columns([2, 5], gap="large")
    with left:
        items = ask_list(model, f"Some {model.noun}s", f"list_{entry.id}", starters(entry, model))
    if len(items) < 2:
        right.caption("List at least two, or three to find the odd one out.")
        return
    with right:
        odd = odd_one_out(model, items) if len(items) > 2 else items[0]
        if len(items) > 2:
            st.subheader(f"The odd one out is {plain(odd)}", anchor=False)
        values = similarities(model, items)
        table = pa.Table.from_arrays([pa.array(items), *map(pa.array, values)], [model.noun, *items])
        figure = heat_map(values, items, ".2f", colorscale=BLUE_TO_RED, zmin=-1, zmax=1)
        figures.show(figure, "similarities", table, SIMILARITY)
    show_workings(model, model.terms(odd), [item for item in items if item != odd], "list")


def axes_tab(findings: Findings) -> None:
    entry, model, poles = findings.entry, findings.model, []
    first, _, last = starters(entry, model)
    labels = ("From, on the left", "to, on the right", "From, at the bottom (optional)", "to, at the top")
    for i, (place, label, start) in enumerate(zip(st.columns(4), labels, (first, last, "", ""), strict=True)):
        with place:
            poles.append(ask_item(model, label, f"pole{i}_{entry.id}", start))
    pairs = [(start, end) for start, end in (poles[:2], poles[2:]) if start and end]
    if not pairs:
        st.caption("Name two poles, such as an easy and a hard exercise, or cold and hot. A pole can be a sum: A + B.")
        return
    axes, titles = np.array([axis(model, *pair) for pair in pairs]), [f"{start} → {end}" for start, end in pairs]
    everything = np.column_stack([model.cosines(direction) for direction in axes])
    left, right = st.columns([2, 5], gap="large")
    with left:
        items = ask_list(model, f"The {model.noun}s to place", f"placed_{entry.id}", [])
        st.caption("Leave this empty to see common ones from end to end.")
        download_table(
            f"Download every {model.noun}'s place",
            "axes",
            lambda: _table(model, model.vocabulary.names, everything, titles),
        )
    rows = [] if items else _from_end_to_end(everything[:_CANDIDATES])
    names, places = (
        (items, directions(model, items) @ axes.T)
        if items
        else (list(map(model.vocabulary.name, rows)), everything[rows])
    )
    with right:
        caption = "A place is the cosine with the direction from one pole to the other: 0 leans to neither."
        figure = (
            _line(names, places[:, 0])
            if len(pairs) == 1
            else _plane(names, places).update_yaxes(title=plotted(titles[1]))
        )
        figures.show(
            figure.update_xaxes(title=plotted(titles[0])), "own_axes", _table(model, names, places, titles), caption
        )


def _table(model: Model, names: list[str], places: np.ndarray, titles: list[str]) -> pa.Table:
    return pa.Table.from_arrays([pa.array(names), *map(pa.array, places.T)], [model.noun, *titles])


def _from_end_to_end(places: np.ndarray) -> list[int]:
    if places.shape[1] == 2:
        return spread(places)
    order = np.argsort(places[:, 0])
    return np.unique([*order[:8], *order[len(order) // 8 :: len(order) // 8 + 1], *order[-8:]]).tolist()


def _line(names: list[str], places: np.ndarray) -> go.Figure:
    order = np.argsort(places)
    bars = go.Bar(
        x=places[order],
        y=np.arange(len(order)),
        orientation="h",
        marker_color=ACCENT,
        hovertemplate="%{x:.3f}<extra></extra>",
    )
    return go.Figure(bars).update_layout(height=90 + 22 * len(names), yaxis=ticks([names[i] for i in order]))


def _plane(names: list[str], places: np.ndarray) -> go.Figure:
    dots = labelled_dots(places, names, spread(places, (0.1, 0.035)))
    return go.Figure(dots).update_layout(height=560).update_xaxes(zeroline=True).update_yaxes(showgrid=False)
