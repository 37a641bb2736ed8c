"""Choose a task's columns, and start it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st

from embedx.corpus.recipes import Marking, Recipe
from embedx.datasets.names import hinted, name_words
from embedx.datasets.roles import Roles, suggest_roles
from embedx.datasets.tags import SEPARATORS
from embedx.ui import state
from embedx.ui.data.form import Form
from embedx.ui.data.outcome_form import ask_marking
from embedx.ui.progress import follow
from embedx.ui.widgets import show_table
from embedx.workspace.datasets import Dataset

Asked = dict[str, Any]
NO_COLUMN = "(none) "  # no column's name ends in a space


@st.cache_resource(max_entries=64, show_spinner=False)
def guesses(id: str, join: object, _dataset: Dataset) -> tuple[list[str], Roles]:
    with _dataset.rows(Recipe(join=_dataset.selection.join)) as rows:
        return rows.columns, suggest_roles(_dataset.table)


def likely_task(columns: list[str], roles: Roles) -> str:
    of_answers = roles.item and (roles.outcome or hinted([roles.group or ""], "student"))
    return "success" if of_answers else "tags" if roles.tags or not roles.text else "pairs"


def _chooser(dataset: Dataset, columns: list[str], kind: str) -> Callable[..., Any]:
    def choose(label: str, guess: str | None, optional: bool = False) -> str | None:
        start, key = columns.index(guess) if guess in columns else None, f"predict_{dataset.entry.id}_{kind}_{label}"
        choices = [*columns, NO_COLUMN] if optional else columns
        chosen = st.selectbox(
            label, choices, len(columns) if optional and start is None else start, key=key, persist_state="session"
        )
        return None if chosen == NO_COLUMN else chosen

    return choose


def ask_columns(dataset: Dataset, kind: str, columns: list[str], roles: Roles) -> Asked | None:
    """The task as it is stored, or None while a column is missing."""
    choose, recipe = _chooser(dataset, columns, kind), dataset.recipe
    asked: Asked
    if kind == "tags":
        text = st.multiselect(
            "The text", columns, roles.text, key=f"predict_{dataset.entry.id}_text", persist_state="session"
        )
        asked = {"text": text, "tags": choose("Its tags", roles.tags)}
        if not all(asked.values()):
            return None
        titles, stored = {"": "Whatever fits"} | SEPARATORS, getattr(recipe, "separator", None) or ""
        key = f"predict_{dataset.entry.id}_separator"
        return asked | {
            "separator": st.selectbox("Separated by", titles, list(titles).index(stored), titles.__getitem__, key=key)
            or None
        }
    if kind == "pairs":
        first, second, *_ = *roles.text, None, None
        labels = [name for name in columns if name_words(name) & {"duplicate", "dup", "label", "same", "match"}]
        first, label = (
            choose("The question", first),
            choose("Whether they are duplicates", next(iter(labels), None), True),
        )
        second = choose("The other question", second) if label else None
        return {"text": [first, second], "label": label} if first and (second or not label) else None
    marking = getattr(recipe, "marking", None) or Marking(roles.outcome or "")
    asked = {
        "student": choose("The student", next(iter(hinted(columns, "private")), roles.group)),
        "item": choose("The exercise", getattr(recipe, "item", roles.item)),
        "outcome": choose("The mark", marking.column),
    }
    tags = choose("Its tags or skill", next(iter(hinted(columns, "tags") + hinted(columns, "part")), None), True)
    order = choose("In the order of", getattr(recipe, "order", roles.order), True)
    if not all(asked.values()):
        return None
    outcome = asked.pop("outcome")
    marks = asdict(marking if marking.column == outcome else Marking(outcome))
    return asked | {"marking": marks, "tags": tags, "order": order, "dates": dataset.selection.dates}


def ask_unclear_marks(dataset: Dataset, asked: Asked) -> Asked:
    column = asked.get("marking", {}).get("column")
    if column not in dataset.table.columns:
        return asked
    return asked | {"marking": asdict(ask_marking(Form(dataset), column, always=False))}


def ask_embedding(kind: str) -> str | None:
    models = {entry.id: entry.name for entry in state.workspace().models.entries() if entry.suits(kind)}
    if not models:
        return None
    label, own = (
        ("The embedding's settings", "Chosen to suit")
        if kind == "success"
        else ("The embedding", "Learn one from these texts")
    )
    titles = {"": own} | models
    return (
        st.selectbox(label, titles, format_func=titles.__getitem__, key=f"embedding_{kind}", persist_state="session")
        or None
    )


def show_alike(dataset: Dataset, column: str) -> None:
    st.markdown("Without labels, embedx lists the rows that are most alike.")
    if not dataset.alike.has(dataset.alike_name(column)):
        follow(
            "alike",
            "the search",
            "predicting",
            {"dataset": dataset.entry.id, "column": column},
            ask="Find the most alike rows",
        )
        return
    from embedx.workspace.predictors import alike_rows

    caption = (
        "Each row with its best match, by the words that they share; rare words count most. 1 means the same words."
    )
    show_table(alike_rows(dataset, column), "alike_rows", caption)
