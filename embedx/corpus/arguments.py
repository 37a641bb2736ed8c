"""Make a recipe from the arguments of the command line and the Python API."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from embedx.corpus.recipes import Recipe, Sequences, Text
from embedx.datasets.roles import suggest_roles
from embedx.datasets.selection import Filter, Join
from embedx.datasets.table import Table
from embedx.errors import EmbedxError, listing, quoted


def names(given: str | Sequence[str] | None) -> tuple[str, ...] | None:
    return None if given is None else (given,) if isinstance(given, str) else tuple(given)


def filters(where: str | Sequence[str] | Mapping[str, object]) -> tuple[Filter, ...]:
    """`COL=VALUE` or `COL!=VALUE`. Several values for one column mean any of them."""
    if isinstance(where, Mapping):
        return tuple(
            Filter(column, tuple(map(str, value if isinstance(value, list | tuple | set) else [value])))
            for column, value in where.items()
        )
    values: dict[tuple[str, bool], list[str]] = {}
    for rule in names(where) or ():
        column, equals, value = rule.partition("=")
        if not (column and equals):
            raise EmbedxError(f"The filter {quoted(rule)} must have the form COLUMN=VALUE or COLUMN!=VALUE.")
        values.setdefault((column.removesuffix("!"), column.endswith("!")), []).append(value)
    return tuple(Filter(column, tuple(listed), exclude) for (column, exclude), listed in values.items())


def join(table: str, on: str) -> Join:
    """`on` is `LEFT=RIGHT`, or one name that both files use."""
    left, _, right = on.partition("=")
    return Join(table, left, right or left)


def recipe(
    table: Table,
    text: tuple[str, ...] | None,
    item: str | None,
    group: str | None,
    order: str | None,
    unordered: bool,
    dates: Any,
    tags: str | None,
    shared: dict[str, Any],
) -> Recipe:
    if dates not in (None, "day", "month"):
        raise EmbedxError(f"dates is {dates!r}; it must be “day” or “month”, whichever comes first.")
    if item or group or order or unordered:
        if text:
            raise EmbedxError("Give either --text for words, or --item and --group for IDs, but not both.")
        if not (item and group):
            raise EmbedxError(f"Sequences need both --item and --group. {_suggestion(table)}")
        return Sequences(item=item, group=group, order=order, unordered=unordered, dates=dates, tags=tags, **shared)
    if text or len(table.columns) == 1:
        return Text(columns=text or tuple(table.columns), **shared)
    raise EmbedxError(f"{quoted(table.source)} has several columns, so say which to learn from. {_suggestion(table)}")


def _suggestion(table: Table) -> str:
    roles = suggest_roles(table)
    flags = [("item", roles.item), ("group", roles.group), ("order", roles.order)]
    flags += [("text", column) for column in roles.text if not roles.item]
    guess = " ".join(f"--{flag} {shlex.quote(column)}" for flag, column in flags if column)
    return f"Try {guess or '--text COLUMN, or --item COLUMN --group COLUMN'}; the columns are {listing(table.columns)}."
