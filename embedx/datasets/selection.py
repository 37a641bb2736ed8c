"""The rows that a recipe works on: a table, joined to its details and filtered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from embedx.datasets import sql
from embedx.datasets.table import Table
from embedx.errors import EmbedxError, counted, listing, quoted
from embedx.files import unique_name


@dataclass(frozen=True)
class Filter:
    """Keep the rows whose cell is one of `values`, or with `exclude` all others. An empty cell is ""."""

    column: str
    values: tuple[str, ...]
    exclude: bool = False


@dataclass(frozen=True)
class Join:
    table: str  # the second file's id within the dataset
    left: str
    right: str


def tidy(field: str) -> str:
    """SQL for a cell as it is compared: without surrounding space, accents composed, NULL when empty."""
    return f"nullif(nfc_normalize(trim({field})), '')"


def column_named(name: str, columns: list[str], source: str) -> str:
    """The column that the user means, forgiving case and stray spaces."""
    alike = [column for column in columns if column.casefold() == " ".join(name.split()).casefold()]
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise EmbedxError(f"{quoted(source)} has no column {quoted(name)}. Its columns are {listing(columns, most=30)}.")


class Rows:
    """SQL over the selected rows. A join never doubles a row, because its keys are made unique first."""

    def __init__(self, database: sql.Connection, table: Table) -> None:
        self.database = database
        self.table = table
        self.notes: list[str] = []
        self.joined_columns: list[str] = []
        self._cells = {name: f"t.{field}" for name, field in table.fields.items()}
        self._source = f"{table.sql} t"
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

    def query(self, **expressions: str) -> str:
        """A subquery with these named expressions, and `place`, the row's position in the file."""
        selected = "".join(f", {expression} AS {name}" for name, expression in expressions.items())
        return f"(SELECT t.file_row_number AS place{selected} FROM {self._source} WHERE {self._condition})"

    def count(self) -> int:
        return sql.one_row(self.database, f"SELECT count(*) FROM {self.query()}")[0]

    def commonest(self, column: str, most: int) -> list[str]:
        values = self.query(v=f"coalesce({self.cell(column)}, '')")
        query = f"SELECT v FROM {values} GROUP BY v ORDER BY count(*) DESC, v LIMIT {most}"
        return [value for (value,) in self.database.execute(query).fetchall()]

    def keep(self, rule: Filter) -> None:
        cell = self.cell(rule.column)
        before, values = self._condition, ", ".join(f"coalesce({tidy(sql.literal(v))}, '')" for v in rule.values)
        self._condition += f" AND coalesce({cell}, '') {'NOT IN' if rule.exclude else 'IN'} ({values})"
        if not self.database.execute(f"FROM {self.query()} LIMIT 1").fetchall():
            self._condition = before
            raise EmbedxError(
                f"The filter on {quoted(rule.column)} leaves no rows. "
                f"That column holds values such as {listing(self.commonest(rule.column, 5))}; change the filter."
            )

    def join(self, other: Table, left: str, right: str) -> None:
        key, right = self.cell(left), column_named(right, other.columns, other.source)
        fields = {name: field for name, field in other.fields.items() if name != right}
        lists = "".join(f", list_distinct(list({tidy(field)})) AS {field}" for field in fields.values())
        self.database.execute(
            f"CREATE TEMP TABLE choices AS SELECT {tidy(other.fields[right])} AS key{lists} "
            f"FROM {other.sql} WHERE key IS NOT NULL GROUP BY key"
        )
        values = "".join(f", if(len({field}) = 1, {field}[1], NULL) AS {field}" for field in fields.values())
        self.database.execute(f"CREATE TEMP TABLE joined AS SELECT key{values} FROM choices")
        self._source += f" LEFT JOIN joined j ON {key} = j.key"
        for name, field in fields.items():
            self._note_conflicts(name, field, other.source)
            self.joined_columns.append(unique_name(name, self._cells))
            self._cells[self.joined_columns[-1]] = f"j.{field}"

    def _note_conflicts(self, name: str, field: str, source: str) -> None:
        number, key, values = sql.one_row(
            self.database, f"SELECT count(*), min(key), arg_min({field}, key) FROM choices WHERE len({field}) > 1"
        )
        if number:
            others = f" The same goes for {counted(number - 1, 'other')}." if number > 1 else ""
            self.notes.append(
                f"In {quoted(source)}, {quoted(key)} has {len(values)} values of {quoted(name)}: "
                f"{listing(sorted(values))}. It is left empty until that file gives only one.{others}"
            )

    def check_join(self, other: Table, left: str, right: str) -> None:
        """Note the keys without a partner on either side, and refuse a join that matches nothing."""
        self.database.execute(
            f"CREATE TEMP TABLE keys AS SELECT DISTINCT key FROM {self.query(key=self.cell(left))} WHERE key NOTNULL"
        )
        ours, theirs = "(FROM keys ANTI JOIN joined USING (key))", "(FROM joined ANTI JOIN keys USING (key))"
        lost, example = sql.one_row(self.database, f"SELECT count(*), min(key) FROM {ours}")
        unused, spare = sql.one_row(self.database, f"SELECT count(*), min(key) FROM {theirs}")
        near = self.database.execute(
            f"SELECT a.key, b.key FROM {ours} a JOIN {theirs} b ON {_loose('a.key')} = {_loose('b.key')} "
            "ORDER BY ALL LIMIT 1"
        ).fetchall()
        hint = (
            f" Some differ only in spelling, such as {quoted(near[0][0])} against {quoted(near[0][1])}." if near else ""
        )
        if lost == sql.one_row(self.database, "SELECT count(*) FROM keys")[0]:
            raise EmbedxError(
                f"No value of {quoted(left)} occurs in {quoted(right)} of {quoted(other.source)}.{hint} "
                "Choose two columns that hold the same IDs, spelled the same way."
            )
        if lost:
            self.notes.append(
                f"{quoted(other.source)} has no row for {counted(lost, 'value')} of {quoted(left)}, "
                f"such as {quoted(example)}.{hint}"
            )
        if unused:
            self.notes.append(
                f"{counted(unused, 'ID')} in {quoted(other.source)}, such as {quoted(spare)}, matched none of the rows."
            )


def _loose(key: str) -> str:
    """SQL for a key without case, leading zeros or a trailing .0."""
    return rf"regexp_replace(lower({key}), '^0+\B|[.,]0+$', '', 'g')"


@contextmanager
def select(
    table: Table, where: tuple[Filter, ...] = (), join: Join | None = None, other: Table | None = None
) -> Iterator[Rows]:
    with sql.connect(table.folder) as database:
        rows = Rows(database, table)
        if join and other:
            rows.join(other, join.left, join.right)
        for rule in where:
            rows.keep(rule)
        if join and other:
            rows.check_join(other, join.left, join.right)
        yield rows
