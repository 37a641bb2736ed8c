"""The dashboard's navigation and shell. Start it with `embedx`."""

import streamlit as st
from starlette.middleware import Middleware

from embedx.sharing.access import ACCESS
from embedx.sharing.guard import Guard
from embedx.ui import shell
from embedx.ui.routes import ROUTES

# Each page's script, title and icon.
PAGES = {
    "": [("home", "Home", "home"), ("data", "Data", "upload_file"), ("train", "Train", "play_circle")],
    "Explore the model": [
        ("map", "Map", "scatter_plot"),
        ("neighbors", "Neighbors and analogies", "hub"),
        ("teaching", "For teachers", "school"),
        ("card", "Report card", "fact_check"),
        ("compare", "Compare", "compare_arrows"),
        ("share", "Share", "ios_share"),
    ],
    "Study the data": [("tags", "Tags", "sell"), ("predict", "Predict", "online_prediction")],
}
VIEW_ONLY = ("map", "neighbors", "teaching", "card", "compare")


def main() -> None:
    sections = {
        section: [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", default=name == "home")
            for name, title, icon in pages
            if name in VIEW_ONLY or not ACCESS.view_only
        ]
        for section, pages in PAGES.items()
    }
    if ACCESS.view_only:  # the default page has no address of its own, and links to the map need one
        sections[""] = [
            st.Page(lambda: st.switch_page("pages/map.py"), title="embedx", default=True, visibility="hidden")
        ]
    shell.run({section: pages for section, pages in sections.items() if pages})


# With a callable, a deep link straight after start-up cannot skip the shell by way of the pages/ folder.
app = st.App(main, routes=ROUTES, middleware=[Middleware(Guard)], on_script_error=shell.apologize)
