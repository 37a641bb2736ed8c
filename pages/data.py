"""Data: add a file, say what its columns mean, and check the sentences."""

from pathlib import Path
from typing import Any

import streamlit as st

from embedx.corpus.recipes import Sequences
from embedx.errors import AmbiguousDatesError
from embedx.progress import Progress
from embedx.training.presets import choose_settings
from embedx.training.train import kept_vocabulary
from embedx.ui import state
from embedx.ui.corpus_summary import show_corpus
from embedx.ui.progress import progress_bar
from embedx.ui.recipe_form import GUIDES, RecipeForm, template_button
from embedx.ui.table_preview import show_table
from embedx.ui.text import plain
from embedx.ui.uploads import upload
from embedx.ui.widgets import manage
from embedx.workspace.datasets import Dataset

workspace = state.workspace()


def keep(path: Path, corrections: dict[str, Any], progress: Progress) -> None:
    state.choose("dataset", Dataset.add(workspace, path, corrections=corrections, progress=progress).entry.id)


st.title("Data")
if upload("Add a text, CSV or TSV file, gzipped or not. It stays on this computer.", "upload", keep):
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    entry = state.picker(workspace.datasets, "Dataset")
    if entry:
        manage(workspace.datasets, entry, "Models trained on it stay, and so does your original file.")
if entry is None:
    for place, (kind, guide) in zip(st.columns(len(GUIDES), border=True), GUIDES.items(), strict=True):
        with place:
            st.markdown(f"**{guide.question}**  \n{guide.answer}")
            template_button(kind)
    st.stop()

dataset = Dataset(workspace, entry)
show_table(dataset.table)

st.header("What is in your file?", anchor=False)
form = RecipeForm(dataset)
recipe = form.ask()
if recipe is None:
    st.info("Choose the columns above to see the sentences.")
    st.stop()

st.header("What embedx will learn from", anchor=False)
if isinstance(recipe, Sequences) and recipe.dates:
    form.ask_dates(recipe)
try:
    with progress_bar() as progress:
        corpus = dataset.corpus(recipe, progress)
except AmbiguousDatesError as error:
    assert isinstance(recipe, Sequences)
    st.warning(plain(str(error)), icon=":material/help:")
    form.ask_dates(recipe)
    st.stop()
if recipe != dataset.recipe:
    dataset.remember(recipe)
show_corpus(corpus, dataset.report(recipe, corpus), choose_settings(corpus).min_count)
kept_vocabulary(corpus, 1)
if st.button("Continue to training", type="primary", icon=":material/arrow_forward:"):
    st.switch_page("pages/train.py")
