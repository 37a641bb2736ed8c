"""The dashboard's navigation and shell. Start it with `embedx`."""

import streamlit as st
from starlette.middleware import Middleware

from embedx.server import LocalOnly
from embedx.ui import shell
from embedx.ui.routes import ROUTES


def main() -> None:
    shell.run(
        {
            "": [
                st.Page("pages/home.py", title="Home", icon=":material/home:", default=True),
                st.Page("pages/data.py", title="Data", icon=":material/upload_file:"),
                st.Page("pages/train.py", title="Train", icon=":material/play_circle:"),
            ],
            "Explore the model": [
                st.Page("pages/map.py", title="Map", icon=":material/scatter_plot:"),
                st.Page("pages/neighbors.py", title="Neighbors and analogies", icon=":material/hub:"),
                st.Page("pages/teaching.py", title="For teachers", icon=":material/school:"),
                st.Page("pages/card.py", title="Report card", icon=":material/fact_check:"),
                st.Page("pages/compare.py", title="Compare", icon=":material/compare_arrows:"),
            ],
            "Study the data": [
                st.Page("pages/tags.py", title="Tags", icon=":material/sell:"),
                st.Page("pages/predict.py", title="Predict", icon=":material/online_prediction:"),
            ],
        }
    )


# With a callable, a deep link straight after start-up cannot skip the shell by way of the pages/ folder.
app = st.App(main, routes=ROUTES, middleware=[Middleware(LocalOnly)], on_script_error=shell.apologize)
