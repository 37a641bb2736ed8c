"""Trainings under way, and how the last one ended."""

from typing import Any

import streamlit as st

from embedx.errors import counted
from embedx.training.watching import glimpse
from embedx.ui import figures, state
from embedx.ui.progress import watch
from embedx.ui.text import plain, show_error
from embedx.ui.widgets import download_vectors
from embedx.workspace.jobs import Job
from embedx.workspace.shelf import Entry


def show_trainings() -> bool:
    """Returns whether a training or its result needs the user's attention more than the form does."""
    trainings = [job for job in state.jobs().all() if job.makes_model]
    active = [job for job in trainings if job.active]
    for job in active:
        with st.container(border=True):
            st.subheader(plain(job.title), anchor=False)
            watch(
                job, lambda now: _show_learning(now.live, now.id, now.arguments.get("settings", {}).get("epochs")), 0.5
            )
            st.caption("You can change page or close this tab; the training goes on.")
    ended = [job for job in trainings if job.task == "train" and not job.active]
    return (bool(ended) and _show_end(ended[-1], bool(active))) or bool(active)


def _show_end(job: Job, superseded: bool) -> bool:
    entry = state.workspace().models.get(job.model)
    if job.status == "failed" and not superseded:
        show_error(f"Training {job.title} failed. {job.message}")
    elif job.status == "cancelled" and not superseded:
        st.info(f"Training {plain(job.title)} was cancelled. Nothing was saved.")
    elif entry and not superseded and st.session_state.get("chosen_dataset") in (None, entry.about["dataset"]):
        if st.session_state.get("started") == job.id:
            del st.session_state["started"]
            state.choose("model", entry.id)
            st.rerun()
        return _show_result(entry)
    return False


def _show_result(entry: Entry) -> bool:
    model, dataset = state.load(entry), state.workspace().datasets.get(entry.about["dataset"])
    if dataset and dataset.about.get("recipe") != model.origin["recipe"]:
        return False  # the user has moved on to other sentences
    with st.container(border=True):
        st.subheader(f"{plain(entry.name)} is ready", anchor=False)
        st.markdown(f"It learned {counted(len(model), model.noun)} in {model.origin['seconds']:.1f} seconds.")
        with st.container(horizontal=True):
            if st.button("See the map", type="primary", icon=":material/scatter_plot:"):
                state.open_model(entry)
            if st.button("Find neighbors", icon=":material/hub:"):
                state.open_model(entry, "neighbors")
            download_vectors(entry)
        if entry.about["watched"]:
            _show_learning(glimpse(model, entry.about.get("watched", [])), entry.id)
    return True


def _show_learning(live: dict[str, Any], key: str, epochs: int | None = None) -> None:
    if not live:
        return
    left, right = st.columns(2, gap="large")
    with left:
        if live["loss"]:
            figures.show(figures.loss_figure(live["loss"], epochs), f"loss_{key}", displayModeBar=False)
            st.caption("The loss is how wrong its guesses are. It falls as the model learns.")
        else:
            st.caption("Only the embedx engine reports a loss curve.")
    for item, nearest in live["neighbors"].items():
        right.markdown(f"Nearest to **{plain(item)}**  \n:gray[{plain(' · '.join(nearest))}]")
