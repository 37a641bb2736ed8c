"""Show a report card's figures, and get the refits that some of them need."""

import pyarrow as pa
import streamlit as st

from embedx.evaluation.card import Figure
from embedx.ui.progress import follow
from embedx.ui.text import plain
from embedx.ui.widgets import SHARE_BAR, show_table
from embedx.workspace.findings import Findings

_UNASKED_SECONDS = 15


def show_figure(figure: Figure) -> None:
    with st.container(border=True):
        left, right = st.columns([3, 2], gap="large")
        left.markdown(f"**{plain(figure.title)}**")
        left.caption(plain(figure.meaning))
        right.progress(min(max(figure.value, 0), 1), f"This model: **{figure.shown(figure.value)}**")
        for name, number in figure.baselines.items():
            right.container(key=f"baseline_{id(figure)}_{len(name)}").progress(
                min(max(number, 0), 1), f"{name.capitalize()}: {figure.shown(number)}"
            )
        if len(figure.parts) > 1:
            with st.expander("By section"):
                show_table(
                    pa.Table.from_pylist(figure.parts),
                    f"analogies_{figure.section}",
                    column_config={"right": SHARE_BAR},
                    height="content",
                )


def refit_when_wanted(findings: Findings, purpose: str, unasked: bool = True) -> None:
    """A quick model is trained again unasked. Refits take turns with trainings, so that those are timed fairly."""
    if findings.has_source and not findings.cache.has("refit"):
        seconds = 2 * findings.model.origin["seconds"] + 3
        wait = f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
        ask = "" if unasked and seconds < 2 * _UNASKED_SECONDS else f"{purpose} (about {wait})"
        follow("refit", "the test", "training", {"model": findings.entry.id}, ask=ask)
