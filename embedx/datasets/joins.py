"""Join a second table of details, and say how well it fits."""

from dataclasses import dataclass

from embedx.datasets import sql
from embedx.datasets.rows import Rows, column_named, tidy
from embedx.datasets.table import Table
from embedx.errors import EmbedxError, counted, listing, quoted


@dataclass(frozen=True)
class Join:
    table: str  # the second file's id within the dataset
    left: str
    right: str


def join(rows: Rows, other: Table, left: str, right: str) -> None:
    """A join never doubles a row, because its keys are made unique first."""
    right = column_named(right, other.columns, other.source)
    fields = {name: field for name, field in other.fields.items() if name != right}
    lists = "".join(f", list_distinct(list({tidy(field)})) AS {field}" for field in fields.values())
    rows.database.execute(
        f"CREATE TEMP TABLE choices AS SELECT {tidy(other.fields[right])} AS key{lists} "
        f"FROM {other.sql} WHERE key IS NOT NULL GROUP BY key"
    )
    values = "".join(f", if(len({field}) = 1, {field}[1], NULL) AS {field}" for field in fields.values())
    rows.database.execute(f"CREATE TEMP TABLE joined AS SELECT key{values} FROM choices")
    rows.widen(left, fields)
    for name, field in fields.items():
        _note_conflicts(rows, name, field, other.source)


def _note_conflicts(rows: Rows, name: str, field: str, source: str) -> None:
    number, key, values = sql.one_row(
        rows.database, f"SELECT count(*), min(key), arg_min({field}, key) FROM choices WHERE len({field}) > 1"
    )
    if number:
        others = f" The same goes for {counted(number - 1, 'other')}." if number > 1 else ""
        rows.notes.append(
            f"In {quoted(source)}, {quoted(key)} has {len(values)} values of {quoted(name)}: "
            f"{listing(sorted(values))}. It is left empty until that file gives only one.{others}"
        )


def check_join(rows: Rows, other: Table, left: str, right: str) -> None:
    """Note the keys without a partner on either side, and refuse a join that matches nothing."""
    rows.database.execute(
        f"CREATE TEMP TABLE keys AS SELECT DISTINCT key FROM {rows.query(key=rows.cell(left))} WHERE key NOTNULL"
    )
    ours, theirs = "(FROM keys ANTI JOIN joined USING (key))", "(FROM joined ANTI JOIN keys USING (key))"
    lost, example = sql.one_row(rows.database, f"SELECT count(*), min(key) FROM {ours}")
    unused, spare = sql.one_row(rows.database, f"SELECT count(*), min(key) FROM {theirs}")
    near = rows.database.execute(
        f"SELECT a.key, b.key FROM {ours} a JOIN {theirs} b ON {_loose('a.key')} = {_loose('b.key')} "
        "ORDER BY ALL LIMIT 1"
    ).fetchall()
    hint = f" Some differ only in spelling, such as {quoted(near[0][0])} against {quoted(near[0][1])}." if near else ""
    if lost == sql.one_row(rows.database, "SELECT count(*) FROM keys")[0]:
        raise EmbedxError(
            f"No value of {quoted(left)} occurs in {quoted(right)} of {quoted(other.source)}.{hint} "
            "Choose two columns that hold the same IDs, spelled the same way."
        )
    if lost:
        rows.notes.append(
            f"{quoted(other.source)} has no row for {counted(lost, 'value')} of {quoted(left)}, "
            f"such as {quoted(example)}.{hint}"
        )
    if unused:
        rows.notes.append(
            f"{counted(unused, 'ID')} in {quoted(other.source)}, such as {quoted(spare)}, matched none of the rows."
        )


def _loose(key: str) -> str:
    """SQL for a key without case, leading zeros or a trailing .0."""
    return rf"regexp_replace(lower({key}), '^0+\B|[.,]0+$', '', 'g')"
