"""Suggest what each column is for, from its name and from the first rows."""

import re
import unicodedata
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from embedx.datasets.selection import Filter
from embedx.datasets.table import Table

_SAMPLE_ROWS = 20_000
# Words of column names, the strongest hint first.
_SETS = "homework assignment worksheet devoir basket invoice cart transaction receipt playlist order"
HINTS = {
    "set": _SETS,
    "group": f"{_SETS} session student pupil learner eleve etudiant alumno schuler user customer",
    "item": "exercise exercice ejercicio aufgabe item question qid problem content product sku stock article song",
    "order": "timestamp time datetime date datum fecha step position log seq order",
    "name": "name title label description nom titre",
    "tags": "tags tag labels keywords skills topics",
    "outcome": "correct correctly outcome result right score mark note success",
    "level": "level grade year niveau difficulty",
    "part": "part section skill chapter topic category subject unit",
}


@dataclass(frozen=True)
class Profile:
    name: str
    filled: int
    distinct: int
    words: float  # in the average cell
    runs: int  # stretches of equal cells

    @property
    def repeats(self) -> bool:
        return 1 < self.distinct < self.filled

    @property
    def is_prose(self) -> bool:
        return self.words >= 4 and self.distinct > 0.5 * self.filled


@dataclass(frozen=True)
class Roles:
    text: list[str]
    item: str | None = None
    group: str | None = None
    order: str | None = None
    unordered: bool = False
    where: tuple[Filter, ...] = ()


def hinted(columns: list[str], role: str) -> list[str]:
    """The columns whose names suggest the role, the likeliest first."""
    words = {column: _words(column) for column in columns}
    found = [column for hint in HINTS[role].split() for column in columns if hint in words[column]]
    return sorted(dict.fromkeys(found), key=lambda column: bool(words[column] & {"type", "elapsed", "prior"}))


def _words(name: str) -> set[str]:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", plain)}


def _profile(name: str, cells: pa.ChunkedArray) -> Profile:
    filled = cells.filter(pc.binary_length(cells).cast(pa.bool_()))
    words = pc.mean(pc.count_substring(filled[:500], " ")).as_py() or 0
    runs = (pc.sum(pc.not_equal(filled[1:], filled[:-1])).as_py() or 0) + 1
    return Profile(name, len(filled), pc.count_distinct(filled).as_py(), words + 1, runs)


def suggest_roles(table: Table) -> Roles:
    """`item` and `group` are set when the table looks like sequences, and `text` lists the columns of prose."""
    if len(table.columns) == 1:
        return Roles(table.columns)
    sample = table.head(_SAMPLE_ROWS)
    profiles = {name: _profile(name, sample[name]) for name in table.columns}
    tags = hinted(table.columns, "tags")
    text = [name for name, p in profiles.items() if p.is_prose and name not in tags]
    group, item = _group_and_item([p for p in profiles.values() if p.name not in tags], bool(text))
    if not (group and item):
        return Roles(text)
    orders = [name for name in hinted(table.columns, "order") if name not in (group, item)]
    # A column that hardly changes within a group, like an invoice's date, says nothing of the order inside it.
    order = next((name for name in orders if profiles[name].runs > 1.2 * profiles[group].runs), None)
    return Roles(text, item, group, order, order is None and bool(hinted([group], "set")), _lectures(sample))


def _lectures(sample: pa.Table) -> tuple[Filter, ...]:
    """Beside 0 and 1, an outcome of -1 marks a row that is no answer, and whose ID may not be a question's."""
    outcomes = hinted(sample.column_names, "outcome")
    marked = [name for name in outcomes if set(pc.unique(sample[name]).to_pylist()) - {""} == {"-1", "0", "1"}]
    return tuple(Filter(name, ("-1",), exclude=True) for name in marked[:1])


def _group_and_item(profiles: list[Profile], has_text: bool) -> tuple[str | None, str | None]:
    groups = hinted([p.name for p in profiles if p.distinct < p.filled], "group")
    items = hinted([p.name for p in profiles if p.name not in groups[:1] and p.distinct > 1], "item")
    if has_text and not (groups and items):
        return None, None
    # Without a telling name: rows of a group sit together, and items are the most varied column that repeats.
    repeating = [p for p in profiles if p.repeats]
    groups += [p.name for p in sorted(repeating, key=lambda p: p.runs / p.distinct) if p.name not in items[:1]]
    items += [p.name for p in sorted(repeating, key=lambda p: -p.distinct) if p.name not in groups[:1]]
    return next(iter(groups), None), next(iter(items), None)


def suggest_tags(tables: list[Table]) -> tuple[Table, str]:
    """The column that most likely holds tags, or failing that categories, items or words."""
    for role in ("tags", "part", "level", "name", "item"):
        for table in tables:
            if columns := hinted(table.columns, role):
                return table, columns[0]
    return tables[0], tables[0].columns[0]


def suggest_join(table: Table, other: Table, item: str | None) -> tuple[str, str]:
    """The column of each file that most likely holds the same IDs."""
    ours, theirs = table.head(_SAMPLE_ROWS), other.head(_SAMPLE_ROWS)
    keys = {name: pc.unique(theirs[name]) for name in other.columns[:50]}

    def merit(pair: tuple[str, str]) -> tuple[bool, float, bool]:
        left, right = pair
        values = pc.unique(ours[left])
        shared = pc.sum(pc.is_in(values, keys[right].cast(values.type))).as_py()
        return left == item and shared > 0, shared * len(keys[right]), _words(left) == _words(right)

    return max(((left, right) for left in table.columns[:50] for right in keys), key=merit)
