"""Neighbors and analogies: ask the model questions."""

import streamlit as st

from embedx.datasets.examples import EXAMPLES
from embedx.training.watching import telling_items
from embedx.ui import state
from embedx.ui.queries import ask_item, show_answers
from embedx.ui.text import errors_shown, plain

st.title("Neighbors and analogies")
entry, model = state.require_model()
vocabulary, example = model.vocabulary, EXAMPLES.get(entry.about.get("example", ""))
neighbors, analogy = st.tabs(["Neighbors", "Analogy"], key="question", on_change="rerun")
k = st.session_state.get("answers", 10)

if neighbors.open:
    with neighbors, errors_shown():
        start = example.query if example else telling_items(vocabulary)[0]
        label = f"Which {vocabulary.noun}? Type any part of it, or a formula such as A - B + C."
        if model.of_documents:
            label = "Type a sentence to search with, or a document's title or ID."
        elif vocabulary.parts is not None:
            label = "Which item? Type any part of it, or any combination of tags, as in: tags A, B"
        if query := ask_item(model, label, f"query_{entry.id}", start, formulas=True):
            found = model.neighbors(query, k)
            st.subheader(f"Nearest to {plain(query)}", anchor=False)
            row = vocabulary.lookup(query)
            if row is not None and vocabulary.uncertain[row]:
                st.warning(f"There is little data on this {model.noun}, so its neighbors are uncertain.")
            show_answers(model, found, "neighbors")

if analogy.open:
    with analogy, errors_shown():
        st.markdown("**A** is to **B** as **C** is to what?")
        terms = []
        for place, letter, start in zip(st.columns(3), "ABC", example.analogy if example else [""] * 3, strict=True):
            with place:
                terms.append(ask_item(model, letter, f"{letter}_{entry.id}", start))
        a, b, c = terms
        if a and b and c:
            if found := model.analogy(a, b, c, k):
                st.subheader(f"{plain(a)} is to {plain(b)} as {plain(c)} is to {plain(found[0].name)}", anchor=False)
                show_answers(model, found, "analogy")
            else:
                st.info("This model has no other items to answer with.")
        else:
            st.caption(f"Fill in all three. This model knows, for example, {plain(', '.join(vocabulary.names[:3]))}.")
        if vocabulary.words and vocabulary.counts.sum() < 5_000_000:
            st.caption("Analogies between words need millions of words of text. This model saw too few to trust them.")

st.number_input("How many answers?", 1, 200, 10, key="answers", persist_state="session", width=160)
