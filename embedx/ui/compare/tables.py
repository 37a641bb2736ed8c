"""Several models side by side: their settings and scores, and their answers to one query."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import streamlit as st

from embedx.embedding.model import Neighbor
from embedx.errors import EmbedxError
from embedx.evaluation.card import figures_of
from embedx.options import options_of
from embedx.training.settings import Settings
from embedx.training.variations import shown
from embedx.ui.card import refit_when_wanted
from embedx.ui.questions.asking import starters
from embedx.ui.text import plain
from embedx.ui.widgets import show_table
from embedx.workspace.findings import Findings

_MARK = "background-color: rgba(248, 168, 40, 0.25)"


def _marked(
    titles: Sequence[str], rows: list[list[str]], marks: list[list[bool]], file_name: str, caption: str
) -> None:
    frame = pd.DataFrame(rows, columns=list(titles))
    styles = pd.DataFrame([[_MARK * mark for mark in row] for row in marks], columns=frame.columns)
    styled = frame.style.apply(lambda _: styles, axis=None)
    show_table(pa.Table.from_pandas(frame), file_name, caption, styled, height="content")


def short_names(models: list[Findings]) -> list[str]:
    """A variation's name repeats the first model's, which would make the columns wide."""
    return [own.entry.name.replace(f"{models[0].entry.name} · ", "… ", 1) for own in models]


def _facts(findings: Findings) -> dict[str, str]:
    model, options = findings.model, options_of(Settings)
    dataset = findings.workspace.datasets.get(findings.entry.about["dataset"])
    facts = {"Data": dataset.name if dataset else "", "Items": f"{len(model):,}", "Dimension": f"{model.dimension:,}"}
    recipe = {k: v for k, v in model.origin.get("recipe", {}).items() if v and k not in ("join", "details", "label")}
    facts |= {options[name][0].title: shown(name, value) for name, value in model.origin.get("settings", {}).items()}
    return facts | {f"Recipe: {name}": str(value) for name, value in recipe.items()}


def scores_tab(models: list[Findings]) -> None:
    names, facts = short_names(models), [_facts(own) for own in models]
    rows = [[title, *(own.get(title, "") for own in facts)] for title in dict.fromkeys(t for own in facts for t in own)]
    if not st.toggle("Show the settings that are the same too"):
        rows = [row for row in rows if len(set(row[1:])) > 1]
    marks = [[False, *(cell != row[1] for cell in row[1:])] for row in rows]
    times = [f"{own.model.origin['seconds']:.1f} s" if "seconds" in own.model.origin else "" for own in models]
    rows, marks = [*rows, ["Time to train", *times]], [*marks, [False] * (len(models) + 1)]
    _marked([" Setting", *names], rows, marks, "compared_settings", "Marked: differs from the first model.")
    with st.spinner("Scoring the models"):
        figures = [{figure.title: figure for figure in own.card().figures} for own in models]
    twin = (models[0].cache.load("refit") or {}).get("about", {}).get("twin")
    seeded = {figure.title: figure.value for figure in figures_of(models[0].model, twin)} if twin else {}
    rows, marks = [], []
    for title, first in figures[0].items():
        gaps = [own[title].value - first.value if title in own else None for own in figures]
        noise = abs(seeded[title] - first.value) if title in seeded else None
        clear = [noise is not None and gap is not None and abs(gap) > max(2 * noise, 0.01) for gap in gaps]
        cells = [
            "" if gap is None else first.shown(own[title].value) + (" ▲" if gap > 0 else " ▼") * marked
            for own, gap, marked in zip(figures, gaps, clear, strict=True)
        ]
        rows.append([title, "not measured" if noise is None else f"± {first.shown(noise)}", *cells])
        marks.append([False, False, *clear])
    if rows:
        caption = "Marked: differs from the first model by over 0.01, and by over twice what one other seed moved it."
        _marked([" Score", " Seed alone", *names], rows, marks, "compared_scores", caption)
    refit_when_wanted(models[0], "Measure how much the seed alone moves things")
    for own in models[1:]:
        refit_when_wanted(own, f"Test {plain(own.entry.name)} on unseen sentences", unasked=False)


def query_tab(models: list[Findings]) -> None:
    first, (left, right) = models[0], st.columns([2, 1])
    st.session_state.setdefault(key := f"compared_{first.entry.id}", starters(first.entry, first.model)[0])
    label = "An item, a formula such as A - B + C, or an analogy such as A : B :: C"
    query = left.text_input(label, key=key, type="search", live=True, persist_state="session", max_chars=500).strip()
    other = right.text_input(
        "Its similarity to (optional)", key=f"{key}_to", persist_state="session", max_chars=500
    ).strip()
    if not query:
        return
    answers, similarities = dict[str, list[Neighbor]](), dict[str, list[float]]()
    for own, title in zip(models, short_names(models), strict=True):
        try:
            answers[title] = own.model.neighbors(query, 10)
            similarities |= {title: [own.model.similarity(query, other)]} if other else {}
            for caveat in filter(None, (own.model.caveat(term) for _, term in own.model.terms(query))):
                st.info(plain(f"{own.entry.name}: {caveat}"))
        except EmbedxError as error:
            st.warning(plain(f"{own.entry.name}: {error}"))
    if similarities:
        show_table(
            pa.table(similarities), "compared_similarity", f"The similarity of {plain(query)} and {plain(other)}."
        )
    if answers:
        lists = list(answers.values())
        usual, places = {answer.item for answer in lists[0]}, range(max(map(len, lists)))
        rows = [[f"{own[i].name}  ({own[i].similarity:.2f})" if i < len(own) else "" for own in lists] for i in places]
        marks = [[i < len(own) and own[i].item not in usual for own in lists] for i in places]
        _marked(list(answers), rows, marks, "compared_neighbors", "Marked: not among the first model's answers.")
