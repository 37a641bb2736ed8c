"""Item details: for each item, the commonest value of a column."""

import pyarrow as pa

from embedx.datasets import sql
from embedx.datasets.rows import Rows

_SAMPLE_ROWS = 200_000
_MOST_COLUMNS = 60


def describing_columns(rows: Rows, item: str, candidates: list[str]) -> list[str]:
    """The candidates whose value follows from the item.

    This keeps what belongs to a row, such as a student's name or mark, out of the model and its exports.
    """
    return [column for column in candidates[:_MOST_COLUMNS] if _follows_from(rows, item, column)]


def _follows_from(rows: Rows, item: str, column: str) -> bool:
    """Do two rows agree much more often when they share the item than when they do not?"""
    pairs = rows.query(item=rows.cell(item), value=rows.cell(column))
    together, anyhow = sql.one_row(
        rows.database,
        f"""WITH cells AS MATERIALIZED (
                SELECT item, value, count(*) AS n
                FROM (FROM {pairs} WHERE place < {_SAMPLE_ROWS}) WHERE item NOTNULL AND value NOTNULL GROUP BY ALL)
            SELECT
                (SELECT sum(same / (n - 1)) / sum(n)
                 FROM (SELECT sum(n * (n - 1)) AS same, sum(n) AS n FROM cells GROUP BY item) WHERE n > 1),
                (SELECT sum(n * n) / sum(n) ** 2 FROM (SELECT sum(n) AS n FROM cells GROUP BY value))""",
    )
    return together is not None and together - anyhow > 0.75 * (1 - anyhow)


def commonest_values(database: sql.Connection, tallies: str, items: int) -> pa.Array:
    """One value for each id below `items`, from a subquery of (id, value, n). Ties go by the alphabet."""
    query = f"""
        WITH totals AS (SELECT id, value, sum(n) AS n FROM {tallies} WHERE value NOTNULL GROUP BY ALL),
             best AS (SELECT id, first(value ORDER BY n DESC, value) AS value FROM totals GROUP BY id)
        SELECT value FROM range({items}) r(id) LEFT JOIN best USING (id) ORDER BY id"""
    return database.sql(query).to_arrow_table()["value"].combine_chunks()
