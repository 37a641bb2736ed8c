"""Predict: put vectors to work on a task, and see what they add."""

from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from embedx.ui import state
from embedx.ui.predict.setup import ask_columns, ask_embedding, ask_unclear_marks, guesses, likely_task, show_alike
from embedx.ui.progress import watch
from embedx.ui.text import errors_shown, show_error
from embedx.ui.widgets import lazy_tabs, manage
from embedx.workspace.datasets import Dataset
from embedx.workspace.shelf import Entry

if TYPE_CHECKING:
    from embedx.prediction.predictor import Predictor

TASKS = {"tags": "Suggest tags", "pairs": "Find duplicate questions", "success": "Predict success"}
workspace = state.workspace()


def set_up() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dataset = Dataset(workspace, state.require_dataset())
        columns, roles = guesses(dataset.entry.id, dataset.selection.join, dataset)
        key, usual = f"task_{dataset.entry.id}", likely_task(columns, roles)
        kind = st.segmented_control(
            "Task", TASKS, default=usual, format_func=TASKS.__getitem__, required=True, key=key, persist_state="session"
        )
    with st.container(horizontal=True):
        asked = ask_columns(dataset, kind, columns, roles)
        unlabelled = asked is not None and kind == "pairs" and not asked["label"]
        embedding = None if unlabelled else ask_embedding(kind)
    asked = asked and ask_unclear_marks(dataset, asked)
    if asked is None:
        st.info("Choose the columns above. If this file has none that fit, choose another task or dataset.")
    elif unlabelled:
        show_alike(dataset, asked["text"][0])
    elif st.button("Train and score", type="primary", icon=":material/play_arrow:"):
        name = workspace.predictors.free_name(f"{dataset.entry.name} · {TASKS[kind].lower()}")
        arguments = {"dataset": dataset.entry.id, "asked": asked | {"kind": kind}, "embedding": embedding, "name": name}
        st.session_state["predicting"] = state.jobs().submit("predict", name, "predicting", **arguments).id
        st.rerun()


@st.cache_resource(max_entries=3, show_spinner="Opening the predictor")
def load(folder: str, _entry: Entry) -> "Predictor":
    from embedx.workspace.predictors import load_predictor

    return load_predictor(_entry)


def show(entry: Entry) -> None:
    from embedx.ui.predict import scores, trying

    predictor, stored = load(str(entry.folder), entry), workspace.datasets.get(entry.about["dataset"])
    tabs: dict[str, Any] = {"How good it is": scores.scores_tab}
    tabs |= {"Tag by tag": scores.by_tag_tab} if "held" in predictor.scores else {}
    if predictor.task.kind == "success":
        tabs["One student"] = partial(trying.student_tab, dataset=Dataset(workspace, stored) if stored else None)
    else:
        tabs["Try it"] = trying.try_text_tab
    lazy_tabs(f"predictor_{predictor.task.kind}", tabs | {"Apply to a file": trying.apply_tab}, predictor)


st.title("Predict")
ours = state.jobs().get(st.session_state.get("predicting"))
if ours and ours.status == "done":
    state.choose("predictor", ours.model)
    del st.session_state["predicting"]
kept = workspace.predictors.entries()
with st.container():
    with st.expander("Train another predictor", key=f"another_{len(kept)}") if kept else st.container(), errors_shown():
        if not kept:
            st.markdown(
                "What are embeddings good for? Try them on a task, beside simpler methods, on rows that none has seen."
            )
        set_up()
    if ours and ours.status == "failed":
        show_error(ours.message)
    for job in state.jobs().all():
        if job.task == "predict" and job.active:
            watch(job)
if kept:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entry = state.picker(workspace.predictors, "Predictor") or kept[0]
        manage(workspace.predictors, entry, lambda: "Its dataset stays.")
    show(entry)
