"""Share: a report, the model as one file, or the dashboard for an audience."""

import shlex
from dataclasses import asdict

import streamlit as st

from embedx.datasets.examples import EXAMPLES
from embedx.maps.settings import usual_map
from embedx.sharing.privacy import quotes_rows, without_rare_words
from embedx.ui import state
from embedx.ui.card import refit_when_wanted
from embedx.ui.progress import follow
from embedx.ui.questions.asking import ask_list, starters
from embedx.ui.widgets import download, download_model, lazy_tabs
from embedx.workspace.atlas import Atlas
from embedx.workspace.findings import Findings


def report_tab(findings: Findings) -> None:
    entry, model, personal = findings.entry, findings.model, quotes_rows(findings.model)
    st.markdown(
        "One file that opens in any browser, without embedx or a network: the data's summary, the map, neighbors, "
        "tag charts, the report card and the settings. It holds none of your rows, and nothing from a column "
        "whose title shows that it names people. Look through it before you send it."
    )
    example, queries = EXAMPLES.get(entry.about.get("example", "")), []
    more = "the first 10 rows of the data" + ", and the items themselves, which are texts or people" * personal
    with_rows = st.checkbox(f"Add {more}", key=f"with_rows_{entry.id}", disabled=not (findings.has_source or personal))
    model = model if with_rows else without_rare_words(model)
    if with_rows or not personal:
        start = starters(entry, model)[::2] + (
            ["{} : {} :: {}".format(*example.analogy)] if example and any(example.analogy) else []
        )
        queries = ask_list(model, "The items, or analogies such as A : B :: C, to show", f"reported_{entry.id}", start)
        settings = usual_map(len(model))
        if len(model) > 1 and not Atlas(entry, findings.model, settings.top).has(settings):
            follow(
                "map", "the map", f"tsne {entry.id}", {"model": entry.id, "settings": asdict(settings), "only": None}
            )
            return

    def report() -> bytes:
        from embedx.workspace.reports import build_report

        return build_report(findings, queries, with_rows).html()

    download("Download the report", f"{entry.name}_report.html", lambda file: file.write(report()), type="primary")
    refit_when_wanted(findings, "Add the test on unseen sentences")


def file_tab(findings: Findings) -> None:
    st.markdown(
        "The model with its items' details and settings, but not your rows. "
        "Someone else opens it by uploading it on their Data page."
    )
    if quotes_rows(findings.model):
        st.warning("This model's items are texts or people, so the file holds their names or first words.")
    download_model(findings.entry, type="primary")


def audience_tab(findings: Findings) -> None:
    if quotes_rows(findings.model):
        st.info("This model's items are texts or people, so it cannot be shown in view-only mode.")
        return
    st.markdown(
        "Let a class explore this model in their own browsers. They cannot see your rows, or upload, train or delete. "
        "Run this in a second terminal, in embedx's folder. It asks for a password, and prints the address to give out."
    )
    st.code(shlex.join(["python3", "start.py", "serve", "--host", "0.0.0.0", "--view-only", findings.entry.name]), "sh")


st.title("Share")
lazy_tabs(
    "sharing",
    {"A report": report_tab, "The model as a file": file_tab, "An audience": audience_tab},
    state.require_findings(),
)
