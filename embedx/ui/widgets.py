"""Small widgets that several pages share."""

import codecs
import io
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import IO, TYPE_CHECKING, Any, TypeVar, Union

import streamlit as st

from embedx.files import write_csv
from embedx.options import options_of
from embedx.ui import state
from embedx.ui.recent import Recent
from embedx.ui.text import errors_shown, plain
from embedx.workspace.shelf import MAX_NAME, Entry, Shelf

if TYPE_CHECKING:
    import pyarrow as pa

Numbers = Union["pa.Table", Callable[[], "pa.Table"]]
T = TypeVar("T")
SHARE_BAR = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
_LISTED = 5000


def option_input(settings: Any, name: str, key: str, **more: Any) -> Any:
    """The widget for one declared setting, starting from its value in `settings`."""
    option, value = options_of(settings)[name][0], getattr(settings, name)
    common: dict[str, Any] = {"key": f"{key}_{name}", "help": option.help, "persist_state": "session"} | more
    if titles := option.choices:
        if len(titles) > 4:
            return st.selectbox(option.title, titles, list(titles).index(value), titles.__getitem__, **common)
        return st.segmented_control(
            option.title, titles, default=value, format_func=titles.__getitem__, required=True, **common
        )
    if isinstance(value, bool):
        return st.toggle(option.title, value, **common)
    if isinstance(value, float):
        common |= {"format": "%g", "step": value / 2 or 0.001}
    limits: dict[str, Any] = {"min_value": option.low, "max_value": option.high}
    return st.number_input(option.title, value=value, **limits, **common)


def lazy_tabs(key: str, tabs: Mapping[str, Callable[[T], None]], subject: T) -> None:
    """Only the open tab is worked out."""
    for tab, show in zip(st.tabs(list(tabs), key=key, on_change="rerun"), tabs.values(), strict=True):
        if tab.open:
            with tab, errors_shown():
                show(subject)


def download(label: str, file_name: str, write: Callable[[IO[bytes]], object], **more: Any) -> None:
    """The file is made only when the button is clicked."""

    def content() -> bytes:
        file = io.BytesIO()
        if file_name.endswith(".csv"):
            file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
        write(file)
        return file.getvalue()

    safe_name = re.sub(r"[^\w.-]+", "_", file_name)
    st.download_button(label, content, safe_name, on_click="ignore", icon=":material/download:", **more)


def download_table(label: str, file_name: str, table: Numbers, **more: Any) -> None:
    download(label, f"{file_name}.csv", lambda file: write_csv(table() if callable(table) else table, file), **more)


def show_table(table: "pa.Table", file_name: str, caption: str = "", styled: Any = None, **more: Any) -> None:
    """With its download. A very long one is shown in part. `styled` is a pandas Styler to draw in its place."""
    st.dataframe(styled or table[:_LISTED], hide_index=True, placeholder="", **more)
    cut = f" The first {_LISTED:,} of {len(table):,} are listed; the download has them all." * (len(table) > _LISTED)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(caption + cut, width="stretch")
        download_table("Download this table", file_name, table, type="tertiary", key=f"table_{file_name}")


def download_vectors(entry: Entry) -> None:
    workspace = state.workspace()

    def write(suffix: str, file: IO[bytes]) -> None:
        from embedx.embedding.formats.export import WRITERS, write_projector_metadata

        WRITERS.get(suffix, write_projector_metadata)(workspace.model(entry), file)

    formats = {
        ".csv": "CSV, for spreadsheets",
        ".vec": ".vec, for gensim and fastText",
        ".w2v": "word2vec binary",
        ".parquet": "Parquet",
        ".tsv": "Embedding Projector: the vectors",
        "_metadata.tsv": "Embedding Projector: the metadata",
    } | ({".bin": "fastText .bin, with the subwords"} if entry.about["subwords"] else {})
    with st.popover("Download vectors", icon=":material/download:", key=f"vectors_{entry.id}"):
        for suffix, title in formats.items():
            download(title, entry.name + suffix, partial(write, suffix), key=entry.id + suffix, type="tertiary")


def download_model(entry: Entry, **more: Any) -> None:
    workspace = state.workspace()

    def write(file: IO[bytes]) -> None:
        from embedx.sharing.model_file import write_model_file

        with workspace.staging() as scratch:
            write_model_file(workspace.model(entry), file, scratch)

    download("Download the model, for another embedx", f"{entry.name}.embedx", write, key=f"whole_{entry.id}", **more)


def manage(
    shelf: Shelf, entry: Entry, consequence: Callable[[], str], delete: Callable[[Entry], None] | None = None
) -> None:
    """A button that opens a dialog to rename or delete."""
    if st.button("Rename or delete", key=f"manage_{entry.id}", icon=":material/edit:"):
        _manage(shelf, entry, consequence(), delete or shelf.delete)


@st.dialog("Rename or delete")
def _manage(shelf: Shelf, entry: Entry, consequence: str, delete: Callable[[Entry], None]) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", entry.name, max_chars=MAX_NAME)
        if st.form_submit_button("Rename", type="primary"):
            with errors_shown():
                shelf.rename(entry, name)
                st.rerun()
    with st.expander(f"Delete this {shelf.noun}"):
        st.markdown(f"{plain(entry.name)} cannot be brought back. {plain(consequence)}")
        if st.button("Delete for good", icon=":material/delete:"):
            delete(entry)
            st.cache_resource.clear()
            Recent.forget_all()
            if st.session_state.get(f"chosen_{shelf.noun}") == entry.id:
                state.choose(shelf.noun, None)
            st.rerun()
