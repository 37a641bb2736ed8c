"""Tags: the shape of a column of tags, categories or words, before any training."""

from dataclasses import replace

import streamlit as st

from embedx.corpus.recipes import Recipe, TagSets, Text
from embedx.datasets.filters import Filter
from embedx.frequency.uses import EMPTY
from embedx.ui import state
from embedx.ui.progress import watch
from embedx.ui.tags import tabs
from embedx.ui.tags.source import Study, choose_study
from embedx.ui.text import plain, show_error
from embedx.ui.widgets import lazy_tabs
from embedx.workspace.datasets import Dataset


def recipe_of(study: Study) -> Recipe:
    stored, question = study.dataset.selection, study.question
    kept = (
        [Filter(question.by, tuple("" if g == EMPTY else g for g in study.groups))]
        if question.by and study.groups
        else []
    )
    rows = vars(replace(stored, where=(*stored.where, *kept), distinct=question.identity if study.distinct else None))
    if question.separator == "words":
        return Text(columns=(question.column,), **rows)
    return TagSets(column=question.column, separator=question.separator, **rows)


def train_map(study: Study) -> None:
    job = state.jobs().get(st.session_state.get("tag_map"))
    if job and job.active:
        watch(job)
        return
    st.session_state.pop("tag_map", None)
    if job and (entry := state.workspace().models.get(job.model)):
        state.open_model(entry)
    if job and job.status == "failed":
        show_error(job.message)
    if st.button(f"Train the map of {study.noun}s", type="primary", icon=":material/scatter_plot:"):
        name = state.workspace().models.free_name(f"{study.dataset.entry.name} · {study.question.column}")
        arguments = {"dataset": study.dataset.entry.id, "recipe": recipe_of(study).to_dict(), "settings": {}}
        st.session_state["tag_map"] = (
            state.jobs().submit("train", name, "training", name=name, watched=[], **arguments).id
        )
        st.rerun()


st.title("Tags")
model = state.workspace().models.get(st.session_state.get("chosen_model"))
if model and not model.about["dataset"]:
    st.caption(f"{plain(model.name)} was imported as vectors, so it has no rows to count. This page counts a dataset.")
controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls if state.workspace().datasets.entries() else st.container():
    dataset = Dataset(state.workspace(), state.require_dataset())
study = choose_study(dataset, controls)
whole, noun = study.whole, study.noun

headline = {
    "Rows": f"{whole.rows:,}",
    "Duplicate rows": f"{whole.duplicates:,}" + f" ({whole.duplicate_share:.1%})" * bool(whole.duplicates),
    f"Rows without {noun}s": f"{whole.untagged:,}",
    f"Different {noun}s": f"{len(whole.tags):,}",
    f"{noun.capitalize()}s a row": f"{whole.mean_tags:.1f}, at most {whole.most_tags:,}",
}
with st.container(horizontal=True, border=True, horizontal_alignment="distribute"):
    for title, figure in headline.items():
        st.metric(title, figure, width="content")
with st.container(horizontal=True, vertical_alignment="center"):
    identity = study.question.identity
    same = "every column" if list(identity) == study.source.table.columns else plain(", ".join(identity)[:60])
    filtered = " The Data page's filters apply." * bool(study.source.recipe.where)
    st.caption(f"Duplicates agree in {same}.{filtered}", width="stretch")
    if whole.duplicates or study.distinct:
        st.toggle("Leave duplicates out", key=f"distinct_{hash(study.source.key)}", persist_state="session")
    if whole.most_tags > 1 and study.source.table == dataset.table:
        train_map(study)
if not whole.tags:
    st.info("This column is empty. Choose another above.")
    st.stop()

shown = {
    "Overview": tabs.overview_tab,
    "Word cloud": tabs.cloud_tab,
    "Frequencies": tabs.frequency_tab,
    "Coverage": tabs.coverage_tab,
    "Together": tabs.together_tab,
}
lazy_tabs("tags_tab", shown | ({"Results": tabs.results_tab} if study.question.marking else {}), study)
