"""Correct how a file is read."""

from typing import Any

import streamlit as st

from embedx.datasets.layout import KINDS, SEPARATORS, TEXT_KINDS
from embedx.datasets.reading import Corrections
from embedx.ui.data.form import index_of

_ENCODINGS = {
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Western European", "mac-roman": "Western European (old Mac)",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew",
    "cp1256": "Arabic", "gb18030": "Chinese (simplified)", "big5": "Chinese (traditional)", "cp932": "Japanese",
    "cp949": "Korean",
}  # fmt: skip


def ask_corrections(key: str, start: Corrections, kind: str = "table", sheets: list[str] | None = None) -> Corrections:
    """Only what the user chose; the rest is left to be guessed. `kind` is what the file was read as."""
    questions: dict[str, tuple[str, dict[Any, str]]] = {}
    if sheets:
        questions["sheet"] = ("Sheet", {sheet: sheet for sheet in sheets})
    elif kind != "parquet":
        questions["kind"] = ("Layout", {kind: KINDS[kind] for kind in TEXT_KINDS})
        questions["separator"] = ("Separated by", SEPARATORS)
        questions["encoding"] = ("Encoding", _ENCODINGS)
    if kind != "parquet":
        questions["title_rows"] = ("Title lines to pass over", {n: str(n) for n in range(31)})
        questions["header"] = ("The first row", {True: "names the columns", False: "is data"})
    questions["gradebook"] = ("A column for each exercise?", {True: "Yes, it is a gradebook", False: "No"})
    chosen = {name: value for name, value in start.items() if name not in questions}
    for i, (name, (label, titles)) in enumerate(questions.items()):
        if i % 3 == 0:
            places = st.columns(3)
        titles = {None: "As embedx judges"} | titles
        index = index_of(list(titles), start.get(name), 0)
        chosen[name] = places[i % 3].selectbox(label, titles, index, titles.__getitem__, key=f"{key}_{name}")
    return {name: value for name, value in chosen.items() if value is not None}
