"""Item details: for each item, the commonest value of a column."""

import pyarrow as pa

from embedx.datasets import sql
from embedx.datasets.names import hinted, names_people
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, quoted

_SAMPLE_ROWS = 200_000
_MOST_COLUMNS = 60


def describing_columns(rows: Rows, item: str, candidates: list[str]) -> list[str]:
    """The candidates whose value follows from the item.

    This keeps what belongs to a row, such as a student's name or mark, out of the model and its exports.
    """
    return [column for column in impersonal(candidates)[:_MOST_COLUMNS] if _follows_from(rows, item, column)]


def impersonal(columns: list[str]) -> list[str]:
    return [column for column in columns if not names_people(column)]


def label_of(chosen: str | None, details: dict[str, pa.Array]) -> str | None:
    """The detail that names the items. "chapter name" names a chapter: an item's name is mostly its own."""
    if chosen is None:
        filled = {name: details[name].drop_null() for name in hinted(list(details), "name")}
        return next((name for name, values in filled.items() if len(values.unique()) > len(values) / 2), None)
    if chosen and chosen not in details:
        raise EmbedxError(f"{quoted(chosen)} is not among the item details. Add it there to use it as the name.")
    return chosen or None


def _follows_from(rows: Rows, item: str, column: str) -> bool:
    """Do two rows agree much more often when they share the item than when they do not?"""
    pairs = rows.query(item=rows.cell(item), value=rows.cell(column))
    together, anyhow, tested = sql.one_row(
        rows.database,
        f"""WITH cells AS MATERIALIZED (
                SELECT item, value, count(*) AS n
                FROM (FROM {pairs} WHERE place < {_SAMPLE_ROWS}) WHERE item NOTNULL AND value NOTNULL GROUP BY ALL)
            SELECT
                (SELECT sum(same / (n - 1)) / sum(n)
                 FROM (SELECT sum(n * (n - 1)) AS same, sum(n) AS n FROM cells GROUP BY item) WHERE n > 1),
                (SELECT sum(n * n) / sum(n) ** 2 FROM (SELECT sum(n) AS n FROM cells GROUP BY value)),
                (SELECT sum(n) FILTER (n > 1) / sum(n) FROM (SELECT sum(n) AS n FROM cells GROUP BY item))""",
    )
    return together is not None and tested >= 0.5 and together - anyhow > 0.75 * (1 - anyhow)


def commonest_values(database: sql.Connection, tallies: str, items: int) -> pa.Array:
    """One value for each id below `items`, from a subquery of (id, value, n). Ties go by the alphabet."""
    query = f"""
        WITH totals AS (SELECT id, value, sum(n) AS n FROM {tallies} WHERE value NOTNULL GROUP BY ALL),
             best AS (SELECT id, first(value ORDER BY n DESC, value) AS value FROM totals GROUP BY id)
        SELECT value FROM range({items}) r(id) LEFT JOIN best USING (id) ORDER BY id"""
    return database.sql(query).to_arrow_table()["value"].combine_chunks()
