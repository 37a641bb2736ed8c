"""Ask which rows to use: filters, duplicates, a sample, and how dates are written."""

from dataclasses import replace

import streamlit as st

from embedx.corpus.recipes import Recipe, Sequences
from embedx.datasets.filters import COMPARISONS, Filter
from embedx.ui.data.form import Form, index_of
from embedx.ui.text import plain

_MOST_VALUES = 300
_MODES = {"in": "Keep only", "not in": "Leave out", "range": "From … to …"}


def ask_rows(form: Form, recipe: Recipe) -> Recipe:
    columns = form.columns(recipe)
    earlier = [rule for rule in form.earlier("where", form.roles.where) if rule.column in columns]
    fold, opened = form.fold("Filter rows, remove duplicates or take a sample", "rows_box", bool(form.roles.where))
    recipe, last = replace(recipe, dates=st.session_state.get(form.key("dates"), form.earlier("dates"))), form.last
    if last and not opened and last.join == recipe.join:
        return replace(recipe, where=last.where, distinct=last.distinct, sample=last.sample)
    with fold:
        for rule in form.roles.where:
            st.caption(f"Rows with -1 in {plain(rule.column)} are usually lectures, not answers.")
        start = list(dict.fromkeys(rule.column for rule in earlier))
        filtered = st.multiselect("Filter on these columns", columns, start, key=form.key("filters"))
        where = [rule for column in filtered for rule in _filter(form, recipe, column, earlier)]
        distinct, unit = (
            _distinct(form, columns),
            "groups, each kept whole" if isinstance(recipe, Sequences) else "rows",
        )
        share = st.slider(
            f"Share of the {unit}",
            1,
            100,
            max(round(100 * form.earlier("sample", 1)), 1),
            format="%d%%",
            key=form.key("sample"),
        )
    return replace(recipe, where=tuple(where), distinct=distinct, sample=share / 100)


def ask_dates(form: Form, recipe: Recipe) -> None:
    titles = {"day": "The day: 03/04 is 3 April", "month": "The month: 03/04 is March 4"}
    start = index_of(list(titles), recipe.dates)
    st.radio("Which comes first in your dates?", titles, start, titles.__getitem__, key=form.key("dates"))


def _distinct(form: Form, columns: list[str]) -> tuple[str, ...] | None:
    earlier = form.earlier("distinct")
    if not st.toggle("Remove duplicate rows", earlier is not None, key=form.key("dedupe")):
        return None
    start = [column for column in earlier or () if column in columns]
    label = "Rows are duplicates when they agree in"
    return tuple(st.multiselect(label, columns, start, key=form.key("distinct"), placeholder="All columns"))


def _filter(form: Form, recipe: Recipe, column: str, earlier: list[Filter]) -> list[Filter]:
    starts, key = {rule.test: rule.values for rule in earlier if rule.column == column}, form.key(f"filter_{column}")
    first = next(("range" if test in COMPARISONS else test for test in starts), "in")
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    mode = left.selectbox(plain(column), _MODES, list(_MODES).index(first), _MODES.__getitem__, key=f"{key}_mode")
    if mode == "range":
        hint = "A number, or a date such as 2026-03-31"
        tests = [strict if strict in starts else f"{strict}=" for strict in "><"]
        bounds = {
            test: place.text_input(label, starts.get(test, [""])[0], key=f"{key}_{label}", placeholder=hint)
            for place, label, test in zip(right.columns(2), ("From", "To"), tests, strict=True)
        }
        return [Filter(column, (bound,), test) for test, bound in bounds.items() if bound]
    common = form.look(f"values {column}", Recipe(join=recipe.join), lambda rows: rows.commonest(column, _MOST_VALUES))
    values = right.multiselect(
        f"Values of {plain(column)}",
        list(dict.fromkeys([*common, *starts.get(first, ())])),
        starts.get(first, ()),
        lambda value: value or "(empty)",
        key=f"{key}_values",
        accept_new_options=True,
        placeholder="Choose or type values",
    )
    return [Filter(column, tuple(values), mode)] if values else []
