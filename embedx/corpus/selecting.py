"""The rows that a recipe works on."""

from collections.abc import Iterator
from contextlib import contextmanager

from embedx.corpus.recipes import Recipe, Sequences
from embedx.datasets import filters, joins, sql
from embedx.datasets.rows import Rows
from embedx.datasets.table import Table


@contextmanager
def select(table: Table, recipe: Recipe | None = None, joined: Table | None = None) -> Iterator[Rows]:
    """Joined, filtered, without duplicates and sampled, in that order. `joined` is the table that the join names."""
    recipe = recipe or Recipe()
    with sql.connect(table.folder) as database:
        rows = Rows(database, table)
        if recipe.join and joined:
            joins.join(rows, joined, recipe.join.left, recipe.join.right)
        for rule in recipe.where:
            filters.keep(rows, rule, recipe.dates)
        if recipe.distinct is not None:
            filters.drop_duplicates(rows, recipe.distinct)
        if recipe.sample != 1:
            filters.sample(rows, recipe.sample, recipe.group if isinstance(recipe, Sequences) else None)
        yield rows


def resolved(recipe: Recipe, rows: Rows) -> Recipe:
    """The recipe with each column spelled as the table spells it."""
    stored = recipe.to_dict()
    single = [(stored, key) for key in ("item", "group", "order", "tags", "column", "label")]
    single += [(rule, "column") for rule in (*stored["where"], stored.get("marking") or {})]
    for holder, key in [*single, (stored["join"] or {}, "left")]:
        if holder.get(key):
            holder[key] = rows.column(holder[key])
    lists = {key: list(map(rows.column, stored[key])) for key in ("columns", "details", "distinct") if stored.get(key)}
    return Recipe.from_dict(stored | lists)
