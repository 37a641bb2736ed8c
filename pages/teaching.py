"""For teachers: the order of teaching, items that sit oddly, and the user's table with the model's numbers."""

import streamlit as st

from embedx.sharing.access import ACCESS
from embedx.ui import state
from embedx.ui.teaching import own_table_tab, progression_tab, review_tab
from embedx.ui.widgets import lazy_tabs

st.title("For teachers")
tabs = {"Progression": progression_tab, "Items to review": review_tab}
tabs |= {} if ACCESS.view_only else {"Add to my table": own_table_tab}
lazy_tabs("teaching", tabs, state.require_findings())
