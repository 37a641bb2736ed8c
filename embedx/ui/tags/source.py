"""Choose the column and rows to study. The table is read when they change, and never for a slider."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import streamlit as st
from natsort import natsorted

from embedx.corpus.recipes import Marking, Recipe
from embedx.corpus.selecting import select
from embedx.datasets.names import name_words
from embedx.datasets.roles import suggest_identity, suggest_outcome, suggest_roles, suggest_tags
from embedx.datasets.rows import Rows
from embedx.datasets.table import Table
from embedx.datasets.tags import NOUNS, SEPARATORS, suggest_separator
from embedx.frequency.profile import Profile
from embedx.frequency.uses import Question, Uses, read_uses
from embedx.progress import Progress
from embedx.ui.progress import progress_bar
from embedx.ui.recent import Recent
from embedx.workspace.datasets import Dataset

MOST_SHOWN = 10
_USES, _PROFILES, _GUESSES = Recent(4), Recent(48), Recent(256)


@dataclass(frozen=True)
class Source:
    table: Table
    recipe: Recipe  # only its join and filters
    joined: Table | None

    @property
    def key(self) -> tuple[str, Recipe]:
        return str(self.table.folder), self.recipe

    def rows(self) -> AbstractContextManager[Rows]:
        return select(self.table, self.recipe, self.joined)

    def columns(self) -> list[str]:
        def read() -> list[str]:
            with select(self.table, Recipe(join=self.recipe.join), self.joined) as rows:
                return rows.columns

        return _GUESSES.get((self.key, "columns"), read)

    def separator(self, column: str) -> str:
        def guess() -> str:
            with self.rows() as rows:
                return suggest_separator(rows, column)

        return _GUESSES.get((self.key, "separator", column), guess)

    def uses(self, question: Question, progress: Progress) -> Uses:
        def read() -> Uses:
            with self.rows() as rows:
                return read_uses(rows, question, progress)

        return _USES.get((self.key, question), read)


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    source: Source
    question: Question
    groups: tuple[str, ...]  # the values of `question.by` that are kept; none means all
    distinct: bool

    @property
    def noun(self) -> str:
        return NOUNS.get(self.question.separator, "tag")

    @property
    def key(self) -> tuple:
        return self.source.key, self.question, self.groups, self.distinct

    def uses(self) -> Uses:
        with progress_bar() as progress:
            return self.source.uses(self.question, progress)

    @property
    def whole(self) -> Profile:
        return _PROFILES.get(self.key, lambda: Profile(self.uses(), self.groups, self.distinct))

    @property
    def parts(self) -> dict[str, Profile]:
        """What is drawn side by side: each chosen value of the column to split by, or else the whole."""
        if not self.question.by:
            return {"": self.whole}
        names = natsorted(self.groups or self.whole.uses.groups[:MOST_SHOWN])
        return {
            f"{self.question.by} {name}" if name.isdecimal() else name: replace(self, groups=(name,)).whole
            for name in names
        }


def choose_study(dataset: Dataset, place: st.delta_generator.DeltaGenerator) -> Study:
    """`place` is a row of controls."""
    source = _choose_source(dataset, place)
    columns, key, tables = (
        source.columns(),
        f"tags_{hash(source.key)}",
        list(filter(None, (source.table, source.joined))),
    )
    usual, identity, outcome = _GUESSES.get(
        (source.key, "roles"),
        lambda: (suggest_tags(tables)[1], suggest_identity(source.table), _outcome(source.table)),
    )
    column = place.selectbox(
        "Column to count", columns, columns.index(usual) if usual in columns else 0, key=key, persist_state="session"
    )
    others = [name for name in columns if name != column]
    by = place.selectbox(
        "Split or filter by", others, None, key=f"{key}_by", placeholder="Nothing", persist_state="session"
    )
    with place.popover("More", icon=":material/tune:", key="tags_more"):
        guess = list(SEPARATORS).index(source.separator(column))
        separator = st.selectbox(
            "Tags are separated by",
            SEPARATORS,
            guess,
            SEPARATORS.__getitem__,
            key=f"{key}_{column}",
            persist_state="session",
        )
        same = st.multiselect(
            "Duplicates agree in",
            columns,
            identity,
            key=f"{key}_same",
            placeholder="All columns",
            persist_state="session",
        )
        stored = getattr(dataset.recipe, "marking", None) if source.table == dataset.table else None
        marks = [None, *columns]
        usual_marks = marks.index(stored.column if stored and stored.column in columns else outcome)
        outcome = st.selectbox(
            "Column of marks",
            marks,
            usual_marks,
            lambda name: name or "(none)",
            key=f"{key}_marks",
            persist_state="session",
        )
    marking = stored if stored and stored.column == outcome else Marking(outcome) if outcome else None
    question = Question(column, separator, tuple(same or source.table.columns), by, marking)
    study = Study(dataset, source, question, (), st.session_state.get(f"distinct_{hash(source.key)}", False))
    if by:
        values = study.uses().groups
        hint = "All" if len(values) <= MOST_SHOWN else f"All; the {MOST_SHOWN} commonest are drawn apart"
        chosen = st.multiselect(
            "Keep only",
            natsorted(values),
            key=f"{key}_by_{by}",
            max_selections=MOST_SHOWN,
            placeholder=hint,
            persist_state="session",
        )
        return replace(study, groups=tuple(chosen))
    return study


def _outcome(table: Table) -> str | None:
    """Outside a log of answers, a "score" is more likely a count of votes."""
    column = suggest_outcome(table.head(20_000))
    return column if column and ("score" not in name_words(column) or suggest_roles(table).group) else None


def _choose_source(dataset: Dataset, place: st.delta_generator.DeltaGenerator) -> Source:
    """The Data page's join and filters apply, or else rows that are no answers would count as some question's."""
    stored = dataset.selection
    joined = dataset.joined(stored.join.table) if stored.join else None
    source = Source(dataset.table, stored, joined)
    if joined is None:
        return source
    titles = [dataset.table.source, joined.source]
    alone = place.selectbox(
        "Rows of", [0, 1], format_func=titles.__getitem__, key=f"rows_{dataset.entry.id}", persist_state="session"
    )
    return Source(joined, Recipe(), None) if alone else source
