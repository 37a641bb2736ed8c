"""Recipes: plain data that says how rows become sentences."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from embedx.datasets.ordering import DateOrder
from embedx.datasets.selection import Filter, Join


@dataclass(frozen=True, kw_only=True)
class Recipe:
    kind: ClassVar[str]
    where: tuple[Filter, ...] = ()
    join: Join | None = None
    details: tuple[str, ...] | None = None  # None: the columns that describe the items
    label: str | None = None  # the detail that names the items; None: suggested; "": no names

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self)}

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> "Recipe":
        values: dict[str, Any] = {key: tuple(v) if isinstance(v, list) else v for key, v in stored.items()}
        values["where"] = tuple(Filter(**rule | {"values": tuple(rule["values"])}) for rule in values["where"])
        values["join"] = values["join"] and Join(**values["join"])
        return KINDS[values.pop("kind")](**values)


@dataclass(frozen=True, kw_only=True)
class Text(Recipe):
    """The words of a row's chosen columns are a sentence."""

    kind = "text"
    columns: tuple[str, ...] = ("text",)


@dataclass(frozen=True, kw_only=True)
class Sequences(Recipe):
    """The IDs in one group are a sentence: by `order`, else in the file's order, or as a set."""

    kind = "sequences"
    item: str
    group: str
    order: str | None = None
    unordered: bool = False
    dates: DateOrder | None = None  # which comes first in 03/04/2026
    tags: str | None = None  # the column of tags that each item is built from, beside its ID


KINDS: dict[str, type[Recipe]] = {recipe.kind: recipe for recipe in (Text, Sequences)}
