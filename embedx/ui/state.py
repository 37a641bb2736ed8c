"""The workspace, and which model and dataset this visitor has chosen."""

from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from embedx.sharing.access import ACCESS
from embedx.workspace.jobs import Jobs
from embedx.workspace.shelf import Entry, Shelf
from embedx.workspace.store import Workspace

if TYPE_CHECKING:
    from embedx.embedding.model import Model
    from embedx.workspace.findings import Findings


def visible_workspace() -> Workspace:
    return Workspace(shown=ACCESS.shown)


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = visible_workspace()
    return st.session_state["workspace"]


def jobs() -> Jobs:
    return Jobs(workspace())


def choose(noun: str, id: str | None) -> None:
    """Make this the current "model" or "dataset"."""
    st.session_state[f"chosen_{noun}"] = id


def chosen(shelf: Shelf, entries: list[Entry]) -> Entry | None:
    """The one that a link or the visitor chose, else the newest. It is put in the URL, so that a refresh keeps it."""
    noun, linked = shelf.noun, st.query_params.get(shelf.noun)
    if linked and linked != st.session_state.get(f"linked_{noun}"):
        choose(noun, linked)
    wanted = st.session_state.get(f"chosen_{noun}")
    entry = next((entry for entry in entries if wanted in (entry.id, entry.name)), None)
    if wanted and not entry:
        st.warning(f"The {noun} that was chosen is no longer here; it may have been deleted.", icon=":material/info:")
    entry = entry or next(iter(entries), None)
    st.session_state[f"chosen_{noun}"] = st.session_state[f"linked_{noun}"] = entry.id if entry else None
    if entry and linked != entry.id:
        st.query_params[noun] = entry.id
    elif linked and not entry:
        del st.query_params[noun]
    return entry


def picker(shelf: Shelf, label: str, place: st.delta_generator.DeltaGenerator | None = None) -> Entry | None:
    entries = shelf.entries()
    entry, key = chosen(shelf, entries), f"pick_{shelf.noun}"
    if entry:
        names = {entry.id: entry.name for entry in entries}
        st.session_state[key] = entry.id
        (place or st).selectbox(
            label,
            names,
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: choose(shelf.noun, st.session_state[key]),
        )
    return entry


def open_model(entry: Entry, page: str = "map") -> NoReturn:
    choose("model", entry.id)
    choose("dataset", entry.about["dataset"] if workspace().datasets.get(entry.about["dataset"]) else None)
    st.switch_page(f"pages/{page}.py")


@st.cache_resource(max_entries=8, show_spinner=False)
def _load(folder: str, _entry: Entry) -> "Model":
    return visible_workspace().model(_entry)


def load(entry: Entry) -> "Model":
    """One copy in memory for all visitors."""
    return _load(str(entry.folder), entry)


def require_model() -> tuple[Entry, "Model"]:
    entry = workspace().models.get(st.session_state.get("chosen_model"))
    if entry is None:
        nothing_yet("There is no model yet. Open an example, or train one on your own file.")
    return entry, load(entry)


def require_findings() -> "Findings":
    from embedx.workspace.findings import Findings

    return Findings(workspace(), *require_model())


def require_dataset() -> Entry:
    entry = picker(workspace().datasets, "Dataset")
    if entry is None:
        nothing_yet("There is no data yet. Add your own file, or open an example.")
    return entry


def nothing_yet(message: str) -> NoReturn:
    if ACCESS.view_only:
        st.info("There is nothing to show here. Ask whoever gave you this address.")
        st.stop()
    st.info(message)
    with st.container(horizontal=True):
        st.page_link("pages/data.py", label="Add your own file", icon=":material/upload_file:")
        st.page_link("pages/home.py", label="See the examples", icon=":material/home:")
    st.stop()
