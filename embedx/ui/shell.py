"""What surrounds every page."""

from typing import Any

import streamlit as st

from embedx.server import asset
from embedx.ui import state
from embedx.ui.progress import watch_training
from embedx.ui.text import errors_shown


def run(pages: dict[str, list[Any]]) -> None:
    # Before the navigation, or the browser fetches the page's icon from Google for its tab.
    st.set_page_config(page_icon=asset("icon.svg"), layout="wide", initial_sidebar_state=256)
    page = st.navigation(pages, expanded=True)
    st.set_page_config(page_title=f"{page.title} · embedx")
    st.html(f"<style>{asset('style.css')}</style>")
    st.html(f"<script>{asset('focus.js')}</script>", unsafe_allow_javascript=True)
    st.logo(asset("logo.svg"), size="large", icon_image=asset("icon.svg"))
    with errors_shown():
        with st.container():
            state.picker(state.workspace().models, "Model", st.sidebar)
        if page.title not in ("Home", "Train"):
            with st.sidebar:
                watch_training()
        page.run()


def apologize(error: Exception) -> bool:
    """Streamlit has already logged the traceback."""
    st.error(
        "Something went wrong inside embedx. Your data and models are safe. Reload the page to try again; "
        "the details are in the window where embedx was started."
    )
    return True
