"""Ask for an item, and show the answers."""

import pyarrow as pa
import streamlit as st

from embedx.embedding.model import Model, Neighbor
from embedx.errors import EmbedxError, UnknownItemError, quoted
from embedx.files import unique_name
from embedx.ui.text import plain
from embedx.ui.widgets import download_table


def ask_item(model: Model, label: str, key: str, start: str, formulas: bool = False) -> str | None:
    """A box that searches the vocabulary on the server. Returns its text once the model can answer for it."""
    st.session_state.setdefault(key, start)
    text = st.text_input(label, key=key, type="search", live=True, persist_state="session", max_chars=500).strip()
    if not text:
        return None
    vocabulary, usable = model.vocabulary, True
    terms = [term for _, term in model.terms(text)] if formulas else [text]
    for term in (term for term in terms if vocabulary.lookup(term) is None):
        matches = [] if model.of_documents else [vocabulary.names[row] for row in vocabulary.search(term, 8)]
        try:
            model.vector(term)
            if caveat := model.caveat(term):
                st.info(plain(caveat))
        except UnknownItemError:
            usable = False
            advice = "Did you mean one of these?" if matches else "Check the spelling, or type a part of it."
            st.warning(f"{plain(quoted(term))} was not found in this model. {advice}")
        except EmbedxError as error:
            usable = False
            st.warning(plain(str(error)))
        with st.container(horizontal=True, gap="xsmall"):
            for match in matches:
                corrected = {key: match.join(text.rsplit(term, 1))}
                st.button(plain(match), f"{key}_{term}_{match}", on_click=st.session_state.update, args=[corrected])
        break
    return text if usable else None


def show_answers(model: Model, found: list[Neighbor], file_name: str) -> None:
    vocabulary, rows = model.vocabulary, pa.array([answer.row for answer in found], pa.int64())
    columns = {
        model.noun.capitalize(): [answer.name for answer in found],
        "Similarity": pa.array([answer.similarity for answer in found], pa.float32()),
    }
    if vocabulary.counted:
        columns["Times seen"] = vocabulary.counts[rows.to_numpy()]
    if any(answer.uncertain for answer in found):
        columns["Trust"] = ["uncertain: little data" if answer.uncertain else "" for answer in found]
    if vocabulary.label:
        columns["ID"] = [answer.item for answer in found]
    for name, values in vocabulary.details.items():
        if name != vocabulary.label:
            columns[unique_name(name, columns)] = values.take(rows)
    table = pa.table(columns)
    bar = st.column_config.ProgressColumn(format="%.3f", min_value=0, max_value=1, width=170)
    st.dataframe(table, hide_index=True, height="content", column_config={"Similarity": bar}, placeholder="")
    st.caption(
        "Similarity is the cosine between two vectors: 1 for items used the same way, near 0 for unrelated ones."
    )
    download_table("Download this table", file_name, table, type="tertiary")
