"""Home: what embedx is for, the examples, and the recent models."""

from datetime import datetime

import streamlit as st

from embedx.datasets.examples import EXAMPLES, Example
from embedx.errors import counted
from embedx.ui import state
from embedx.ui.progress import watch
from embedx.ui.text import plain, show_error
from embedx.ui.widgets import download_vectors, manage
from embedx.workspace.shelf import Entry

RECENT = 6
workspace, jobs = state.workspace(), state.jobs().all()
models = workspace.models.entries()


def example_card(key: str, example: Example) -> None:
    model = next((entry for entry in models if entry.about.get("example") == key), None)
    job = next((job for job in reversed(jobs) if job.arguments.get("key") == key), None)
    st.markdown(f"**{example.title}**  \n{example.summary}")
    st.caption(example.credit)
    if job and job.active:
        watch(job)
        return
    if job and job.id == st.session_state.get("opening"):
        del st.session_state["opening"]
        if model:
            state.open_model(model)
    if job and job.status == "failed":
        show_error(job.message)
    label = f"Download ({example.download_mb:g} MB) and open" if example.download_mb and not model else "Open"
    if st.button(label, key=f"example_{key}"):
        if model:
            state.open_model(model)
        st.session_state["opening"] = state.jobs().submit("example", example.title, "training", key=key).id
        st.rerun()


def model_row(entry: Entry) -> None:
    about = entry.about
    made = f"{datetime.fromtimestamp(entry.created):%d %b %Y, %H:%M}"
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"model_{entry.id}"):
        size = f"{counted(about['items'], about['noun'])} · {counted(about['dim'], 'dimension')}"
        st.markdown(f"**{plain(entry.name)}**  \n:gray[{size} · {made}]", width="stretch")
        if st.button("See the map", key=f"open_{entry.id}"):
            state.open_model(entry)
        download_vectors(entry)
        manage(workspace.models, entry, lambda: "Its maps go with it; the dataset stays.")


st.title("See what goes together in your data")
st.markdown(
    "embedx turns your own file of exercises, questions, products or text into a map of what is alike.  \n"
    "It takes about a minute, needs no programming, and your data never leaves this computer."
)
if st.button("Start with your own file", type="primary", icon=":material/upload_file:"):
    st.switch_page("pages/data.py")

st.header("Or open an example", anchor=False)
for index, (key, example) in enumerate(EXAMPLES.items()):
    if index % 2 == 0:
        row = st.columns(2, border=True)
    with row[index % 2]:
        example_card(key, example)

for folder in (
    folder for shelf in (workspace.datasets, workspace.models, workspace.predictors) for folder in shelf.damaged()
):
    st.warning(
        f"The workspace's folder {plain(f'{folder.parent.name}/{folder.name}')} is damaged. "
        "Restore it from a backup, or remove it."
    )
    if st.button("Remove it", f"remove_{folder.name}"):
        from embedx.workspace.deleting import delete_dataset

        if folder.parent == workspace.datasets.folder:
            delete_dataset(workspace, folder.name)
        workspace.discard(folder)
        st.rerun()

training = [job for job in jobs if job.task == "train" and job.active]
if models or training:
    st.header("Your models", anchor=False)
for job in training:
    with st.container(border=True):
        st.markdown(f"**{plain(job.title)}**")
        watch(job)
for entry in models[:RECENT]:
    model_row(entry)
if len(models) > RECENT and st.toggle(f"Show all {len(models)}"):
    for entry in models[RECENT:]:
        model_row(entry)
