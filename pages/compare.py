"""Compare: change one thing, train again, and see what it changed."""

import streamlit as st

from embedx.sharing.access import ACCESS
from embedx.ui import state
from embedx.ui.compare.pair import changes_tab, maps_tab
from embedx.ui.compare.tables import query_tab, scores_tab
from embedx.ui.compare.what_if import what_if
from embedx.ui.text import errors_shown, plain
from embedx.ui.widgets import lazy_tabs
from embedx.workspace.findings import Findings

MOST = 5

st.title("Compare")
first = state.require_findings()
if first.has_source:
    with st.container(border=True), errors_shown():
        what_if(first)
elif not ACCESS.view_only:
    st.caption("This model's data is not here, so it cannot be trained again.")

others = {entry.id: entry for entry in state.workspace().models.entries() if entry.id != first.entry.id}
related = [id for id, entry in others.items() if entry.about["dataset"] == first.entry.about["dataset"]][:MOST][::-1]
chosen = st.multiselect(
    f"Compare {plain(first.entry.name)} with",
    others,
    related,
    lambda id: others[id].name,
    key=f"compared_with_{first.entry.id}_{related}",
    max_selections=MOST,
    placeholder="Choose models",
    persist_state="session",
)
if not chosen:
    advice = (
        "Train a variation above, or choose a model." if first.has_source else "Choose a second model, if there is one."
    )
    underway = any(job.active and job.makes_model for job in state.jobs().all())
    st.info("The new model joins here when it is ready." if underway else advice)
    st.stop()
models = [first, *(Findings(state.workspace(), others[id], state.load(others[id])) for id in chosen)]
tabs = {"Settings and scores": scores_tab, "One query": query_tab, "Two maps": maps_tab, "What changed": changes_tab}
lazy_tabs("comparing", tabs, models)
