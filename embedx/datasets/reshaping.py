"""Make one table out of another: lines into columns, a gradebook into results, several files into one."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from embedx import arrays
from embedx.datasets import sql
from embedx.datasets.limits import check_columns
from embedx.datasets.outcomes import column_scales, mark_columns
from embedx.datasets.table import ROWS_FILE, Table
from embedx.errors import BadRowsError, EmbedxError, counted, listing, quoted
from embedx.files import unique_name
from embedx.progress import Progress, Step


def store(
    database: sql.Connection, table: Table, columns: list[tuple[str, str]], source: str, progress: Progress
) -> Table:
    """Replace the table's rows with these (name, SQL) columns of `source`."""
    check_columns(table.source, len(columns))
    selected = ", ".join(f"{expression} AS c{i}" for i, (_, expression) in enumerate(columns))
    fields: dict[str, str] = {}
    for i, (name, _) in enumerate(columns):
        fields[unique_name(" ".join(name.split()) or f"column {i + 1}", fields)] = f"c{i}"
    new = table.folder / "reshaped.parquet"
    sql.run(database, f"COPY (SELECT {selected} FROM {source}) TO {sql.literal(new)}", "Storing the table", progress)
    rows = database.fetchall()[0][0]
    new.replace(table.folder / ROWS_FILE)
    return replace(table, fields=fields, rows=rows)


def split_labels(database: sql.Connection, lines: Table, progress: Progress) -> Table:
    tags = r"array_to_string(regexp_extract_all(c0, '__label__(\S+)', 1), ' ')"
    text = r"trim(regexp_replace(c0, '__label__\S+\s*', '', 'g'))"
    return store(database, lines, [("text", text), ("tags", tags)], lines.sql, progress)


def split_baskets(database: sql.Connection, lines: Table, progress: Progress) -> Table:
    pattern = sql.literal(f' *"(?:[^"]|"")*"|[^\\x{ord(lines.layout.separator):02x}]+')
    cells = f"SELECT file_row_number + 1 AS basket, trim(unnest(regexp_extract_all(c0, {pattern}))) AS cell"
    item = """if(cell LIKE '"%"', replace(cell[2:-2], '""', '"'), cell)"""
    source = f"({cells} FROM {lines.sql} WHERE file_row_number >= {lines.layout.title_rows}) WHERE {item} <> ''"
    return store(database, lines, [("basket", "basket::VARCHAR"), ("item", item)], source, progress)


def split_json(database: sql.Connection, lines: Table, progress: Progress) -> Table:
    """Each key is a column. A list or an object stays JSON text."""
    valid = "if(json_valid(c0), json_type(c0) = 'OBJECT', false)"
    bad, first = sql.one_row(database, f"SELECT count(*), min(file_row_number) FROM {lines.sql} WHERE NOT {valid}")
    if bad == lines.rows:
        raise EmbedxError(f"{quoted(lines.source)} is not JSON Lines. Save it with one JSON object on each line.")
    if bad and not lines.layout.skip_bad_rows:
        raise BadRowsError(
            f"In {quoted(lines.source)}, record {first + 1} is not a JSON object ({counted(bad, 'such line')} in all). "
            "Correct the file, or choose to skip bad rows."
        )
    records = f"(FROM {lines.sql} WHERE {valid})"
    listed = f"""SELECT file_row_number AS place, unnest(k) AS key, generate_subscripts(k, 1) AS i
        FROM (SELECT *, json_keys(c0) AS k FROM {records})"""
    keys = [
        key
        for (key,) in database.execute(f"SELECT key FROM ({listed}) GROUP BY key ORDER BY min((place, i))").fetchall()
    ]
    check_columns(lines.source, len(keys))
    if not keys:
        return replace(lines, fields={}, rows=0)
    paths = ", ".join(sql.literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
    source = f"(SELECT json_extract_string(c0, [{paths}]) AS cells FROM {records})"
    table = store(database, lines, [(key, f"cells[{i + 1}]") for i, key in enumerate(keys)], source, progress)
    return replace(table, left_out=table.left_out | ({"not JSON objects": bad} if bad else {}))


def melt_gradebook(database: sql.Connection, table: Table, progress: Progress) -> Table:
    """A row for each student and exercise. The columns that are not marks together name the student."""
    head = [[cell or "" for cell in row.values()] for row in table.head(300).to_pylist()]
    found = mark_columns(table.columns, head)
    # Where the user insists, as with letter grades, the titles alone decide.
    marks = [table.columns[i] for i in (found if len(found) > 1 else mark_columns(table.columns, []))]
    if len(marks) < 2:
        raise EmbedxError(f"{quoted(table.source)} has fewer than two columns of marks, so it is not a gradebook.")
    others = [column for column in table.columns if column not in marks]
    first = table.fields[others[0]]
    # Two students can share a name, and each row is one student.
    namesake = f"row_number() OVER (PARTITION BY trim({first}) ORDER BY file_row_number)"
    student = f"coalesce(trim({first}), '') || if({namesake} > 1, ' (' || {namesake} || ')', '')"
    scales = column_scales({mark: [row[table.columns.index(mark)].strip() for row in head] for mark in marks})
    results = ", ".join(_out_of(table.fields[mark], scales.get(mark)) for mark in marks)
    cells = f"""SELECT * REPLACE ({student} AS {first}), unnest([{", ".join(map(sql.literal, marks))}]) AS exercise,
        unnest([{results}]) AS result, unnest(range({len(marks)})) AS position
        FROM {table.sql}"""
    columns = [("student" if name == "column 1" else name, table.fields[name]) for name in others]
    columns += [("exercise", "exercise"), ("result", "result")]
    melted = store(database, table, columns, f"({cells}) ORDER BY file_row_number, position", progress)
    note = f"Read as a gradebook of {counted(table.rows, 'student')} and {counted(len(marks), 'exercise')}."
    kept = f" These columns are not exercises: {listing(others[1:])}." if others[1:] else ""
    kept += " The exercises have different full marks, which are shown after a slash." * bool(scales)
    return replace(melted, notes=[*table.notes, note + kept])


def _out_of(cell: str, scale: float | None) -> str:
    is_bare = rf"regexp_full_match(trim({cell}), '\d+([.,]\d+)?')"
    return f"if({is_bare}, trim({cell}) || '/{scale:g}', {cell})" if scale else cell


def stack(tables: list[Table], folder: Path, progress: Progress) -> Table:
    """One after another, with a column that names each row's file."""
    first = tables[0]
    for table in tables:
        if set(table.columns) != set(first.columns):
            raise EmbedxError(
                f"{quoted(first.source)} and {quoted(table.source)} have different columns, so they cannot be stacked. "
                "Add the main file alone, and then the other as its item details."
            )
    rows, left_out = 0, Counter[str]()
    schema = pa.schema((f"c{i}", pa.large_string()) for i in range(len(first.columns) + 1))
    with pq.ParquetWriter(folder / ROWS_FILE, schema) as writer:
        for done, table in enumerate(tables):
            with pq.ParquetFile(table.folder / ROWS_FILE) as file:
                for batch in file.iter_batches():
                    cells = [batch[table.fields[column]].cast(pa.large_string()) for column in first.columns]
                    if first.layout.kind == "baskets" or first.layout.gradebook:  # each file has its own groups
                        cells[0] = arrays.from_texts([f"{group} (file {done + 1})" for group in cells[0].to_pylist()])
                    writer.write_batch(
                        pa.record_batch([*cells, arrays.from_texts([table.source] * len(batch))], schema)
                    )
            rows += table.rows
            left_out.update(table.left_out)
            progress(Step("Stacking the files", (done + 1) / len(tables)))
    fields = {name: f"c{i}" for i, name in enumerate([*first.columns, unique_name("file", first.fields)])}
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    return Table(
        folder, f"{first.source} and {len(tables) - 1:,} more", fields, rows, first.layout, dict(left_out), notes
    )
