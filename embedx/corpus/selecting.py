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
