"""What the parts of the Data page's form share."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedx.corpus.recipes import Recipe
from embedx.datasets.roles import suggest_roles
from embedx.datasets.rows import Rows
from embedx.datasets.tags import SEPARATORS, suggest_separator
from embedx.workspace.datasets import Dataset

T = TypeVar("T")


@st.cache_resource(max_entries=256, show_spinner=False)
def _cached(key: str, _compute: Callable[[], Any]) -> Any:
    return _compute()


def index_of(options: list[Any], value: Any, otherwise: int | None = None) -> int | None:
    return options.index(value) if value in options else otherwise


class Form:
    """Its widgets start from the recipe that the user last confirmed, or else from the suggested roles."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.last = dataset, dataset.recipe
        self.roles = _cached(str(dataset.entry.folder), lambda: suggest_roles(dataset.table))

    def key(self, name: str) -> str:
        return f"recipe_{self.dataset.entry.id}_{name}"

    def earlier(self, field: str, otherwise: Any = None) -> Any:
        return getattr(self.last, field, otherwise)

    def look(self, what: str, selection: Recipe, ask: Callable[[Rows], T]) -> T:
        """Ask something of the selected rows, once. `what` tells one question from another."""

        def compute() -> T:
            with st.spinner("Looking at the rows"), self.dataset.rows(selection) as rows:
                return ask(rows)

        return _cached(f"{self.dataset.entry.folder} {what} {selection}", compute)

    def columns(self, recipe: Recipe) -> list[str]:
        """With those of the joined file."""
        return self.look("columns", Recipe(join=recipe.join), lambda rows: rows.columns)

    def separator(self, recipe: Recipe, column: str) -> str:
        """Ask what separates the tags in this column."""
        start = column in (self.earlier("column"), self.earlier("tags")) and self.earlier("separator")
        start = start or self.look(
            f"separator {column}", Recipe(join=recipe.join), lambda r: suggest_separator(r, column)
        )
        titles, key = SEPARATORS, self.key(f"separator_{column}")
        return st.selectbox("What separates the tags?", titles, list(titles).index(start), titles.__getitem__, key=key)

    def fold(self, label: str, name: str, expanded: bool = False) -> tuple[DeltaGenerator, bool]:
        """An expander, and whether it was ever open. Until then earlier answers stand, and widgets only cost time."""
        fold, opened = st.expander(label, expanded, key=self.key(name), on_change="rerun"), self.key(f"{name}_opened")
        st.session_state[opened] = st.session_state.get(opened) or fold.open
        return fold, st.session_state[opened]

    def recall(self, kind: str) -> None:
        """After a look at another recipe, start again from the answers given for this one."""
        if self.last:
            st.session_state[self.key(f"last_{self.last.kind}")] = self.last
        self.last = st.session_state.get(self.key(f"last_{kind}"), self.last)

    def column(
        self, label: str, name: str, start: str | None, columns: list[str] | None = None, **more: Any
    ) -> str | None:
        columns = columns or self.dataset.table.columns
        return st.selectbox(label, columns, index_of(columns, start), key=self.key(name), **more)
