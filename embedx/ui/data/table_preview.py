"""The first rows of a table, and how the file was read."""

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from embedx.datasets.layout import KINDS, NO_SEPARATOR, SEPARATORS, TEXT_KINDS
from embedx.datasets.table import Table
from embedx.errors import counted, quoted
from embedx.ui import state
from embedx.ui.data.layout_form import ask_corrections
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown, plain
from embedx.workspace.datasets import Dataset

_ROWS, _COLUMNS, _CHARACTERS = 50, 100, 300


def show_dataset(dataset: Dataset) -> None:
    table = dataset.table
    head = table.head(_ROWS)
    cells = {name: pc.utf8_slice_codeunits(head[name], 0, _CHARACTERS) for name in table.columns[:_COLUMNS]}
    st.dataframe(pa.table(cells), hide_index=True, height=35 * min(len(head), 5) + 38, placeholder="")
    fold = st.expander(plain(f"{describe(table)} Not right?"), key=f"layout_box_{dataset.entry.id}", on_change="rerun")
    if not fold.open:
        return
    with fold:
        earlier = dataset.entry.about["corrections"]
        chosen = ask_corrections(f"layout_{dataset.entry.id}", earlier, table.layout.kind, table.sheets)
        if table.layout.kind in ("table", "jsonl") and st.toggle(
            "Skip bad rows", bool(chosen.pop("skip_bad_rows", False))
        ):
            chosen["skip_bad_rows"] = True
        if st.button("Read it again", disabled=chosen == earlier):
            with errors_shown(), progress_bar() as progress:
                state.choose("dataset", dataset.reread(chosen, progress).entry.id)
                st.rerun()


def describe(table: Table) -> str:
    layout = table.layout
    shape = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
    how = [counted(table.rows, "line") if layout.kind == "lines" else shape]
    if layout.sheet:
        how.append(f"from the sheet {quoted(layout.sheet)}")
    if layout.kind not in ("table", "lines", "workbook"):
        how.append(f"read as {KINDS[layout.kind]}".replace("One", "one"))
    if layout.kind in ("table", "baskets") and layout.separator != NO_SEPARATOR:
        how.append(f"separated by {SEPARATORS.get(layout.separator, layout.separator)}")
    if layout.title_rows:
        how.append(f"after {counted(layout.title_rows, 'title line')}")
    if layout.kind in ("table", "workbook") and not layout.header:
        how.append("without a header")
    if layout.gradebook:
        how.append("turned from a gradebook into a row for each result")
    if layout.kind in TEXT_KINDS:
        how.append(f"encoded as {layout.encoding}")
    return f"{table.source}: {', '.join(how)}."
