"""Take a file from the browser into the workspace."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from embedx.errors import BadRowsError
from embedx.progress import Progress
from embedx.ui import state
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown, plain


def upload(label: str, key: str, keep: Callable[[Path, dict[str, Any], Progress], None]) -> bool:
    """Hand the uploaded file to `keep`, then empty the box. Returns whether a file that failed is still in it."""
    turn = st.session_state.setdefault(f"{key}_turn", 0)
    file = st.file_uploader(label, key=f"{key}_{turn}")
    if file is None:
        return False
    skip_key = f"skip_{file.file_id}"
    with errors_shown(), state.workspace().staging() as folder, progress_bar() as progress:
        path = folder / (re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", file.name).strip(". ")[-80:] or "upload")
        path.write_bytes(file.getbuffer())
        try:
            keep(path, {"skip_bad_rows": True} if st.session_state.get(skip_key) else {}, progress)
        except BadRowsError as error:
            st.warning(plain(str(error)), icon=":material/warning:")
            st.button("Skip bad rows", key=skip_key, type="primary")
        else:
            st.session_state[f"{key}_turn"] += 1
            st.rerun()
    return True
