"""How alike two items are and why, and which of two is closer to a third."""

import numpy as np
import pyarrow as pa
import streamlit as st

from embedx.corpus.contexts import Passage, paired_scores, shared_words, why_close
from embedx.corpus.corpus import Corpus
from embedx.embedding.questions import closer_than
from embedx.errors import counted
from embedx.ui.progress import progress_bar
from embedx.ui.questions.asking import SIMILARITY, ask_item, starters
from embedx.ui.questions.workings import show_workings
from embedx.ui.text import plain
from embedx.ui.widgets import show_table
from embedx.workspace.findings import Findings


def similarity_tab(findings: Findings) -> None:
    entry, model, asked = findings.entry, findings.model, []
    labels = ("How close is", "to", "and to (optional)")
    for i, (place, label, start) in enumerate(zip(st.columns(3), labels, starters(entry, model), strict=True)):
        with place:
            asked.append(ask_item(model, label, f"pair{i}_{entry.id}", start))
    subject, others = asked[0], list(dict.fromkeys(filter(None, asked[1:])))
    if not (subject and others):
        st.caption("Fill in the first two. Add a third to ask which is closer.")
        return
    found = {other: model.similarity(subject, other) for other in others}
    closest, *rest = sorted(found, key=lambda other: -found[other])
    if rest:
        tied = found[closest] - found[rest[0]] < 0.005
        verdict = "about as close to {} as to {}" if tied else "closer to {} than to {}"
        st.subheader(f"{plain(subject)} is {verdict.format(plain(closest), plain(rest[0]))}", anchor=False)
    for place, (other, similarity) in zip(st.columns(2), found.items(), strict=False):
        with place.container(border=True):
            st.metric(f"{plain(subject)} and {plain(other)}", f"{similarity:.3f}")
            share = np.floor(1000 * closer_than(model, subject, similarity)) / 1000
            st.caption(f"Closer than {share:.1%} of the other {model.noun}s are to {plain(subject)}.")
    st.caption(SIMILARITY)
    show_workings(model, model.terms(subject), others, "pair")
    rows = model.vocabulary.lookup(subject), model.vocabulary.lookup(closest)
    if findings.has_source and rows[0] is not None and rows[1] is not None and rows[0] != rows[1]:
        st.subheader(f"Why {plain(subject)} and {plain(closest)} are as close as they are", anchor=False)
        with progress_bar() as progress:
            corpus = findings.corpus(progress)
        explain = _documents if corpus.documents else _results if corpus.method == "results" else _sentences
        explain(findings, corpus, rows[0], rows[1])


def _sentences(findings: Findings, corpus: Corpus, first: int, second: int) -> None:
    model, vocabulary = findings.model, corpus.vocabulary
    reasons, unit = (
        why_close(corpus, first, second, model.origin["settings"]["window"]),
        "set" if corpus.unordered else "sentence",
    )
    names = [model.vocabulary.name(row) for row in (first, second)]
    st.markdown(
        f"{model.noun.capitalize()}s end up close when they keep the same company. {plain(names[0])} is in "
        f"{counted(reasons.sentences[0], unit)}, {plain(names[1])} in {reasons.sentences[1]:,}, and both together in "
        f"{reasons.together:,}."
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**The company that they share**")
        if reasons.shared:
            columns = [[vocabulary.name(shared.row) for shared in reasons.shared]]
            numbers = [[shared.uses[i] for shared in reasons.shared] for i in (0, 1)] + [
                [round(s.lift, 1) for s in reasons.shared]
            ]
            titles = ["Seen with both", f"With {names[0]}", f"With {names[1]}", "Times chance"]
            caption = "Times chance: how much commoner it is beside both of them than in the data as a whole."
            show_table(pa.Table.from_arrays([*columns, *numbers], titles), "shared_contexts", caption, height="content")
        else:
            st.info("Nothing is seen beside both more often than chance would have it, so any likeness may be luck.")
    with right:
        st.markdown("**From the data**, as the model read it")
        for passage in reasons.passages:
            st.markdown(f"> {_quoted(corpus, passage, (first, second))}")


def _quoted(corpus: Corpus, passage: Passage, marked: tuple[int, int]) -> str:
    names = (
        f"**{plain(corpus.vocabulary.name(row))}**" if row in marked else plain(corpus.vocabulary.name(row))
        for row in passage.rows
    )
    return "… " * passage.cut[0] + (" " if corpus.vocabulary.words else " · ").join(names) + " …" * passage.cut[1]


def _documents(findings: Findings, corpus: Corpus, first: int, second: int) -> None:
    words = shared_words(corpus, first, second)
    st.markdown(
        f"They have these words in common, the rarest first: {plain(', '.join(words[:40]))}"
        if words
        else "They have no word in common, so any likeness comes from words that other texts use alike."
    )


def _results(findings: Findings, corpus: Corpus, first: int, second: int) -> None:
    right = paired_scores(corpus, first, second) >= 0.5
    groups = {"got the first right": right[:, 0], "got it wrong": ~right[:, 0]}
    said = [
        f"of the {mask.sum():,} who {what}, {right[mask, 1].mean():.0%} got the second right"
        for what, mask in groups.items()
        if mask.any()
    ]
    st.markdown(f"{counted(len(right), 'student')} answered both{': ' * bool(said)}{'; '.join(said)}.")
