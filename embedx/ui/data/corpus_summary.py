"""What a recipe made of the data, shown before anything trains."""

import streamlit as st

from embedx.corpus.corpus import Corpus
from embedx.embedding.vocabulary import RARE
from embedx.errors import counted
from embedx.ui.text import plain

_SENTENCES, _TOKENS = 5, 25


def show_figures(corpus: Corpus) -> None:
    vocabulary = corpus.vocabulary
    figures = {
        {"sentences": "Sentences", "results": "Students"}.get(corpus.method, "Documents"): len(corpus),
        f"Different {vocabulary.noun}s": len(vocabulary),
        f"{vocabulary.noun.capitalize()}s in all": len(corpus.tokens),
    }
    for place, (title, number) in zip(st.columns(3), figures.items(), strict=True):
        place.metric(title, f"{number:,}", border=True)


def show_sentences(corpus: Corpus) -> None:
    vocabulary = corpus.vocabulary
    with st.container(border=True, gap="xsmall"):
        st.caption("The first sentences")
        for index in range(min(len(corpus), _SENTENCES)):
            sentence = corpus.sentence(index)
            shown = "  ·  ".join(vocabulary.names[i] for i in sentence[:_TOKENS])
            st.text(shown + (f" … and {len(sentence) - _TOKENS:,} more" if len(sentence) > _TOKENS else ""), wrap=False)


def show_report(corpus: Corpus, report: list[str], min_count: int) -> None:
    if corpus.uniform:
        st.warning(report.pop(), icon=":material/warning:")
    lines = [*(report or ["No rows were left out."]), rarity(corpus, min_count)]
    st.markdown("\n".join(f"- {plain(line)}" for line in lines if line))


def rarity(corpus: Corpus, min_count: int) -> str:
    """What becomes of the rare items; empty if there are none."""
    vocabulary = corpus.vocabulary
    kept = int((vocabulary.counts >= min_count).sum())
    if dropped := len(vocabulary) - kept:
        rarest = counted(dropped, vocabulary.noun)
        return f"Training leaves out {rarest} seen fewer than {min_count} times, and keeps {kept:,}."
    if not corpus.documents and (rare := int(vocabulary.uncertain.sum())):
        return (
            f"Every {vocabulary.noun} is kept. Those seen with others fewer than {RARE} times ({rare:,}) "
            "are marked as uncertain."
        )
    return ""
