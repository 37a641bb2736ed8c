"""Ask for an item, and show the answers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import streamlit as st
from streamlit.errors import StreamlitDuplicateElementKey

from embedx.datasets.examples import EXAMPLES
from embedx.embedding.model import Model, Neighbor
from embedx.embedding.questions import read_list
from embedx.embedding.vocabulary import RARE
from embedx.errors import EmbedxError, UnknownItemError, quoted
from embedx.files import unique_name
from embedx.training.watching import usable_items
from embedx.ui.text import plain
from embedx.ui.widgets import show_table
from embedx.workspace.shelf import Entry

SIMILARITY = "Similarity is the cosine between two vectors: 1 for items used the same way, near 0 for unrelated ones."


def starters(entry: Entry, model: Model) -> list[str]:
    """Three items to begin with: one, its nearest, and another."""
    example, telling = EXAMPLES.get(entry.about.get("example", "")), usable_items(model) or [model.vocabulary.name(0)]
    first = example.query if example and model.knows(example.query) else telling[0]
    row = model.vocabulary.lookup(first)
    near = (
        model.nearest(model.vectors[row], 1, [row], ~model.vocabulary.uncertain)
        if row is not None and model.vectors[row].any()
        else []
    )
    return [first, near[0].name if near else first, telling[-1]]


def ask_item(model: Model, label: str, key: str, start: str, completing: bool = False) -> str | None:
    """A box for an item or a formula, searched on the server. Returns its text once the model can answer for it.

    With `completing`, longer names are offered even when the text is an item already.
    """
    st.session_state.setdefault(key, start)
    text = st.text_input(label, key=key, type="search", live=True, persist_state="session", max_chars=500).strip()
    if not text:
        return None
    vocabulary, terms = model.vocabulary, [term for _, term in model.terms(text)]
    for term in terms:
        if not _answerable(model, term, key, text):
            return None
    if completing and text != start and (row := vocabulary.lookup(text)) is not None:
        _offer(
            [vocabulary.name(other) for other in vocabulary.search(text, 7, close=False) if other != row],
            key,
            text,
            text,
        )
    return text


def ask_list(model: Model, label: str, key: str, start: Sequence[str]) -> list[str]:
    """Those of a typed list that the model can answer for."""
    st.session_state.setdefault(key, "\n".join(dict.fromkeys(start)))
    text = st.text_area(
        f"{label}, one to a line or with commas", key=key, persist_state="session", max_chars=20_000, height=150
    )
    return [
        item
        for item in read_list(model, text)
        if all(_answerable(model, term, key, text) for _, term in model.terms(item))
    ]


def _answerable(model: Model, term: str, key: str, text: str) -> bool:
    """Says what is odd about the term, and offers close spellings to put in its place in the text."""
    vocabulary, usable = model.vocabulary, False
    if vocabulary.lookup(term) is not None:
        return True
    matches = [] if model.of_documents else [vocabulary.name(row) for row in vocabulary.search(term, 8)]
    try:
        model.vector(term)
        usable = True
        if caveat := model.caveat(term):
            st.info(plain(caveat))
    except UnknownItemError:
        advice = "Did you mean one of these?" if matches else "Check the spelling, or type a part of it."
        st.warning(f"{plain(quoted(term))} was not found in this model. {advice}")
    except EmbedxError as error:
        st.warning(plain(str(error)))
    _offer(matches, key, text, term)
    return usable


def _offer(matches: list[str], key: str, text: str, term: str) -> None:
    """The term is replaced where it last stands as a whole."""
    found = list(re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", text)) or list(re.finditer(re.escape(term), text))
    with st.container(horizontal=True, gap="xsmall"):
        for match in matches if found else ():
            corrected = {key: text[: found[-1].start()] + match + text[found[-1].end() :]}
            with suppress(StreamlitDuplicateElementKey):  # the term occurs twice
                st.button(plain(match), f"{key}_{term}_{match}", on_click=st.session_state.update, args=[corrected])


def item_columns(model: Model, rows: Sequence[int], first: dict[str, Any], lead: str | None = None) -> pa.Table:
    """The items' names, the detail `lead`, the columns `first`, and then what else is known of them."""
    vocabulary, places = model.vocabulary, pa.array(rows, pa.int64())
    details = {name: values.take(places) for name, values in vocabulary.details.items() if name != vocabulary.label}
    named = [(model.noun.capitalize(), pa.array([vocabulary.name(row) for row in rows], pa.string()))]
    named += [*([(lead, details.pop(lead))] if lead in details else []), *first.items()]
    named += [("Times seen", vocabulary.counts[places.to_numpy()])] * vocabulary.counted
    if (rare := vocabulary.support[places.to_numpy()] < RARE).any():
        named.append(("Trust", np.where(rare, "uncertain: little data", "")))
    named += [("ID", vocabulary.column.take(places))] * bool(vocabulary.label)
    columns: dict[str, Any] = {}
    for title, values in [*named, *details.items()]:
        columns[unique_name(title, columns)] = values
    return pa.table(columns)


def show_answers(model: Model, found: list[Neighbor], file_name: str) -> None:
    similarities = pa.array([answer.similarity for answer in found], pa.float32())
    table = item_columns(model, [answer.row for answer in found], {"Similarity": similarities})
    bar = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=1, width=170)
    show_table(table, file_name, SIMILARITY, height="content", column_config={"Similarity": bar})
