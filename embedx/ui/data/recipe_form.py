"""The questions on the Data page, whose answers are a recipe."""

from dataclasses import replace

import streamlit as st

from embedx.corpus.recipes import Interactions, Marking, Recipe, Results, Sequences, TagSets
from embedx.datasets.names import hinted
from embedx.ui.data import details_form, outcome_form, rows_form, text_form
from embedx.ui.data.form import Form, index_of
from embedx.ui.data.guides import GUIDES, template_button


def ask_recipe(form: Form) -> Recipe | None:
    """None while an answer is missing."""
    left, right = st.columns([3, 2], gap="large")
    start = list(GUIDES).index(form.earlier("kind", form.roles.kind))
    kind = left.radio(
        "Recipe", GUIDES, start, lambda k: GUIDES[k].question, key=form.key("kind"), label_visibility="collapsed"
    )
    with right.container(border=True):
        st.markdown(GUIDES[kind].answer)
        template_button(kind)
    if kind == "results" and not (form.dataset.table.layout.gradebook or form.roles.outcome):
        st.info("Does each exercise have a column of its own? Then say so under “Not right?”, below the table.")
    form.recall(kind)
    recipe: Recipe | None
    if kind in ("text", "documents"):
        recipe = text_form.ask_text(form, kind == "documents")
    else:
        recipe = _tag_sets(form) if kind == "tags" else _sequences(form, kind)
    if recipe is None:
        return None
    recipe = details_form.ask_details(form, recipe)
    if isinstance(recipe, Interactions):
        recipe = _parts(form, recipe)
    if isinstance(recipe, Interactions | Results):
        recipe = replace(recipe, marking=outcome_form.ask_marking(form, recipe.marking.column))
    return rows_form.ask_rows(form, recipe)


def offer_results(form: Form) -> None:
    switch = {form.key("kind"): "results"}
    st.button("Use similarity by results", type="primary", on_click=st.session_state.update, args=[switch])


def _tag_sets(form: Form) -> TagSets | None:
    left, right = st.columns(2)
    with left:
        column = form.column("Which column holds the tags?", "tag_column", form.earlier("column", form.roles.tags))
    if column is None:
        return None
    with right:
        return TagSets(column=column, separator=form.separator(Recipe(), column))


def _sequences(form: Form, kind: str) -> Sequences | None:
    start, plain = form.last if isinstance(form.last, Sequences) else form.roles, kind == "sequences"
    places = iter(st.columns(4 if kind == "interactions" else 3))
    with next(places):
        item = form.column("Which column names the item?", "item", start.item)
    with next(places):
        label = "Which column groups the items?" if plain else "Which names the student?"
        group = form.column(label, "group", start.group, help="The rows that share this value belong together.")
    order, unordered, outcome = None, False, None
    if kind != "results":
        with next(places):
            order, unordered = _order(form, start.order, start.unordered)
    if not plain:
        marking = form.earlier("marking")
        with next(places):
            guess = form.roles.outcome or next(iter(hinted(form.dataset.table.columns, "outcome")), None)
            outcome = form.column("Which holds the outcome?", "outcome", marking.column if marking else guess)
    if not (item and group and (plain or outcome)):
        return None
    if outcome is None:
        return Sequences(item=item, group=group, order=order, unordered=unordered)
    recipe = Results if kind == "results" else Interactions
    return recipe(item=item, group=group, order=order, unordered=unordered, marking=Marking(outcome))


def _order(form: Form, order: str | None, unordered: bool) -> tuple[str | None, bool]:
    choices: dict[str, tuple[str | None, bool]] = {
        "As in the file": (None, False),
        "No order: each group is a set": (None, True),
    }
    choices |= {f"By {column}": (column, False) for column in form.dataset.table.columns}
    start = index_of(list(choices.values()), (order, unordered), 0)
    return choices[st.selectbox("In what order?", choices, start, key=form.key("order")) or "As in the file"]


def _parts(form: Form, recipe: Interactions) -> Interactions:
    columns = form.columns(recipe)
    same = isinstance(form.last, Interactions) and form.last.join == recipe.join
    start = form.earlier("tags") if same else next(iter(hinted(columns, "tags") + hinted(columns, "part")), None)
    left, middle, right = st.columns(3, vertical_alignment="bottom")
    key = form.key(f"parts_{recipe.join}")
    st.session_state.setdefault(key, start)  # without an index, the box can be cleared
    tags = left.selectbox(
        "Which column holds each question's tags?",
        columns,
        None,
        key=key,
        placeholder="None: use the question's ID",
        help="If the tags are in a second file, add it under Item details.",
    )
    own_id = right.toggle(
        "Tell apart questions with equal tags",
        form.earlier("own_id", False),
        key=form.key("own_id"),
        disabled=tags is None,
        help="The question's ID becomes a part too. This needs many answers to each question.",
    )
    with middle:
        return replace(recipe, tags=tags, own_id=own_id, separator=form.separator(recipe, tags) if tags else None)
