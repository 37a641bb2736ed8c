"""Rows as events: an item, in a group, at a moment, with an outcome. What the recipes for IDs have in common.

The table is read to count the kinds of event, to count the groups, and to put the events in order. Tags, outcomes
and joined details are worked out from the kinds, which are few.
"""

from pathlib import Path

import pyarrow as pa

from embedx import arrays
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE
from embedx.corpus.details import commonest_values, describing_columns, impersonal
from embedx.corpus.marks import outcome_cell
from embedx.corpus.recipes import Sequences
from embedx.datasets import sql
from embedx.datasets.limits import check_vocabulary
from embedx.datasets.ordering import sort_key
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step


class Events:
    """Makes the temporary tables `kinds(item, value, n, place)` and `items(id, item, n)`, the commonest item first."""

    def __init__(self, rows: Rows, recipe: Sequences, progress: Progress) -> None:
        if rows.column(recipe.item) == rows.column(recipe.group):
            raise EmbedxError(f"{quoted(recipe.item)} cannot be both the item and the group. Choose two columns.")
        if recipe.order and recipe.unordered:
            raise EmbedxError("A set has no order. Choose a column to order by, or unordered sets, but not both.")
        self.rows, self.recipe, self.progress, self.database = rows, recipe, progress, rows.database
        self._details: dict[str, pa.Array] = {}
        progress(Step("Checking the order"))
        every = rows.query(
            item=rows.cell(recipe.item),
            owner=rows.cell(recipe.group),
            value=outcome_cell(rows, recipe.marking),
            filled=rows.filled(recipe.order) if recipe.order else "true",
            moment=sort_key(rows, recipe.order, recipe.dates) if recipe.order else "0",
        )
        self.usable = f"(FROM {every} WHERE item NOTNULL AND owner NOTNULL AND filled)"
        self._count_kinds(every)
        if recipe.unordered:
            self._drop_repeats()
        numbered = "(row_number() OVER (ORDER BY sum(n) DESC, min(place)) - 1)::INTEGER AS id"
        self.database.execute(
            f"CREATE TEMP TABLE items AS SELECT {numbered}, item, sum(n)::BIGINT AS n FROM kinds GROUP BY item"
        )
        self.size = sql.one_row(self.database, "SELECT count(*) FROM items")[0]
        check_vocabulary(self.size)

    def _count_kinds(self, every: str) -> None:
        fault = "CASE WHEN item ISNULL THEN 0 WHEN owner ISNULL THEN 1 WHEN NOT filled THEN 2 END AS fault"
        counted = f"SELECT item, value, {fault}, count(*) AS n, min(place) AS place FROM {every} GROUP BY ALL"
        sql.run(self.database, f"CREATE TEMP TABLE kinds AS {counted}", "Counting the items", self.progress)
        faults = dict(self.database.execute("SELECT fault, sum(n) FROM kinds GROUP BY fault ORDER BY fault").fetchall())
        if not faults.pop(None, 0):
            raise EmbedxError("No row has a value in every chosen column. Choose columns that are filled in.")
        for index, number in faults.items():
            self.rows.left_out[f"no {(self.recipe.item, self.recipe.group, self.recipe.order)[index]}"] = number
        self.database.execute("DELETE FROM kinds WHERE fault NOTNULL")

    def _drop_repeats(self) -> None:
        """A set holds an item once. Its first row stands for it."""
        before = sql.one_row(self.database, "SELECT sum(n) FROM kinds")[0]
        once = "SELECT min(place) AS place, item, owner, arg_min(value, e.place) AS value, 0 AS moment"
        sql.run(
            self.database,
            f"CREATE TEMP TABLE members AS {once} FROM {self.usable} e GROUP BY item, owner",
            "Forming the sets",
            self.progress,
        )
        self.database.execute(
            "CREATE OR REPLACE TEMP TABLE kinds AS "
            "SELECT item, value, count(*) AS n, min(place) AS place FROM members GROUP BY ALL"
        )
        self.rows.left_out["repeated within a set"] = before - sql.one_row(self.database, "SELECT sum(n) FROM kinds")[0]
        self.usable = "members"

    def write(self, folder: Path, tokens: str, **extra: str) -> None:
        """Write the sentences. `tokens` is a table of (item, value, id); `extra` maps more of its columns to files."""
        numbered = "owner, count(*) AS n, (row_number() OVER (ORDER BY min(place)) - 1)::INTEGER AS id"
        statement = f"CREATE TEMP TABLE groups AS SELECT {numbered} FROM {self.usable} GROUP BY owner"
        sql.run(self.database, statement, "Counting the groups", self.progress)
        lengths = arrays.to_numpy(self.database.sql("SELECT n FROM groups ORDER BY id").to_arrow_table()["n"])
        arrays.offsets_of(lengths).tofile(folder / OFFSETS_FILE)
        files = {"id": TOKENS_FILE} | extra
        ordered = f"""SELECT {", ".join(f"k.{column}" for column in files)} FROM {self.usable} e
            JOIN {tokens} k USING (item, value) JOIN groups USING (owner) ORDER BY groups.id, moment, e.place"""
        batches = sql.stream(self.database, ordered, "Putting the items in order", self.progress)
        written, total = 0, int(lengths.sum())
        for batch in batches:
            for column, name in files.items():
                with (folder / name).open("ab") as file:
                    file.write(arrays.to_numpy(batch[column]).data)
            written += len(batch)
            self.progress(Step("Writing the sentences", written / total))

    def detail(self, column: str) -> pa.Array:
        """Each item's commonest value. A column of tags is asked for twice: as parts, and as a detail."""
        rows, column = self.rows, self.rows.column(column)
        if column in self._details:
            return self._details[column]
        if column in rows.joined_columns and rows.join_key == rows.column(self.recipe.item):
            tallies = f"(SELECT id, {rows.raw(column)} AS value, n FROM items JOIN joined j ON item = j.key)"
        else:
            self.progress(Step("Collecting the item details"))
            pairs = rows.query(item=rows.cell(self.recipe.item), value=rows.cell(column))
            counted = f"SELECT item, value, count(*) AS uses FROM {pairs} GROUP BY ALL"
            tallies = f"(SELECT id, value, uses AS n FROM ({counted}) JOIN items USING (item))"
        return self._details.setdefault(column, commonest_values(self.database, tallies, self.size))

    def details(self) -> dict[str, pa.Array]:
        recipe = self.recipe
        columns = (
            suggested_details(self.rows, recipe) if recipe.details is None else map(self.rows.column, recipe.details)
        )
        return {column: self.detail(column) for column in columns}


def suggested_details(rows: Rows, recipe: Sequences) -> list[str]:
    item = rows.column(recipe.item)
    certain = impersonal(rows.joined_columns) if rows.join_key == item else []
    roles = (item, recipe.group, recipe.order, recipe.marking and recipe.marking.column)
    used = {rows.column(column) for column in roles if column} | set(certain)
    return certain + describing_columns(rows, item, [column for column in rows.columns if column not in used])
