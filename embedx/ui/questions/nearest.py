"""Neighbors of an item or a formula, and analogies."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedx.datasets.examples import EXAMPLES
from embedx.embedding.formula import Terms
from embedx.embedding.model import Model, Neighbor, unit
from embedx.embedding.questions import analogy_plane, neighbor_table
from embedx.evaluation.card import WORDS_FOR_ANALOGIES
from embedx.maps.colors import ACCENT, OTHER, PALETTE
from embedx.plotting import labelled_dots, spread
from embedx.ui import figures
from embedx.ui.detail_filter import filter_form
from embedx.ui.progress import follow
from embedx.ui.questions.asking import ask_item, show_answers, starters
from embedx.ui.questions.workings import show_workings
from embedx.ui.text import plain
from embedx.ui.widgets import download_table
from embedx.workspace.findings import Findings

_AT_ONCE = 10_000  # items whose neighbors are found while a download starts


def neighbors_tab(findings: Findings) -> None:
    entry, model = findings.entry, findings.model
    label = f"Which {model.noun}? Type any part of it, or a formula such as A - B + C."
    if model.of_documents:
        label = "Type a sentence to search with, or a document's title or ID."
    elif model.vocabulary.parts is not None:
        label = "Which item? Type any part of it, or any combination of tags, as in: tags A, B"
    with st.container(horizontal=True):
        with st.container():
            query = ask_item(model, label, f"query_{entry.id}", starters(entry, model)[0], completing=True)
        k, where = _limits(findings)
    if query:
        st.subheader(f"Nearest to {plain(query)}", anchor=False)
        row = model.vocabulary.lookup(query)
        if row is not None and model.vocabulary.uncertain[row]:
            st.warning(f"There is little data on this {model.noun}, so its neighbors are uncertain.")
        _show(model, model.terms(query), model.neighbors(query, k, where), where, "neighbors")
    if len(model) > 1:
        _download_all(findings, k)


def analogy_tab(findings: Findings) -> None:
    entry, model, example = findings.entry, findings.model, EXAMPLES.get(findings.entry.about.get("example", ""))
    usual = ("man", "king", "woman") if all(map(model.knows, ("man", "king", "woman"))) else ("", "", "")
    starts, terms = example.analogy if example and any(example.analogy) else usual, []
    with st.container(horizontal=True):
        for label, letter, start in zip(("A", "is to B", "as C is to what?"), "ABC", starts, strict=True):
            with st.container():
                terms.append(ask_item(model, label, f"{letter}_{entry.id}", start))
        k, where = _limits(findings)
    a, b, c = terms
    if not (a and b and c):
        st.caption(f"Fill in all three. This model knows, for example, {plain(', '.join(starters(entry, model)))}.")
        return
    found = model.analogy(a, b, c, k, where)
    if found:
        st.subheader(f"{plain(a)} is to {plain(b)} as {plain(c)} is to {plain(found[0].name)}", anchor=False)
    _show(model, model.proportion(a, b, c), found, where, "analogy")


def _limits(findings: Findings) -> tuple[int, dict[str, Any]]:
    with st.container(width="content", key="beside_input"), st.popover("Options", icon=":material/tune:", key="limits"):
        k = st.number_input("How many answers?", 1, 200, 10, key="answers", persist_state="session")
        details = findings.model.details
        return k, filter_form(details, f"among_{findings.entry.id}") if details else {}


def _show(model: Model, terms: Terms, found: list[Neighbor], where: dict[str, Any], key: str) -> None:
    if where:
        st.caption(f"Limited by {plain(', '.join(where))}; see Options.")
    if not found:
        st.info("This model has no other items to answer with." if not where else "No other item passes the limit.")
        return
    signs = [sign for sign, _ in terms]
    if sorted(signs) == [-1, 1, 1]:
        if model.vocabulary.words and model.vocabulary.counts.sum() < WORDS_FOR_ANALOGIES:
            st.warning("This text is too small for analogies, which need millions of words. Expect wrong answers.")
        left, right = st.columns(2, gap="large")
        with left:
            show_answers(model, found, key)
        with right:
            caption = "In a good analogy, the two arrows are alike. This flat view shows them from their best side."
            figures.show(
                _arrows(model, [term for _, term in sorted(terms, key=lambda t: t[0])], found[:5]),
                f"arrows_{key}",
                caption=caption,
            )
    else:
        show_answers(model, found, key)
    show_workings(model, terms, [answer.name for answer in found], key)


def _arrows(model: Model, asked: list[str], found: list[Neighbor]) -> go.Figure:
    points = analogy_plane(
        unit(np.vstack([*map(model.vector, asked), model.vectors[[answer.row for answer in found]]]))
    )
    names = [*asked, *(answer.name for answer in found)]
    colors = [ACCENT] * 3 + [PALETTE[1]] + [OTHER] * (len(found) - 1)
    labelled = {0, 1, 2, 3, *spread(points, (0.3, 0.07))}
    figure = go.Figure(labelled_dots(points, names, list(labelled), color=colors, size=12))
    figure.update_traces(textfont_size=14, textposition=["bottom center"] * 2 + ["top center"] * (len(names) - 2))
    for (x0, y0), (x, y) in ((points[0], points[1]), (points[2], points[3])):
        ends = {"ax": x0, "ay": y0, "x": x, "y": y, "axref": "x", "ayref": "y"}
        figure.add_annotation(
            **ends, text="", arrowhead=2, arrowwidth=2, arrowcolor=ACCENT, standoff=6, startstandoff=6
        )
    low, high = points.min(axis=0), points.max(axis=0)
    x, y = (
        {"visible": False, "range": [lo - 0.2 * (hi - lo) - 0.01, hi + 0.2 * (hi - lo) + 0.01]}
        for lo, hi in zip(low, high, strict=True)
    )
    return figure.update_layout(height=390, xaxis=x, yaxis=y)


def _download_all(findings: Findings, k: int) -> None:
    model, title = findings.model, f"the {k} nearest of every {findings.model.noun}"
    if len(model) <= _AT_ONCE or findings.cache.has(f"neighbors-{k}"):
        download_table(
            f"Download {title}",
            f"{findings.entry.name}_neighbors",
            lambda: neighbor_table(model, findings.all_neighbors(k)),
        )
    else:
        follow(
            "neighbors",
            "the search",
            "neighbors",
            {"model": findings.entry.id, "k": k},
            ask=f"Find {title}, to download",
        )
