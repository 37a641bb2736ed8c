"""The choices of `embedx train` and `embedx.train`, and the recipe that they add up to."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from embedx.corpus.cleaning import Cleaning
from embedx.corpus.recipes import Documents, Interactions, Marking, Recipe, Results, Sequences, TagSets, Text
from embedx.datasets.filters import Filter
from embedx.datasets.joins import Join
from embedx.datasets.roles import suggest_roles
from embedx.datasets.table import Table
from embedx.datasets.tags import SEPARATORS
from embedx.errors import EmbedxError, listing, quoted

Names = str | Sequence[str]


def names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def take(options: dict[str, Any], kind: type) -> dict[str, Any]:
    """Remove, and return, the options that are fields of this dataclass."""
    return {f.name: options.pop(f.name) for f in fields(kind) if f.name in options}


@dataclass
class Choices:
    text: Names = ()
    documents: bool = False
    word_model: str | None = None
    item: str | None = None
    group: str | None = None
    order: str | None = None
    unordered: bool = False
    tags: str | None = None
    tag_separator: str | None = None
    outcome: str | None = None
    meanings: Names | Mapping[str, str] = ()
    pass_mark: float = Marking.pass_mark
    out_of: float | None = None
    own_id: bool = False
    by_results: bool = False
    on: str | None = None
    where: Names | Mapping[str, object] = ()
    distinct: Names | None = None
    share: float = 1.0
    dates: Any = None
    details: Names | None = None
    label: str | None = None
    cleaning: Cleaning = field(default_factory=Cleaning)

    def __post_init__(self) -> None:
        self.filters = _filters(self.where)
        if self.tag_separator not in (None, *SEPARATORS):
            raise EmbedxError(f"The tag separator must be {listing(list(SEPARATORS), 'or')}.")
        if self.dates not in (None, "day", "month"):
            raise EmbedxError(f"dates is {self.dates!r}; it must be “day” or “month”, whichever comes first.")

    def selection(self, joined: str | None) -> Recipe:
        """Only which rows and details. `joined` is the id of the second file."""
        left, _, right = (self.on or "").partition("=")
        return Recipe(
            join=Join(joined, left, right or left) if joined else None,
            where=self.filters,
            distinct=None if self.distinct is None else names(self.distinct),
            sample=self.share,
            dates=self.dates,
            details=None if self.details is None else names(self.details),
            label=self.label,
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that are named, other than as details or to find duplicates."""
        single = (self.item, self.group, self.order, self.tags, self.outcome, self.label)
        key = (self.on or "").partition("=")[0]
        return *names(self.text), *filter(None, (*single, key)), *(rule.column for rule in self.filters)

    @property
    def marking(self) -> Marking | None:
        given = self.meanings
        pairs = given.items() if isinstance(given, Mapping) else (m.rpartition("=")[::2] for m in names(given))
        meanings = tuple((str(value).strip(), meaning.replace("-", " ")) for value, meaning in pairs)
        return None if self.outcome is None else Marking(self.outcome, meanings, self.pass_mark, self.out_of)

    def recipe(self, table: Table, joined: str | None) -> Recipe:
        """Baskets, gradebooks and plain text need no columns named."""
        shared = dict(vars(self.selection(joined)))
        of_ids = any([self.item, self.group, self.order, self.unordered, self.outcome, self.by_results, self.own_id])
        of_text = bool(self.text or self.documents or self.word_model)
        if of_text and (of_ids or self.tags):
            raise EmbedxError("Give --text for words, --item and --group for IDs, or --tags for tags, but only one.")
        if of_ids or (not of_text and (table.layout.gradebook or table.layout.kind == "baskets")):
            return self._of_ids(table, shared)
        if self.tags:
            return TagSets(column=self.tags, separator=self.tag_separator, **shared)
        columns = names(self.text) or tuple(table.columns[:1])
        if not self.text and table.columns[1:] not in ([], ["file"]) and table.layout.kind != "labels":
            raise EmbedxError(f"{quoted(table.source)} has several columns, so say which to learn from. {_hint(table)}")
        if self.documents or self.word_model:
            return Documents(columns=columns, cleaning=self.cleaning, word_model=self.word_model, **shared)
        return Text(columns=columns, cleaning=self.cleaning, **shared)

    def _of_ids(self, table: Table, shared: dict[str, Any]) -> Sequences:
        if not (self.item or self.group) and (table.layout.gradebook or table.layout.kind == "baskets"):
            roles = suggest_roles(table)
            self.item, self.group, self.unordered = roles.item, roles.group, roles.unordered
            self.outcome, self.by_results = roles.outcome, table.layout.gradebook
        if not (self.item and self.group):
            raise EmbedxError(f"Sequences need both --item and --group. {_hint(table)}")
        shared |= {
            "item": self.item,
            "group": self.group,
            "order": self.order,
            "unordered": self.unordered,
            "tags": self.tags,
            "separator": self.tag_separator,
        }
        if (marking := self.marking) is None:
            if self.by_results or self.own_id or self.meanings:
                raise EmbedxError("Name the column of outcomes with --outcome.")
            return Sequences(**shared)
        return (
            Results(marking=marking, **shared)
            if self.by_results
            else Interactions(marking=marking, own_id=self.own_id, **shared)
        )


def _filters(where: Names | Mapping[str, object]) -> tuple[Filter, ...]:
    """`COL=VALUE`, or the same with !=, >=, <=, > or <. Several values for one column mean any of them."""
    if isinstance(where, Mapping):
        return tuple(
            Filter(column, tuple(map(str, value if isinstance(value, list | tuple | set) else [value])))
            for column, value in where.items()
        )
    rules: dict[tuple[str, str, int], list[str]] = {}
    for i, rule in enumerate(names(where)):
        match = re.fullmatch(r"(.+?)(!=|>=|<=|=|>|<)(.*)", rule, re.S)
        if match is None:
            raise EmbedxError(f"The filter {quoted(rule)} must have the form COLUMN=VALUE, or use !=, >= or <=.")
        test = {"=": "in", "!=": "not in"}.get(match[2], match[2])
        rules.setdefault((match[1], test, 0 if test.endswith("in") else i), []).append(match[3])
    return tuple(Filter(column, tuple(values), test) for (column, test, _), values in rules.items())


def _hint(table: Table) -> str:
    roles = suggest_roles(table)
    flags = [("item", roles.item), ("group", roles.group), ("order", roles.order)]
    flags += [("tags", roles.tags)] if roles.kind == "tags" else [("text", c) for c in roles.text if not roles.item]
    guess = " ".join(f"--{flag} {shlex.quote(column)}" for flag, column in flags if column)
    return f"Try {guess or '--text COLUMN, or --item COLUMN --group COLUMN'}; the columns are {listing(table.columns)}."
