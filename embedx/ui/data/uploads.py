"""Take files from the browser into the workspace."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from embedx.datasets.reading import Corrections
from embedx.errors import BadRowsError, EmbedxError
from embedx.files import safe_name
from embedx.progress import Progress
from embedx.ui import state
from embedx.ui.data.layout_form import ask_corrections
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown, plain, show_error

Keep = Callable[[list[Path], Corrections, Progress], None]


def saved(files: Sequence[Any], folder: Path) -> list[Path]:
    """Uploaded files, written into the folder."""
    paths = [folder / str(i) / safe_name(file.name) for i, file in enumerate(files)]
    for path, file in zip(paths, files, strict=True):
        path.parent.mkdir()
        path.write_bytes(file.getbuffer())
    return paths


def attempt(key: str, paths: list[Path], keep: Keep) -> bool:
    """Hand the files to `keep`. If that fails, say why, offer the ways forward, and return False."""
    corrections = st.session_state.setdefault(f"{key}_corrections", {})
    try:
        with progress_bar() as progress:
            keep(paths, corrections, progress)
    except BadRowsError as error:
        st.warning(plain(str(error)), icon=":material/warning:")
        st.button(
            "Skip bad rows", f"{key}_skip", type="primary", on_click=corrections.update, kwargs={"skip_bad_rows": True}
        )
    except EmbedxError as error:
        show_error(str(error))
    else:
        return True
    with st.expander("Correct how the file is read"):
        chosen = ask_corrections(key, corrections)
        st.button(
            "Read it again", f"{key}_again", on_click=st.session_state.update, args=[{f"{key}_corrections": chosen}]
        )
    return False


def upload(label: str, key: str, keep: Keep) -> bool:
    """Hand what is uploaded to `keep`, then empty the box. Returns whether a file that failed is still in it."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    file = st.file_uploader(label, key=f"{key}_{turn}")
    if file is None:
        return False
    with errors_shown(), state.workspace().staging() as folder:
        if attempt(f"{key}_{file.file_id}", saved([file], folder), keep):
            st.session_state[f"{key}_turn"] += 1
            st.rerun()
    return True
