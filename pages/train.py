"""Train: choose how long, and follow the job."""

from dataclasses import asdict

import streamlit as st

from embedx.errors import counted
from embedx.options import options_of
from embedx.training.presets import choose_settings
from embedx.training.settings import ENGINE_LOSSES, ENGINES, PRESETS, Settings, engine_for
from embedx.training.train import check_memory, kept_vocabulary
from embedx.training.variations import applies
from embedx.training.watching import telling_items
from embedx.ui import state
from embedx.ui.data.corpus_summary import rarity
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

    by_sentences = corpus.method == "sentences"  # the others have no passes, windows or engines to choose
    preset = (
        "balanced"
        if not by_sentences
        else st.radio(
            "How thorough?",
            PRESETS,
            1,
            PRESETS.get,
            captions=PURPOSES,
            horizontal=True,
            key="preset",
            persist_state="session",
        )
    )
    vocabulary = corpus.vocabulary
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        basics = ("model", "subwords") if vocabulary.words else ("model",) * by_sentences
        chosen = {name: option_input(Settings(), name, f"train_{dataset.entry.id}") for name in basics}
    suited = choose_settings(corpus, preset, model=chosen.get("model", Settings.model))
    with st.expander("Expert settings", key="expert") if corpus.method != "average" else st.container():
        for name, (option, _) in options_of(Settings).items():
            if name in chosen or not applies(
                name, corpus.method, vocabulary.parts is not None, chosen.get("subwords", False)
            ):
                continue
            left, right = st.columns([3, 4], vertical_alignment="bottom")
            with left:  # a value that the user typed stays for as long as the preset's own does
                chosen[name] = option_input(
                    suited, name, f"train_{dataset.entry.id}_{getattr(suited, name)}", help=None
                )
            right.caption(option.help)
        watched = (
            []
            if not by_sentences
            else st.multiselect(
                f"{vocabulary.noun.capitalize()}s to watch while it learns",
                vocabulary.names[:2000],
                telling_items(vocabulary),
                max_selections=6,
            )
        )

    with errors_shown():
        if by_sentences and chosen["loss"] not in ENGINE_LOSSES[chosen["engine"]]:
            chosen["engine"] = engine_for(chosen["loss"])
            st.info(f"This loss needs {ENGINES[chosen['engine']]}, which will do the training.")
        settings = Settings(**chosen)
        check_memory(corpus, len(kept_vocabulary(corpus, settings.min_count)), settings)
        size = f"{counted(len(corpus.tokens), corpus.vocabulary.noun)} in {counted(len(corpus), 'sentence')}"
        size += f", read {counted(settings.epochs, 'time')}" * by_sentences
        st.caption(f"{size}. {rarity(corpus, settings.min_count)}")
        underway = tuple(job.title for job in state.jobs().all() if job.active)
        free = workspace.models.free_name(dataset.entry.name, underway)
        name = st.text_input("Name the model", free, key=f"name_{free}", max_chars=MAX_NAME)
        if st.button("Train", type="secondary" if running else "primary", icon=":material/play_arrow:"):
            name = workspace.models.check_name(name)
            arguments = {"dataset": dataset.entry.id, "recipe": recipe.to_dict(), "settings": asdict(settings)}
            st.session_state["started"] = (
                state.jobs().submit("train", name, "training", name=name, watched=watched, **arguments).id
            )
            st.rerun()
