"""What a model's file looks like, and the calls that would make it."""

import io
from pathlib import Path

import streamlit as st

from embedx.corpus.recipes import Documents, Recipe, Results
from embedx.embedding.formats.export import write_vec
from embedx.embedding.model import Model
from embedx.training import calls
from embedx.training.settings import Settings
from embedx.ui.widgets import download, download_vectors
from embedx.workspace.findings import Findings


def inside_tab(findings: Findings) -> None:
    model = findings.model
    st.markdown(
        f"**The start of its .vec file.** The first line counts the {model.noun}s and the numbers that each has."
    )
    write_vec(Model(model.vocabulary.head(5), model.vectors[:5]), file := io.BytesIO())
    st.code(f"{len(model)} {model.dimension}\n" + file.getvalue().decode().partition("\n")[2], None)
    download_vectors(findings.entry)
    if "recipe" not in model.origin:
        st.caption("These vectors were imported, so how they were trained is unknown.")
        return
    recipe, settings = Recipe.from_dict(model.origin["recipe"]), Settings(**model.origin["settings"])
    files, joined, reading = ["FILE"], "SECOND_FILE", {}
    if findings.has_source:
        dataset = findings.source()[0]
        files, reading = (
            [Path(path).name for path in dataset.entry.about["sources"]],
            dataset.entry.about["corrections"],
        )
        joined = dataset.joined(recipe.join.table).source if recipe.join else joined
    st.markdown("**The same training with embedx**")
    st.code(calls.embedx_call(recipe, settings, files, joined, reading), "sh", wrap_lines=True)
    if model.origin.get("withheld"):
        st.caption("Filters on the rows that might name someone are left out of this command.")
    if isinstance(recipe, Documents | Results):
        st.caption("This model comes from factoring a matrix, so no fastText or gensim training matches it.")
        return
    st.markdown("**With fastText**")
    st.code(calls.fasttext_call(settings), "sh", wrap_lines=True)
    st.markdown("**With gensim**")
    st.code(calls.gensim_call(settings), "python", wrap_lines=True)
    if model.vocabulary.parts is not None:
        st.caption("These two treat each token as a whole, where this model builds it from its tags.")
    if findings.has_source:
        download(
            f"Download {calls.SENTENCES_FILE}, which they read",
            calls.SENTENCES_FILE,
            lambda out: calls.write_sentences(findings.corpus(), out),
        )
