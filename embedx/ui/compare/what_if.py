"""Train a model again with something changed."""

from dataclasses import asdict

import streamlit as st

from embedx.options import options_of
from embedx.training.settings import Settings
from embedx.training.variations import GRID, applies, variation_name, varied
from embedx.ui import state
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown, plain
from embedx.ui.widgets import option_input
from embedx.workspace.findings import Findings


def what_if(findings: Findings) -> None:
    model, key = findings.model, f"what_if_{findings.entry.id}"
    with progress_bar() as progress:
        method = findings.corpus(progress).method
    settings, options = Settings(**model.origin["settings"]), options_of(Settings)
    names = [name for name in options if applies(name, method, model.vocabulary.parts is not None, settings.subwords)]
    if not names:
        st.caption("This model averages another one's words, so it has no settings to change.")
        return
    st.markdown(f"**What if?** Change one thing about {plain(findings.entry.name)}, and train again.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Change", names, names.index("dim"), lambda name: options[name][0].title, key=key, width=200
        )
        with st.container(width="content" if options[name][0].choices else 200):
            value = option_input(settings, name, key)
        again = st.button("Train again", type="primary", icon=":material/play_arrow:")
        grid = method == "sentences" and st.button("Try CBOW and skip-gram, at dimensions 50 and 300")
    with errors_shown():
        if again and value == getattr(settings, name):
            st.info(f"{options[name][0].title} is as it was. Give it another value first.")
        elif again or grid:
            _queue(findings, settings, [varied(settings, **changes) for changes in (GRID if grid else [{name: value}])])


def _queue(findings: Findings, before: Settings, wanted: list[Settings]) -> None:
    """Those that exist or are under way are not trained twice."""
    workspace, jobs, recipe = state.workspace(), state.jobs(), findings.model.origin["recipe"]
    dataset = findings.entry.about["dataset"]
    underway = [job for job in jobs.all() if job.active and job.task == "train"]
    made = [state.load(entry).origin for entry in workspace.models.entries() if entry.about["dataset"] == dataset]
    made += [job.arguments for job in underway if job.arguments["dataset"] == dataset]
    new = [s for s in wanted if not any((o["recipe"], o["settings"]) == (recipe, asdict(s)) for o in made)]
    for settings in new:
        name = workspace.models.free_name(
            variation_name(findings.entry.name, before, settings), tuple(job.title for job in underway)
        )
        jobs.submit(
            "train", name, "training", dataset=dataset, recipe=recipe, settings=asdict(settings), name=name, watched=[]
        )
    if new:
        st.rerun()
    st.info("That has been trained already, or is under way. Choose it below.")
