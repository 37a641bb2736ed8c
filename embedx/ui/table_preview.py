"""The first rows of a table, and how the file was read."""

import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from embedx.datasets.layout import SEPARATORS
from embedx.datasets.table import Table
from embedx.errors import counted
from embedx.ui.text import plain

_ROWS, _COLUMNS, _CHARACTERS = 50, 100, 300


def show_table(table: Table) -> None:
    head = table.head(_ROWS)
    cells = {name: pc.utf8_slice_codeunits(head[name], 0, _CHARACTERS) for name in table.columns[:_COLUMNS]}
    st.dataframe(pa.table(cells), hide_index=True, height=35 * min(len(head), 5) + 38, placeholder="")
    layout = table.layout
    shape = counted(table.rows, "line")
    if layout.kind == "table":
        shape = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
        shape += f", separated by {SEPARATORS[layout.separator]}" if layout.separator in SEPARATORS else ""
        shape += f", after {counted(layout.title_rows, 'title line')}" if layout.title_rows else ""
    st.caption(plain(f"{table.source}: {shape}."))
