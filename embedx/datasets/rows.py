"""SQL over a table's rows, as joins and filters widen and narrow them."""

from collections.abc import Sequence

from embedx.datasets import sql
from embedx.datasets.cells import digest, tidy
from embedx.datasets.layout import folded
from embedx.datasets.table import Table
from embedx.errors import EmbedxError, listing, quoted
from embedx.files import unique_name


def column_named(name: str, columns: list[str], source: str) -> str:
    """The column that the user means, forgiving case and stray spaces."""
    alike = [column for column in columns if folded(column) == folded(name)]
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise EmbedxError(f"{quoted(source)} has no column {quoted(name)}. Its columns are {listing(columns, most=30)}.")


class Rows:
    def __init__(self, database: sql.Connection, table: Table) -> None:
        self.database = database
        self.table = table
        self.notes: list[str] = []
        self.joined_columns: list[str] = []
        self._cells = {name: f"t.{field}" for name, field in table.fields.items()}
        self.left_out: dict[str, int] = {}
        self.join_key: str | None = None  # the column that the temporary table `joined` is matched on
        self._count = table.rows
        self._condition = "true"

    @property
    def columns(self) -> list[str]:
        return list(self._cells)

    def column(self, name: str) -> str:
        return column_named(name, self.columns, self.table.source)

    def raw(self, column: str) -> str:
        return self._cells[self.column(column)]

    def cell(self, column: str) -> str:
        return tidy(self.raw(column))

    def fingerprint(self, columns: Sequence[str]) -> str:
        """A hash that is equal for rows that agree in these columns."""
        stored = {f"t.{field}": f"t.{own}" for field, own in self.table.digests.items()}
        return f"hash({', '.join(stored.get(raw) or digest(raw) for raw in map(self.raw, columns))})"

    def filled(self, column: str) -> str:
        """The same as `cell NOTNULL`, but it trims only the cells that may be blank."""
        raw = self.raw(column)
        return f"coalesce(({raw} >= '!' AND {raw} < '~') OR trim({raw}) <> '', false)"

    def text(self, columns: tuple[str, ...]) -> str:
        return f"concat_ws(' ', {', '.join(map(self.raw, columns))})"

    def query(self, **expressions: str) -> str:
        """A subquery with these named expressions, and `place`, the row's position in the file."""
        selected = "".join(f", {expression} AS {name}" for name, expression in expressions.items())
        source = f"{self.table.sql} t"
        if self.join_key and "j.c" in selected + self._condition:  # DuckDB would join even if no column is used
            source += f" LEFT JOIN joined j ON {self.cell(self.join_key)} = j.key"
        return f"(SELECT t.file_row_number AS place{selected} FROM {source} WHERE {self._condition})"

    def count(self) -> int:
        return self._count

    def narrow(self, condition: str, reason: str) -> bool:
        """Keep the rows that meet the condition, and count the others. If none would be left, returns False instead."""
        before, self._condition = self._condition, f"{self._condition} AND {condition}"
        left = sql.one_row(self.database, f"SELECT count(*) FROM {self.query()}")[0]
        if not left:
            self._condition = before
            return False
        self.left_out[reason], self._count = self.left_out.get(reason, 0) + self._count - left, left
        return True

    def widen(self, key: str, fields: dict[str, str]) -> None:
        """Add columns of the temporary table `joined`, which has one row for each key."""
        self.join_key = self.column(key)
        for name, field in fields.items():
            self.joined_columns.append(unique_name(name, self._cells))
            self._cells[self.joined_columns[-1]] = f"j.{field}"

    def commonest(self, column: str, most: int) -> list[str]:
        values = self.query(v=f"coalesce({self.cell(column)}, '')")
        query = f"SELECT v FROM {values} GROUP BY v ORDER BY count(*) DESC, v LIMIT {most}"
        return [value for (value,) in self.database.execute(query).fetchall()]
