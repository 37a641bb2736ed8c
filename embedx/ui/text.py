"""Show users' text letter for letter."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from embedx.errors import explain

_BARE_WORDS = re.compile(r"[^\W\d_]+([ _]?[^\W_])*")


def plain(text: str) -> str:
    """For Markdown. Backslashes would still let Streamlit turn `:smile:`, `->` and addresses into something else."""
    if len(text) < 40 and _BARE_WORDS.fullmatch(text):  # screen readers say a label's backticks
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.splitlines())} {fence}"


def show_error(message: str) -> None:
    st.error(plain(message), icon=":material/error:")


@contextmanager
def errors_shown() -> Iterator[None]:
    """End the block with a message at an error that the user can fix, and go on with the page."""
    try:
        yield
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        show_error(message)
