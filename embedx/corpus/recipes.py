"""Recipes: plain data that says how rows become sentences."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from embedx.corpus.cleaning import Cleaning
from embedx.datasets.filters import Filter
from embedx.datasets.joins import Join
from embedx.datasets.ordering import DateOrder


@dataclass(frozen=True, kw_only=True)
class Recipe:
    kind: ClassVar[str] = "rows"  # by itself, it only chooses rows
    join: Join | None = None
    where: tuple[Filter, ...] = ()
    distinct: tuple[str, ...] | None = None  # drop the rows that repeat these columns; (): all columns
    sample: float = 1.0  # the share of groups, or else of rows, to keep
    dates: DateOrder | None = None  # which comes first in 03/04/2026
    details: tuple[str, ...] | None = None  # None: the columns that describe the items
    label: str | None = None  # the detail that names the items; None: suggested; "": no names

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "Recipe":
        values = frozen(stored)
        values["where"] = tuple(Filter(**rule) for rule in values["where"])
        for name, nested in {"join": Join, "cleaning": Cleaning, "marking": Marking}.items():
            if values.get(name):
                values[name] = nested(**values[name])
        return KINDS[values.pop("kind")](**values)


def frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: frozen(inner) for key, inner in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class Marking:
    """The column of outcomes, and what its values mean."""

    column: str
    meanings: tuple[tuple[str, str], ...] = ()  # (value, meaning), where the user decided
    pass_mark: float = 0.5
    out_of: float | None = None  # for bare numbers; None: judged from the highest


@dataclass(frozen=True, kw_only=True)
class Text(Recipe):
    """The words of a row's chosen columns are a sentence."""

    kind = "text"
    columns: tuple[str, ...] = ("text",)
    cleaning: Cleaning = field(default_factory=Cleaning)


@dataclass(frozen=True, kw_only=True)
class Documents(Text):
    """The same sentences, but each row gets a vector: by LSA, or from the word model with this id."""

    kind = "documents"
    word_model: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sequences(Recipe):
    """The IDs in one group are a sentence: by `order`, else in the file's order, or as a set."""

    kind = "sequences"
    item: str
    group: str
    order: str | None = None
    unordered: bool = False
    tags: str | None = None  # the column of tags that each item is built from, beside its ID
    separator: str | None = None  # of those tags, as in TagSets
    marking: Marking | None = None  # gives the share correct; None: a column that clearly holds outcomes, if any


@dataclass(frozen=True, kw_only=True)
class Interactions(Sequences):
    """Each answer is a token made of its question's tags and its outcome, and with `own_id` or no tags, its ID."""

    kind = "interactions"
    marking: Marking
    own_id: bool = False


@dataclass(frozen=True, kw_only=True)
class Results(Sequences):
    """Items are alike when the same students got them right."""

    kind = "results"
    marking: Marking


@dataclass(frozen=True, kw_only=True)
class TagSets(Recipe):
    """One row's tags are an unordered sentence."""

    kind = "tags"
    column: str
    separator: str | None = None  # a key of datasets.tags.SEPARATORS; None: suggested


KINDS: dict[str, type[Recipe]] = {r.kind: r for r in (Text, Documents, Sequences, Interactions, Results, TagSets)}
