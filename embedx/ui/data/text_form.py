"""Ask which columns hold text and how to clean it, and show the effect."""

import streamlit as st

from embedx.corpus.cleaning import Cleaning
from embedx.corpus.corpus import Corpus
from embedx.corpus.recipes import Documents, Text
from embedx.corpus.text import first_texts
from embedx.options import options_of
from embedx.ui import state
from embedx.ui.data.form import Form, index_of
from embedx.ui.widgets import option_input
from embedx.workspace.models import word_model_cleaning

_EXAMPLES, _CHARACTERS = 3, 280


def ask_text(form: Form, documents: bool) -> Text | None:
    columns = form.dataset.table.columns
    if len(columns) > 1:
        start = [column for column in form.earlier("columns", form.roles.text) if column in columns]
        columns = st.multiselect("Which columns hold the text?", columns, start, key=form.key("text"))
    if not columns:
        return None
    if not documents:
        return Text(columns=tuple(columns), cleaning=_ask_cleaning(form, ()))
    workspace = state.workspace()
    models = {
        entry.id: entry
        for entry in workspace.models.entries()
        if entry.about["noun"] == "word" or not entry.about["dataset"]
    }
    methods: dict[str, str] = {"": "TF-IDF with LSA: learned from these texts"}
    methods |= {id: f"Average the word vectors of {entry.name}" for id, entry in models.items()}
    start_at = index_of(list(methods), form.earlier("word_model"), 0)
    if chosen := st.selectbox(
        "How does a row get its vector?", methods, start_at, methods.__getitem__, key=form.key("method")
    ):
        return Documents(
            columns=tuple(columns), word_model=chosen, cleaning=word_model_cleaning(state.load(models[chosen]))
        )
    return Documents(columns=tuple(columns), cleaning=_ask_cleaning(form, ("phrases",)))


def _ask_cleaning(form: Form, without: tuple[str, ...]) -> Cleaning:
    start = form.earlier("cleaning", Cleaning())
    with st.expander("Clean the text", key=form.key("cleaning_box")):
        places, names = st.columns(3), [name for name in options_of(Cleaning) if name not in without]
        chosen = {}
        for i, name in enumerate(names):
            with places[i // 3]:
                chosen[name] = option_input(start, name, form.key("cleaning"))
    return Cleaning(**chosen)


def show_before_and_after(form: Form, recipe: Text, corpus: Corpus) -> None:
    texts = form.look("first texts", recipe, lambda rows: first_texts(rows, recipe, _EXAMPLES))
    with st.container(border=True, gap="xsmall"):
        left, right = st.columns(2)
        left.caption("The first sentences, as in your file")
        right.caption("As embedx reads them")
        for index, text in enumerate(texts[: len(corpus)]):
            left, right = st.columns(2)
            after = " ".join(corpus.vocabulary.column.take(corpus.sentence(index)[:_CHARACTERS]).to_pylist())
            for place, shown in ((left, " ".join(text.split())), (right, after)):
                place.text(shown[:_CHARACTERS] + "…" * (len(shown) > _CHARACTERS))
