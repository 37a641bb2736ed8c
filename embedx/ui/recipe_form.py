"""The questions on the Data page, whose answers are a recipe."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from embedx.corpus.recipes import Recipe, Sequences, Text
from embedx.corpus.sequences import suggested_details
from embedx.datasets.roles import Roles, suggest_join, suggest_roles
from embedx.datasets.selection import Filter, Join
from embedx.progress import Progress
from embedx.ui.text import errors_shown, plain
from embedx.ui.uploads import upload
from embedx.ui.widgets import download
from embedx.workspace.datasets import Dataset

_MOST_VALUES = 300


@dataclass(frozen=True)
class Guide:
    question: str
    answer: str
    template: str


GUIDES = {
    "sequences": Guide(
        "Does each row name one exercise, question or product?",
        "embedx learns which items go together, from the homework, student or basket that they share.",
        "homework,exercise,name,level,part\n"
        "week 1,E1,Add: numbers,6,Numbers\nweek 1,E2,Subtract: numbers,6,Numbers\n"
        "week 2,E2,Subtract: numbers,6,Numbers\nweek 2,E3,Add: durations,6,Measures\n"
        "week 3,E3,Add: durations,6,Measures\nweek 3,E4,Convert: areas,7,Measures\n",
    ),
    "text": Guide(
        "Does your file hold written text?",
        "embedx learns which words are used alike. Each line or row is a sentence.",
        "text\nAdd the two fractions and simplify the result.\nSubtract the two fractions and check the result.\n"
        "Draw the triangle and measure its angles.\n",
    ),
}


def template_button(kind: str) -> None:
    def write(file: Any) -> None:
        file.write(GUIDES[kind].template.encode())

    download("Download a template", f"{kind}_template.csv", write, key=f"template_{kind}", type="tertiary")


@st.cache_resource(max_entries=32, show_spinner=False)
def _roles(id: str, _dataset: Dataset) -> Roles:
    return suggest_roles(_dataset.table)


@st.cache_resource(max_entries=64, show_spinner=False)
def _columns(id: str, join: Join | None, _dataset: Dataset) -> list[str]:
    with _dataset.rows(join=join) as rows:
        return rows.columns


@st.cache_resource(max_entries=64, show_spinner="Looking at the values")
def _values(id: str, join: Join | None, column: str, _dataset: Dataset) -> list[str]:
    with _dataset.rows(join=join) as rows:
        return rows.commonest(column, _MOST_VALUES)


@st.cache_resource(max_entries=64, show_spinner=False)
def _details(id: str, stored: dict[str, Any], _dataset: Dataset) -> list[str]:
    recipe = Recipe.from_dict(stored)
    with _dataset.rows(join=recipe.join) as rows:
        return suggested_details(rows, recipe) if isinstance(recipe, Sequences) else []


def _index(options: list[Any], value: Any, otherwise: int | None = None) -> int | None:
    return options.index(value) if value in options else otherwise


class RecipeForm:
    """Starts from the recipe that the user last confirmed, or else from the suggested roles."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.id = dataset, dataset.entry.id
        self.roles, self.last = _roles(self.id, dataset), dataset.recipe

    def key(self, name: str) -> str:
        return f"recipe_{self.id}_{name}"

    def ask(self) -> Recipe | None:
        """None while an answer is missing."""
        start = self.last.kind if self.last else "sequences" if self.roles.item else "text"
        kind = st.radio(
            "What is in your file?",
            GUIDES,
            list(GUIDES).index(start),
            lambda kind: GUIDES[kind].question,
            captions=[guide.answer for guide in GUIDES.values()],
            key=self.key("kind"),
            label_visibility="collapsed",
        )
        template_button(kind)
        recipe: Recipe | None = self._sequences() if kind == "sequences" else self._text()
        if recipe is None:
            return None
        with st.expander("Item details: names, parts, levels and tags", key=self.key("details_box")):
            recipe = self._details(replace(recipe, join=self._join(recipe)))
        return replace(recipe, where=self._filters(recipe.join))

    def _text(self) -> Text | None:
        columns = self.dataset.table.columns
        start = self.last.columns if isinstance(self.last, Text) else self.roles.text
        if len(columns) > 1:
            start = [column for column in start if column in columns]
            columns = st.multiselect("Which columns hold the text?", columns, start, key=self.key("text"))
        return Text(columns=tuple(columns)) if columns else None

    def _sequences(self) -> Sequences | None:
        start, columns = self.last if isinstance(self.last, Sequences) else self.roles, self.dataset.table.columns
        left, middle, right = st.columns(3)
        item = left.selectbox(
            "Which column names the item?", columns, _index(columns, start.item), key=self.key("item")
        )
        group = middle.selectbox(
            "Which column groups the items?",
            columns,
            _index(columns, start.group),
            key=self.key("group"),
            help="The homework, student or basket. The items in one group make a sentence.",
        )
        orders = ["As in the file", "No order: each group is a set", *(f"By {column}" for column in columns)]
        index = 1 if start.unordered else _index(orders, f"By {start.order}", 0)
        order = orders.index(right.selectbox("In what order?", orders, index, key=self.key("order")) or orders[0])
        if not (item and group):
            return None
        column = columns[order - 2] if order > 1 else None
        remembered = self.last.dates if isinstance(self.last, Sequences) and self.last.order == column else None
        dates = st.session_state.get(self.key(f"dates_{column}"), remembered)
        return Sequences(item=item, group=group, order=column, unordered=order == 1, dates=dates)

    def ask_dates(self, recipe: Sequences) -> None:
        titles = {"day": "The day: 03/04 is 3 April", "month": "The month: 03/04 is March 4"}
        key = self.key(f"dates_{recipe.order}")
        st.radio("Which comes first in your dates?", titles, _index(list(titles), recipe.dates), titles.get, key=key)

    def _join(self, recipe: Recipe) -> Join | None:
        """Asked only for sequences: the rows of a second file describe items, not words."""
        if not isinstance(recipe, Sequences):
            return None
        last, key = self.last and self.last.join, self.key("joined")
        table_id = st.session_state.setdefault(key, last.table if last else None)
        if table_id is None:

            def keep(path: Path, corrections: dict[str, Any], progress: Progress) -> None:
                st.session_state[key] = self.dataset.add_joined(path, corrections, progress)

            upload("Are the details in a second file? Add it here, with a row for each item.", self.key("second"), keep)
            return None
        table, other = self.dataset.table, self.dataset.joined(table_id)
        keys = (last.left, last.right) if last and last.table == table_id else suggest_join(table, other, recipe.item)
        *places, end = st.columns([2, 2, 1], vertical_alignment="bottom")
        left, right = (
            place.selectbox(
                f"IDs in {plain(t.source)}", t.columns, _index(t.columns, k, 0), key=f"{key}_{table_id}_{i}"
            )
            for i, (place, t, k) in enumerate(zip(places, (table, other), keys, strict=True))
        )
        end.button("Remove the file", on_click=st.session_state.update, args=[{key: None}])
        return Join(table_id, left or "", right or "")

    def _details(self, recipe: Recipe) -> Recipe:
        """The details are suggested afresh when the columns that they depend on change."""
        bare = self.last and replace(self.last, where=(), details=None, label=None)
        bare = replace(bare, tags=None) if isinstance(bare, Sequences) else bare
        last = self.last if self.last and bare == recipe else recipe
        with errors_shown():
            columns = _columns(self.id, recipe.join, self.dataset)
            details = st.multiselect(
                "Which columns describe the items?",
                columns,
                _details(self.id, recipe.to_dict(), self.dataset) if last.details is None else last.details,
                key=self.key(f"details_{recipe}"),
                help="Each item gets its commonest value. Details color the map and are included in downloads.",
            )
            labels: dict[str | None, str] = {None: "Choose for me", "": "None: show the IDs"} | {d: d for d in details}
            label = None
            if details and isinstance(recipe, Sequences):
                start = _index(list(labels), last.label, 0)
                key = self.key(f"label_{details}")
                label = st.selectbox("Which one holds their names?", labels, start, labels.__getitem__, key=key)
                recipe = replace(recipe, tags=self._tags(details))
            return replace(recipe, details=tuple(details), label=label)
        st.stop()

    def _tags(self, details: list[str]) -> str | None:
        return st.selectbox(
            "Build each item from its tags too?",
            details,
            _index(details, getattr(self.last, "tags", None)),
            key=self.key(f"tags_{details}"),
            placeholder="No: learn from the IDs alone",
            help="Rare items then borrow from others with the same tags, and each tag gets a vector of its own.",
        )

    def _filters(self, join: Join | None) -> tuple[Filter, ...]:
        columns = _columns(self.id, join, self.dataset)
        start = {
            rule.column: rule for rule in (self.last.where if self.last else self.roles.where) if rule.column in columns
        }
        rules = []
        with st.expander("Filter rows", expanded=bool(self.roles.where), key=self.key("filter_box")):
            for rule in self.roles.where:
                st.caption(f"Rows with -1 in {plain(rule.column)} are usually lectures, not answers.")
            for column in st.multiselect("Filter on these columns", columns, list(start), key=self.key("filters")):
                rules.append(self._filter(start.get(column, Filter(column, ())), join))
        return tuple(rule for rule in rules if rule.values)

    def _filter(self, start: Filter, join: Join | None) -> Filter:
        left, right = st.columns([1, 3], vertical_alignment="bottom")
        modes, key = ["Keep only", "Leave out"], self.key(f"filter_{start.column}")
        mode = left.selectbox(plain(start.column), modes, int(start.exclude), key=f"{key}_mode")
        values = right.multiselect(
            f"Values of {plain(start.column)}",
            list(dict.fromkeys([*_values(self.id, join, start.column, self.dataset), *start.values])),
            start.values,
            lambda value: value or "(empty)",
            key=f"{key}_values",
            accept_new_options=True,
            placeholder="Choose or type values",
        )
        return Filter(start.column, tuple(values), mode == modes[1])
