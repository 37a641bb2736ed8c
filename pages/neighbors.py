"""Neighbors and analogies: ask the model questions."""

import streamlit as st

from embedx.ui import state
from embedx.ui.questions.inside import inside_tab
from embedx.ui.questions.lists import axes_tab, list_tab
from embedx.ui.questions.nearest import analogy_tab, neighbors_tab
from embedx.ui.questions.pairs import similarity_tab
from embedx.ui.widgets import lazy_tabs

st.title("Neighbors and analogies")
tabs = {
    "Neighbors": neighbors_tab,
    "Analogy": analogy_tab,
    "How close, and why": similarity_tab,
    "Odd one out": list_tab,
    "Your own axes": axes_tab,
    "Inside the model": inside_tab,
}
lazy_tabs("question", tabs, state.require_findings())
