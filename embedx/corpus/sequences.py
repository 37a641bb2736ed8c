"""The Sequences recipe: the IDs in a homework, a student's history or a basket are a sentence."""

from pathlib import Path

import pyarrow as pa

from embedx import arrays
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE
from embedx.corpus.details import commonest_values, describing_columns
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import Sequences
from embedx.datasets import sql
from embedx.datasets.ordering import sort_key
from embedx.datasets.selection import Rows
from embedx.datasets.tags import suggest_separator, tag_list
from embedx.embedding.tagged import Tagged
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, Step


def write_sequences(rows: Rows, recipe: Sequences, folder: Path, progress: Progress) -> Draft:
    if rows.column(recipe.item) == rows.column(recipe.group):
        raise EmbedxError(f"{quoted(recipe.item)} cannot be both the item and the group. Choose two different columns.")
    if recipe.order and recipe.unordered:
        raise EmbedxError("A set has no order. Choose a column to order by, or unordered sets, but not both.")
    database = rows.database
    events, left_out = _events(rows, recipe, progress)
    for table, key, order in (("items", "item", "count(*) DESC, min(place)"), ("groups", "owner", "min(place)")):
        numbered = f"{key}, count(*) AS n, (row_number() OVER (ORDER BY {order}) - 1)::INTEGER AS id"
        statement = f"CREATE TEMP TABLE {table} AS SELECT {numbered} FROM {events} GROUP BY {key}"
        sql.run(database, statement, f"Counting the {table}", progress)
    items = database.sql("SELECT item, n FROM items ORDER BY id").to_arrow_table()
    lengths = arrays.to_numpy(database.sql("SELECT n FROM groups ORDER BY id").to_arrow_table()["n"])
    arrays.offsets_of(lengths).tofile(folder / OFFSETS_FILE)
    _write_tokens(database, events, int(lengths.sum()), folder, progress)
    return Draft(
        items["item"].combine_chunks(),
        arrays.to_numpy(items["n"]),
        _details(rows, recipe, len(items), progress),
        left_out,
        f"Every {quoted(recipe.group)} has only one row, so no two items are ever seen together. "
        "Group by a column whose values repeat, such as the student or the homework.",
        recipe.unordered,
        _parts(rows, recipe.item, recipe.tags, len(items)) if recipe.tags else None,
    )


def _events(rows: Rows, recipe: Sequences, progress: Progress) -> tuple[str, dict[str, int]]:
    """A subquery of the usable (place, item, owner, moment), and the rows left out by reason."""
    progress(Step("Checking the rows"))
    moment = sort_key(rows, recipe.order, recipe.dates) if recipe.order else "0"
    every = rows.query(item=rows.cell(recipe.item), owner=rows.cell(recipe.group), moment=moment)
    no_item, no_group, no_order, usable = sql.one_row(
        rows.database,
        f"""SELECT countif(item ISNULL), countif(item NOTNULL AND owner ISNULL),
                   countif(item NOTNULL AND owner NOTNULL AND moment ISNULL),
                   countif(item NOTNULL AND owner NOTNULL AND moment NOTNULL) FROM {every}""",
    )
    left_out = {f"no {recipe.order}": no_order} | {f"no {recipe.item}": no_item, f"no {recipe.group}": no_group}
    if not usable:
        raise EmbedxError("No row has a value in every chosen column. Choose columns that are filled in.")
    events = f"(FROM {every} WHERE item NOTNULL AND owner NOTNULL AND moment NOTNULL)"
    if recipe.unordered:
        once = f"SELECT min(place) AS place, item, owner, 0 AS moment FROM {events} GROUP BY item, owner"
        sql.run(rows.database, f"CREATE TEMP TABLE members AS {once}", "Forming the sets", progress)
        left_out["repeated within a set"] = usable - sql.one_row(rows.database, "SELECT count(*) FROM members")[0]
        events = "members"
    return events, left_out


def _write_tokens(database: sql.Connection, events: str, total: int, folder: Path, progress: Progress) -> None:
    progress(Step("Putting the items in order"))
    ordered = f"""SELECT items.id FROM {events} JOIN items USING (item) JOIN groups USING (owner)
                  ORDER BY groups.id, moment, place"""
    with (folder / TOKENS_FILE).open("wb") as file:
        for batch in database.sql(ordered).to_arrow_reader(1 << 20):
            file.write(arrays.to_numpy(batch["id"]).data)
            progress(Step("Writing the sentences", file.tell() / 4 / total))


def _details(rows: Rows, recipe: Sequences, items: int, progress: Progress) -> dict[str, pa.Array]:
    progress(Step("Collecting the item details"))
    columns = suggested_details(rows, recipe) if recipe.details is None else map(rows.column, recipe.details)
    return {column: _detail(rows, recipe.item, column, items) for column in columns}


def _detail(rows: Rows, item: str, column: str, items: int) -> pa.Array:
    pairs = rows.query(item=rows.cell(item), value=rows.cell(column))
    return commonest_values(rows.database, f"(SELECT id, value, 1 AS n FROM {pairs} JOIN items USING (item))", items)


def _parts(rows: Rows, item: str, column: str, items: int) -> pa.Array:
    rows.database.register("cells", pa.table({"cell": _detail(rows, item, column, items)}))
    tags = rows.database.execute(f"SELECT {tag_list('cell', suggest_separator(rows, column))} FROM cells").fetchall()
    ids = rows.database.execute("SELECT item FROM items ORDER BY id").fetchall()
    return pa.array(Tagged(tuple(sorted(own or ())), item=id).parts for (own,), (id,) in zip(tags, ids, strict=True))


def suggested_details(rows: Rows, recipe: Sequences) -> list[str]:
    item = rows.column(recipe.item)
    certain = rows.joined_columns if recipe.join and rows.column(recipe.join.left) == item else []
    used = {rows.column(column) for column in (item, recipe.group, recipe.order) if column} | set(certain)
    return certain + describing_columns(rows, item, [column for column in rows.columns if column not in used])
