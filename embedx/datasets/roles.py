"""Suggest what each column is for, from its name and from the first rows."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from embedx.datasets.filters import Filter
from embedx.datasets.names import BARE_NAMES, hinted, name_words, names_people
from embedx.datasets.outcomes import is_mark
from embedx.datasets.table import Table

_SAMPLE_ROWS = 20_000
_MOMENTS = {"timestamp", "time", "datetime", "date", "when"}
_SERIAL = {"id", "qid", "row", "index", "no", "number", "column"}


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
    kind: str  # of recipe
    text: list[str]
    item: str | None = None
    group: str | None = None
    order: str | None = None
    unordered: bool = False
    outcome: str | None = None
    tags: str | None = None
    where: tuple[Filter, ...] = ()


def _profile(name: str, cells: pa.ChunkedArray) -> Profile:
    filled = cells.filter(pc.binary_length(cells).cast(pa.bool_()))
    words = pc.mean(pc.count_substring(filled[:500], " ")).as_py() or 0
    runs = (pc.sum(pc.not_equal(filled[1:], filled[:-1])).as_py() or 0) + 1
    return Profile(name, len(filled), pc.count_distinct(filled).as_py(), words + 1, runs)


def suggest_roles(table: Table) -> Roles:
    if len(table.columns) == 1:
        return Roles("text", table.columns)
    if table.layout.gradebook:
        student, *_, exercise, result = (name for name in table.columns if not name.startswith("file"))
        return Roles("results", [], exercise, student, outcome=result)
    if table.layout.kind == "baskets":
        return Roles("sequences", [], "item", "basket", unordered=True)
    sample = table.head(_SAMPLE_ROWS)
    profiles = {name: _profile(name, sample[name]) for name in table.columns}
    tags = next(iter(hinted(table.columns, "tags")), None)
    text = [name for name, p in profiles.items() if (p.is_prose or name == "text") and name != tags]
    group, item = _group_and_item([p for p in profiles.values() if p.name != tags], bool(text))
    if not (group and item) or (tags and not profiles[item].repeats):
        return Roles("tags" if tags and not text else "text", text, tags=tags)
    orders = [name for name in hinted(table.columns, "order") if name not in (group, item)]
    # A column that hardly changes within a group, like an invoice's date, says nothing of the order inside it.
    order = next((name for name in orders if profiles[name].runs > 1.2 * profiles[group].runs), None)
    unordered, outcome = order is None and bool(hinted([group], "set")), suggest_outcome(sample)
    return Roles("sequences", text, item, group, order, unordered, outcome, tags, _lectures(sample, outcome))


def suggest_outcome(sample: pa.Table) -> str | None:
    marks = (name for name in hinted(sample.column_names, "outcome") if "answer" not in name_words(name))
    return next((name for name in marks if all(map(is_mark, pc.unique(sample[name]).to_pylist()))), None)


def _lectures(sample: pa.Table, outcome: str | None) -> tuple[Filter, ...]:
    """Beside 0 and 1, an outcome of -1 marks a row that is no answer, and whose ID may not be a question's."""
    if outcome and set(pc.unique(sample[outcome]).to_pylist()) - {"", None} == {"-1", "0", "1"}:
        return (Filter(outcome, ("-1",), "not in"),)
    return ()


def _group_and_item(profiles: list[Profile], has_text: bool) -> tuple[str | None, str | None]:
    groups = hinted([p.name for p in profiles if p.distinct < p.filled], "group")
    items = hinted([p.name for p in profiles if p.name not in groups[:1] and p.distinct > 1], "item")
    people = hinted([p.name for p in profiles], "private")
    if not items and groups[1:] and groups[0] not in people and groups[1] in people:
        return groups[1], groups[0]  # assignments and students, and no other item
    if items and not groups:  # beside exercises, a bare "name" is a student's
        size = next(p.distinct for p in profiles if p.name == items[0])
        groups = [p.name for p in profiles if name_words(p.name) in BARE_NAMES and p.repeats and p.distinct != size]
    if has_text and not (groups and items):
        return None, None
    # Without a telling name: rows of a group sit together, and items are the most varied column that repeats.
    repeating = [p for p in profiles if p.repeats]
    groups += [p.name for p in sorted(repeating, key=lambda p: p.runs / p.distinct) if p.name not in items[:1]]
    varied = sorted(repeating, key=lambda p: (bool(name_words(p.name) & _MOMENTS), -p.distinct))
    items += [p.name for p in varied if p.name not in groups[:1] + people]
    return next(iter(groups), None), next(iter(items), None)


def suggest_tags(tables: list[Table]) -> tuple[Table, str]:
    """The column that most likely holds tags, or failing that categories, items or words."""
    for role in ("tags", "part", "level", "item"):
        for table in tables:
            if columns := [name for name in hinted(table.columns, role) if not names_people(name)]:
                return table, columns[0]
    roles = suggest_roles(tables[0])
    return tables[0], next(iter(roles.text), roles.item or tables[0].columns[-1])


def suggest_identity(table: Table) -> list[str]:
    """The columns in which duplicate rows agree. A text that was posted twice has two IDs."""
    sample = table.head(2000)
    profiles = [_profile(name, sample[name]) for name in table.columns]
    numbered = [p.name for p in profiles if p.words < 2 and p.distinct == len(sample) and name_words(p.name) & _SERIAL]
    return [name for name in table.columns if name not in numbered or not any(p.is_prose for p in profiles)]


def suggest_join(table: Table, other: Table, item: str | None) -> tuple[str, str]:
    """The column of each file that most likely holds the same IDs."""
    ours, theirs = table.head(_SAMPLE_ROWS), other.head(_SAMPLE_ROWS)
    keys = {name: pc.unique(theirs[name]) for name in other.columns[:50]}

    def merit(pair: tuple[str, str]) -> tuple[bool, float, bool]:
        left, right = pair
        values = pc.unique(ours[left])
        shared = pc.sum(pc.is_in(values, keys[right].cast(values.type))).as_py()
        return left == item and shared > 0, shared * len(keys[right]), name_words(left) == name_words(right)

    return max(((left, right) for left in table.columns[:50] for right in keys), key=merit)
