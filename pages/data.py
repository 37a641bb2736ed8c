"""Data: add a file, say what its columns mean, and check the sentences."""

from functools import partial
from pathlib import Path

import streamlit as st

from embedx.corpus.recipes import Text
from embedx.datasets.reading import Corrections
from embedx.errors import AmbiguousDatesError, EmbedxError, NoSpacesError
from embedx.progress import Progress
from embedx.training.presets import choose_settings
from embedx.training.train import kept_vocabulary
from embedx.ui import state
from embedx.ui.data import corpus_summary
from embedx.ui.data.form import Form
from embedx.ui.data.guides import GUIDES, template_button
from embedx.ui.data.recipe_form import ask_recipe, offer_results
from embedx.ui.data.rows_form import ask_dates
from embedx.ui.data.sources import ask_source
from embedx.ui.data.table_preview import show_dataset
from embedx.ui.data.text_form import show_before_and_after
from embedx.ui.data.uploads import upload
from embedx.ui.progress import progress_bar
from embedx.ui.text import plain
from embedx.ui.widgets import manage
from embedx.workspace.datasets import Dataset
from embedx.workspace.deleting import consequence, delete_dataset

workspace = state.workspace()

st.title("Data")
if ask_source():
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    entry = state.picker(workspace.datasets, "Dataset")
    if entry:
        manage(
            workspace.datasets,
            entry,
            partial(consequence, workspace, entry.id),
            lambda own: delete_dataset(workspace, own.id),
        )
if entry is None:
    for index, (kind, guide) in enumerate(GUIDES.items()):
        if index % 3 == 0:
            places = st.columns(3, border=True)
        with places[index % 3]:
            st.markdown(f"**{guide.question}**  \n{guide.answer}")
            template_button(kind)
    st.stop()

dataset = Dataset(workspace, entry)
show_dataset(dataset)

st.header("What is in your file?", anchor=False)
form = Form(dataset)
recipe = ask_recipe(form)
if recipe is None:
    st.info("Choose the columns above to see the sentences.")
    st.stop()

st.header("What embedx will learn from", anchor=False)
if recipe.dates:
    ask_dates(form, recipe)
try:
    with progress_bar() as progress:
        corpus = dataset.corpus(recipe, progress)
except AmbiguousDatesError as error:
    st.warning(plain(str(error)), icon=":material/help:")
    ask_dates(form, recipe)
    st.stop()
except NoSpacesError as error:
    st.warning(plain(str(error)), icon=":material/help:")
    switch = {form.key("cleaning_characters"): True}
    st.button("Split it into characters", type="primary", on_click=st.session_state.update, args=[switch])
    st.stop()
if recipe != dataset.recipe:
    dataset.remember(recipe)

corpus_summary.show_figures(corpus)
if isinstance(recipe, Text):
    show_before_and_after(form, recipe, corpus)
else:
    corpus_summary.show_sentences(corpus)
corpus_summary.show_report(corpus, dataset.report(recipe, corpus), choose_settings(corpus).min_count)
kept_vocabulary(corpus, 1)
with st.container(horizontal=True):
    better = corpus.uniform and form.roles.outcome
    if better:
        offer_results(form)
    if st.button("Continue to training", type="secondary" if better else "primary", icon=":material/arrow_forward:"):
        st.switch_page("pages/train.py")


def rerun_on(paths: list[Path], corrections: Corrections, progress: Progress) -> None:
    assert recipe is not None
    known, alike = workspace.datasets.entries(), {"kind": "baskets"} if dataset.table.layout.kind == "baskets" else {}
    newer = Dataset.add(
        workspace, paths, None, alike | dataset.entry.about["corrections"] | corrections, progress, True
    )
    try:
        newer.adopt(recipe, dataset)
        newer.remember(newer.resolve(recipe))
    except EmbedxError:
        if newer.entry.id not in {own.id for own in known}:
            workspace.datasets.delete(newer.entry)
        raise
    state.choose("dataset", newer.entry.id)
    st.toast(f"Now showing {plain(newer.entry.name)}. Check it, and continue to training.", duration="long")


with (fold := st.expander("Run this recipe on a newer file", key=form.key("newer_box"), on_change="rerun")):
    if fold.open:
        upload("A file with the same columns. This dataset and its models stay.", form.key("newer"), rerun_on)
