"""Ask for item details: a second file, the columns, and the one with the names."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from embedx.corpus import documents, events, tag_sets
from embedx.corpus.recipes import Documents, Recipe, Sequences, TagSets
from embedx.datasets.joins import Join
from embedx.datasets.reading import Corrections
from embedx.datasets.roles import suggest_join
from embedx.datasets.rows import Rows
from embedx.progress import Progress
from embedx.ui.data.form import Form, index_of
from embedx.ui.data.table_preview import describe
from embedx.ui.data.uploads import upload
from embedx.ui.text import plain


def _ask_join(form: Form, recipe: Sequences) -> Join | None:
    last, key, dataset = form.earlier("join"), form.key("joined"), form.dataset
    table_id = st.session_state.setdefault(key, last.table if last else None)
    if table_id is None:

        def keep(paths: list[Path], corrections: Corrections, progress: Progress) -> None:
            st.session_state[key] = dataset.add_joined(paths[0], corrections, progress)

        upload("Are the details in a second file? Add it here, with a row for each item.", form.key("second"), keep)
        return None
    tables = dataset.table, dataset.joined(table_id)
    if len(tables[1].sheets) > 1 and (source := next(tables[1].folder.glob("source/*"), None)):
        sheet = form.column(
            "Which sheet holds the details?", f"sheet_{table_id}", tables[1].layout.sheet, tables[1].sheets
        )
        if sheet != tables[1].layout.sheet:
            st.session_state[key] = dataset.add_joined(source, {"sheet": sheet})
            del st.session_state[form.key(f"sheet_{table_id}")]
            st.rerun()
    st.caption(plain(describe(tables[1])))
    starts = (last.left, last.right) if last and last.table == table_id else suggest_join(*tables, recipe.item)
    *places, end = st.columns([2, 2, 1], vertical_alignment="bottom")
    keys: list[str] = []
    for place, table, start in zip(places, tables, starts, strict=True):
        with place:
            keys.append(
                form.column(f"IDs in {plain(table.source)}", f"{table_id}_{len(keys)}", start, table.columns) or ""
            )
    end.button("Remove the file", on_click=st.session_state.update, args=[{key: None}])
    return Join(table_id, *keys)


def _suggested(rows: Rows, recipe: Recipe) -> list[str]:
    if isinstance(recipe, Sequences):
        return events.suggested_details(rows, recipe)
    if isinstance(recipe, Documents):
        return documents.suggested_details(rows, recipe)
    return tag_sets.suggested_details(rows, recipe) if isinstance(recipe, TagSets) else []


def _subject(recipe: Recipe | None) -> str:
    """What the details depend on. They are suggested afresh when it changes."""
    return str([getattr(recipe, field, None) for field in ("kind", "join", "item", "group", "column", "columns")])


def ask_details(form: Form, recipe: Recipe) -> Recipe:
    (fold, opened), last = form.fold("Item details: names, parts, levels and tags", "details_box"), form.last
    if last and not opened and _subject(last) == _subject(replace(recipe, join=last.join)):
        names = ["join", "details", "label"] + ["tags", "separator"] * (type(recipe) is Sequences)
        return replace(recipe, **{name: getattr(last, name) for name in names})
    with fold:
        return _ask_columns(
            form, replace(recipe, join=_ask_join(form, recipe)) if isinstance(recipe, Sequences) else recipe
        )


def _ask_columns(form: Form, recipe: Recipe) -> Recipe:
    subject = _subject(recipe)
    last = form.last if form.last and _subject(form.last) == subject else recipe
    suggested = form.look(f"details {subject}", Recipe(join=recipe.join), lambda rows: _suggested(rows, recipe))
    details = st.multiselect(
        "Which columns describe the items?",
        form.columns(recipe),
        suggested if last.details is None else last.details,
        key=form.key(f"details_{subject}"),
        help="Each item gets its commonest value. Details color the map and are included in downloads.",
    )
    recipe = replace(recipe, details=tuple(details))
    if details and recipe.kind in ("sequences", "results"):
        labels: dict[str | None, str] = {None: "Choose for me", "": "None: show the IDs"} | {d: d for d in details}
        start, key = index_of(list(labels), last.label, 0), form.key(f"label_{details}")
        recipe = replace(
            recipe, label=st.selectbox("Which one holds their names?", labels, start, labels.__getitem__, key=key)
        )
    if details and type(recipe) is Sequences:
        key, earlier = form.key(f"tags_{details}"), getattr(last, "tags", None)
        st.session_state.setdefault(key, earlier if earlier in details else None)
        tags = st.selectbox(
            "Build each item from its tags too?",
            details,
            None,
            key=key,
            placeholder="No: learn from the IDs alone",
            help="Rare items then borrow from others with the same tags, and each tag gets a vector of its own.",
        )
        recipe = replace(recipe, tags=tags, separator=form.separator(recipe, tags) if tags else None)
    return recipe
