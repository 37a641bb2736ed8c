"""Report card: how far the model can be trusted."""

from itertools import groupby

import pyarrow as pa
import streamlit as st

from embedx.evaluation.card import own_figure
from embedx.sharing.access import ACCESS
from embedx.ui import state
from embedx.ui.card import refit_when_wanted, show_figure
from embedx.ui.data.uploads import saved
from embedx.ui.text import errors_shown, plain
from embedx.ui.widgets import download_table

st.title("Report card")
findings = state.require_findings()
with st.spinner("Scoring the model"):
    card = findings.card()
say = {"good": st.success, "partly": st.warning, "thin": st.error, "unknown": st.info}[card.trust]
say(
    plain(card.verdict) + "\n\n**What to change**" * bool(card.advice) + "".join(f"\n- {plain(a)}" for a in card.advice)
)
with st.container():
    refit_when_wanted(findings, "Test it on unseen sentences, and with another seed")

for section, own in groupby(card.figures, lambda figure: figure.section):
    st.subheader(section, anchor=False)
    figures = {figure.title: figure for figure in own}
    if section == "Details":
        titles = {title: title.removeprefix("Neighbors alike in ") for title in figures}
        chosen = st.selectbox("Are neighbors alike in", titles, format_func=titles.__getitem__, width=360)
        figures = {chosen: figures[chosen]}
    for figure in figures.values():
        show_figure(figure)
if findings.cache.has("refit") and all(figure.section != "Unseen sentences" for figure in card.figures):
    st.caption("There is no test on unseen sentences: there are too few, or this model does not learn from sentences.")

if not ACCESS.view_only:
    st.subheader("Your own test", anchor=False)
upload = not ACCESS.view_only and st.file_uploader(
    "Text, CSV or Excel. Each line has four items (A is to B as C is to D), or two and a rating of their likeness.",
    max_upload_size=10,
    key=f"test_{findings.entry.id}",
)
if upload:
    with errors_shown(), state.workspace().staging() as folder, st.spinner("Scoring"):
        card.figures.append(own_figure(findings.model, saved([upload], folder)[0]))
        show_figure(card.figures[-1])
rows = [
    {"figure": f.title, "value": f.value, "baseline": name, "its value": v}
    for f in card.figures
    for name, v in f.baselines.items()
]
if rows:
    download_table("Download these figures", f"{findings.entry.name}_report_card", pa.Table.from_pylist(rows))
