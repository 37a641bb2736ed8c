"""Train: choose how long, and follow the job."""

from dataclasses import asdict

import streamlit as st

from embedx.errors import counted
from embedx.options import options_of
from embedx.training.presets import choose_settings
from embedx.training.settings import ENGINES, PRESETS, Settings
from embedx.training.train import kept_vocabulary
from embedx.ui import state
from embedx.ui.corpus_summary import rarity
from embedx.ui.progress import progress_bar
from embedx.ui.text import errors_shown
from embedx.ui.training_jobs import show_trainings
from embedx.ui.widgets import option_input
from embedx.workspace.datasets import Dataset
from embedx.workspace.shelf import MAX_NAME

PURPOSES = ["A rough map, soonest.", "Right for most data.", "Takes longer, for the best vectors."]
workspace = state.workspace()

st.title("Train")
with st.container():
    running = show_trainings()

with st.expander("Train another model") if running else st.container():
    dataset = Dataset(workspace, state.require_dataset())
    recipe = dataset.recipe
    if recipe is None:
        st.info("First say what this dataset's columns mean.")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/upload_file:")
        st.stop()
    with progress_bar() as progress:
        corpus = dataset.corpus(recipe, progress)

    preset = st.radio(
        "How thorough?",
        PRESETS,
        1,
        PRESETS.get,
        captions=PURPOSES,
        horizontal=True,
        key="preset",
        persist_state="session",
    )
    suited = choose_settings(corpus, preset)
    key = f"train_{dataset.entry.id}_{hash(suited)}"  # another preset or corpus starts from its own values
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        chosen = {name: option_input(suited, name, key) for name in ("model", "subwords")}
    with st.expander("Expert settings", key="expert"):
        for name, (option, _) in options_of(Settings).items():
            if name not in chosen and (chosen["subwords"] or name not in ("min_n", "max_n", "buckets")):
                left, right = st.columns([3, 4], vertical_alignment="bottom")
                with left:
                    chosen[name] = option_input(suited, name, key, help=None)
                right.caption(option.help)

    with errors_shown():
        changed = {name: value for name, value in chosen.items() if value != getattr(suited, name)}
        settings = choose_settings(corpus, preset, **changed)
        kept_vocabulary(corpus, settings.min_count)
        size = f"{counted(len(corpus.tokens), corpus.vocabulary.noun)} in {counted(len(corpus), 'sentence')}"
        st.caption(f"{size}, read {counted(settings.epochs, 'time')}. {rarity(corpus, settings.min_count)}")
        if settings.engine != chosen["engine"]:
            st.info(f"This loss needs {ENGINES[settings.engine]}, which will do the training.")
        underway = tuple(job.title for job in state.jobs().all() if job.active)
        free = workspace.models.free_name(dataset.entry.name, underway)
        name = st.text_input("Name the model", free, key=f"name_{free}", max_chars=MAX_NAME)
        if st.button("Train", type="secondary" if running else "primary", icon=":material/play_arrow:"):
            name = workspace.models.check_name(name)
            arguments = {"dataset": dataset.entry.id, "recipe": recipe.to_dict(), "settings": asdict(settings)}
            st.session_state["started"] = state.jobs().submit("train", name, "training", name=name, **arguments).id
            st.rerun()
