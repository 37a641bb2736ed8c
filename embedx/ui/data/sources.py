"""The ways to bring something in: an upload, several files, pasted text, a path, or vectors made elsewhere."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from embedx.datasets.reading import Corrections, plain_name
from embedx.embedding.formats.importing import vector_format
from embedx.errors import EmbedxError
from embedx.progress import Progress
from embedx.sharing.access import ACCESS
from embedx.sharing.model_file import is_model_file
from embedx.ui import state
from embedx.ui.data.uploads import attempt, saved, upload
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown
from embedx.workspace.datasets import Dataset
from embedx.workspace.models import import_and_keep


def ask_source() -> bool:
    """Returns whether the user is in the middle of something, which the rest of the page would distract from."""
    ways = {"Upload a file": _one, "Several files": _several, "Paste": _pasted}
    ways |= ({"Open by path": _by_path} if ACCESS.opens_paths else {}) | {"Vectors made elsewhere": _vectors}
    for tab, way in zip(st.tabs(list(ways), key="source", on_change="rerun"), ways.values(), strict=True):
        if tab.open:
            with tab, errors_shown():
                return way()
    return True


def _keep(paths: list[Path], corrections: Corrections, progress: Progress, stored: bool = True) -> None:
    if (
        len(paths) <= 2
        and not corrections
        and (vectors := next((p for p in paths if p.is_file() and (is_model_file(p) or vector_format(p))), None))
    ):
        _import(vectors, next((path for path in paths if path != vectors), None), (), progress)
    dataset = Dataset.add(state.workspace(), paths, corrections=corrections, progress=progress, keep_source=stored)
    state.choose("dataset", dataset.entry.id)


def _import(path: Path, metadata: Path | None, columns: Sequence[str], progress: Progress) -> None:
    workspace = state.workspace()
    name = workspace.models.free_name(plain_name(path).stem)
    state.open_model(import_and_keep(workspace, path, name, metadata, columns, progress))


def _one() -> bool:
    return upload(
        "Text, CSV, TSV, Excel, Parquet or JSON Lines, zipped or not. It stays on this computer."
        if ACCESS.opens_paths
        else "Text, CSV, TSV, Excel, Parquet or JSON Lines. It is kept on the computer that runs embedx.",
        "upload",
        _keep,
    )


def _several() -> bool:
    turn = st.session_state.setdefault("several_turn", 0)
    files = st.file_uploader(
        "Several texts, or tables with the same columns.", key=f"several_{turn}", accept_multiple_files=True
    )
    if files and st.button("Add these files", type="primary"):
        st.session_state["several_asked"] = files[-1].file_id
    if files and st.session_state.get("several_asked") == files[-1].file_id:
        with state.workspace().staging() as folder:
            if attempt(f"several_{files[-1].file_id}", saved(files, folder), _keep):
                st.session_state["several_turn"] += 1
                st.rerun()
    return bool(files)


def _pasted() -> bool:
    with st.form("paste", border=False):
        text = st.text_area("Paste text, or cells copied from a spreadsheet.", height=160)
        if st.form_submit_button("Use this text"):
            st.session_state["pasted"] = text
    if st.session_state.get("pasted") is None:
        return False
    with state.workspace().staging() as folder:
        (path := folder / "Pasted text.txt").write_text(st.session_state["pasted"], "utf-8-sig")
        if attempt(f"paste_{hash(text)}", [path], _keep):
            st.session_state["pasted"] = None
            st.rerun()
    return True


def _typed_path(text: str) -> Path:
    """Windows puts quotes around a copied path."""
    if not text.strip():
        raise EmbedxError("Type the path of a file or a folder.")
    return Path(os.path.expanduser(text.strip().strip("\"'")))  # noqa: PTH111  # Path's own raises for an unknown user


def _by_path() -> bool:
    with st.form("path", border=False):
        text = st.text_input("The path of a file or folder on this computer, for files too large to upload.")
        if st.form_submit_button("Open"):
            st.session_state["opened"] = text
    if st.session_state.get("opened") is None:
        return False
    if attempt(f"path_{hash(text)}", [_typed_path(st.session_state["opened"])], partial(_keep, stored=False)):
        st.session_state["opened"] = None
        st.rerun()
    return True


def _vectors() -> bool:
    left, right = st.columns(2)
    vectors = left.file_uploader("word2vec, GloVe, fastText, the Embedding Projector's vectors, or a table")
    details = right.file_uploader("Item details, or the Projector's metadata, if you have them")
    with st.expander("More"):
        path = st.text_input("Or the path of the vectors on this computer") if ACCESS.opens_paths else ""
        columns = st.text_input("A table's vector columns, separated by commas", placeholder="Found by themselves")
    if st.button("Import the vectors", type="primary", disabled=not (vectors or path)):
        with state.workspace().staging() as folder, progress_bar() as progress:
            paths = saved([file for file in (vectors, details) if file], folder)
            names = [name.strip() for name in columns.split(",") if name.strip()]
            _import(paths[0] if vectors else _typed_path(path), paths[-1] if details else None, names, progress)
    return True
