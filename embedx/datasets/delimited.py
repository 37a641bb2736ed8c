"""Read separated values into Parquet, accounting for every row."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np

from embedx.datasets import sql
from embedx.datasets.layout import KEPT, Layout, Purpose, folded
from embedx.datasets.limits import MAX_ROW_BYTES, check_columns
from embedx.datasets.regular import Columns, store_regular
from embedx.datasets.sniffing import sample_rows
from embedx.datasets.table import ROWS_FILE, Table
from embedx.errors import BadRowsError, EmbedxError, counted, quoted
from embedx.files import unique_name
from embedx.progress import Progress

# DuckDB, reading on one thread, stops without a word at a quote that is never closed. This last row shows that it did.
_END = "\x02end"
_TOTALS = ("total", "totals", "grand total", "sum", "average", "class average", "mean", "moyenne", "summe")
_UTF8 = ("utf-8", "utf-8-sig", "ascii")
_FAULTS = {
    "TOO MANY COLUMNS": "has more cells than there are columns",
    "UNQUOTED VALUE": "has a quotation mark that is not closed at the end of its cell",
    "LINE SIZE OVER MAXIMUM": f"is longer than {MAX_ROW_BYTES / 1e6:g} MB",
}


def read_delimited(
    start: str, rest: Iterable[str], path: Path, folder: Path, layout: Layout, progress: Progress, purpose: Purpose
) -> Table:
    source = path.name
    rows = sample_rows(start, layout.separator, layout.quotes)[layout.title_rows :]
    if not rows or not rows[0]:
        return Table(folder, source, {}, 0, layout, {}, [])
    # Separators that trail a row are harmless, so leave room for them.
    width = max(len(row) for row in rows if not "".join(row[len(rows[0]) :]).strip())
    check_columns(source, width)
    titles = [" ".join(cell.split()) if layout.header else "" for cell in rows[0]] + [""] * (width - len(rows[0]))
    is_plain = layout.encoding in _UTF8 and layout.header and layout.quotes and not (layout.title_rows or layout.sheet)
    if is_plain and layout.separator.isascii() and width == len(rows[0]) > 1 and _has_long_rows(rows):
        odd_starts = [rows[0][0].strip(" :\t").lower(), *_TOTALS]
        columns = _columns(rows, titles, KEPT if layout.gradebook else purpose)
        if count := store_regular(path, folder / ROWS_FILE, layout.separator, columns, odd_starts, progress):
            with sql.connect(folder) as database:
                return _name_columns(database, Table(folder, source, {}, count, layout, {}, []), titles)
    copy = folder / "utf8.csv"
    spans_lines = _write_utf8(chain([start], rest), copy, source)
    with sql.connect(folder) as database:
        scan = _scan(copy, layout, width, parallel=not spans_lines)
        counts = _store(
            database, f"{scan} WHERE {_kept(rows[0], width, layout, purpose.every_row)}", folder, source, progress
        )
        _refuse_open_quote(database, source, layout, counts)
        bad = _bad_rows(database, source, layout)
        table = _name_columns(database, Table(folder, source, {}, counts["kept"], layout, {}, []), titles)
    copy.unlink()
    reasons = {
        "empty": counts["empty"],
        "the header again": counts["header"],
        "totals": counts["total"],
        "do not fit the columns": bad,
    }
    table.left_out.update({reason: number for reason, number in reasons.items() if number})
    if counts["short"]:
        table.notes.append(f"{counted(counts['short'], 'row')} ended early; the missing cells count as empty.")
    return table


def _columns(rows: list[list[str]], titles: list[str], purpose: Purpose) -> Columns:
    long = [i for i in range(len(titles)) if _has_long_rows([row[i : i + 1] for row in rows])]
    # A column that is untitled or has a twin gets another name, which starts with its title.
    unused = [i for i in long if not any(name.startswith(folded(titles[i])) for name in purpose.titles)]
    return Columns(len(titles), long, unused if purpose.only else [])


def _has_long_rows(rows: list[list[str]]) -> bool:
    return sum(len(cell) for row in rows for cell in row) > 100 * len(rows)


def _write_utf8(blocks: Iterable[str], path: Path, source: str) -> bool:
    """Returns whether a quoted cell may span lines."""
    spans_lines, quotes, line = False, 0, 0
    with path.open("wb") as file:
        for block in map(str.encode, blocks):
            file.write(block)
            if not spans_lines and (quotes % 2 or b'"' in block):
                data = np.frombuffer(block, np.uint8)
                marks = np.flatnonzero(data == ord('"'))
                spans_lines = bool(((quotes + np.searchsorted(marks, np.flatnonzero(data == ord("\n")))) % 2).any())
                quotes += len(marks)
            line = len(block) - block.rfind(b"\n") + (b"\n" not in block) * line
            if line > MAX_ROW_BYTES:
                raise EmbedxError(
                    f"{quoted(source)} has a row of over {MAX_ROW_BYTES / 1e6:g} MB. Read it as plain text."
                )
        file.write(f"\n{_END}\n".encode())
    return spans_lines or quotes % 2 == 1


def _scan(path: Path, layout: Layout, width: int, parallel: bool) -> str:
    """An empty cell reads as '', and a missing one or an empty line as NULL.

    DuckDB cannot pad in parallel where cells span lines.
    """
    quote = sql.literal('"' if layout.quotes else "")
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
    return f"""read_csv({sql.literal(path)}, auto_detect = false, header = {layout.header}, skip = {layout.title_rows},
        delim = {sql.literal(layout.separator)}, quote = {quote}, escape = {quote}, columns = {{{columns}}},
        nullstr = {"chr(1)" if width > 1 else "''"}, allow_quoted_nulls = false, null_padding = true,
        parallel = {parallel}, max_line_size = {MAX_ROW_BYTES}, buffer_size = {2 * MAX_ROW_BYTES},
        store_rejects = true, hive_partitioning = false)"""


def _kept(first: list[str], width: int, layout: Layout, every_row: bool) -> str:
    """A condition that tallies the odd rows in sequences as they pass, which saves reading the file twice."""
    every = ", ".join(f"c{i}" for i in range(width))
    is_header = " AND ".join(f"c{i} = {sql.literal(cell)}" for i, cell in enumerate(first))
    rest = ", ".join(f"coalesce(c{i}, '')" for i in range(1, len(first))) or "'x'"
    # A row of totals is a word and numbers. Outside a gradebook it also has gaps, unlike a row about the word "total".
    is_total = f"""c0 >= 'A' AND strlen(c0) < 15 AND lower(trim(c0, ' :')) IN {_TOTALS}
        AND regexp_full_match(concat({rest}), '[-0-9.,%/ ]+') AND ({layout.gradebook} OR '' IN ({rest}))"""
    is_empty = f"coalesce(c0, '') < '!' AND trim(concat({every}), ' ' || chr(9)) = ''"
    if every_row:
        is_empty += f" AND c{min(width - 1, 1)} IS NULL"
    elif width == 1 and not layout.sheet:  # "" is how programs write a row whose only cell is empty
        is_empty += " AND c0 IS DISTINCT FROM ''"
    return f"""CASE
        WHEN c0 = {sql.literal(_END)} THEN nextval('end_rows') < 0
        WHEN {is_empty} THEN nextval('empty_rows') < 0
        WHEN {layout.header and len(first) > 1} AND {is_header} THEN nextval('header_rows') < 0
        WHEN {is_total} THEN nextval('total_rows') < 0
        WHEN c{len(first) - 1} IS NULL THEN nextval('short_rows') > 0
        ELSE true END"""


def _store(database: sql.Connection, rows: str, folder: Path, source: str, progress: Progress) -> dict[str, int]:
    tallies = ["end", "empty", "header", "total", "short"]
    for tally in tallies:
        database.execute(f"CREATE SEQUENCE {tally}_rows START 1")
    statement = f"COPY (FROM {rows}) TO {sql.literal(folder / ROWS_FILE)}"
    try:
        sql.run(database, statement, "Storing the table", progress)
    except sql.InvalidInput as error:
        raise EmbedxError(
            f"{quoted(source)} cannot be read as a table. Open it in a spreadsheet and save it as CSV."
        ) from error
    counts = {"kept": database.fetchall()[0][0]}
    return counts | {tally: sql.one_row(database, f"SELECT nextval('{tally}_rows') - 1")[0] for tally in tallies}


def _refuse_open_quote(database: sql.Connection, source: str, layout: Layout, counts: dict[str, int]) -> None:
    """Such a row takes the rows after it along, so it cannot be skipped."""
    spanning = "error_type = 'UNQUOTED VALUE' AND contains(trim(csv_line, chr(10)), chr(10))"
    line = sql.one_row(database, f"SELECT min(line) FROM reject_errors WHERE {spanning}")[0]
    if line or not counts["end"]:
        line = line or layout.title_rows + layout.header + counts["kept"] + counts["empty"]
        raise EmbedxError(
            f"In {quoted(source)}, a quotation mark near line {line} is never closed. Close it or remove it."
        )


def _bad_rows(database: sql.Connection, source: str, layout: Layout) -> int:
    number, line, fault = sql.one_row(
        database, "SELECT count(DISTINCT line), min(line), arg_min(error_type, line) FROM reject_errors"
    )
    if number and not layout.skip_bad_rows:
        others = f", and {counted(number - 1, 'other row')} cannot be read either" if number > 1 else ""
        raise BadRowsError(
            f"In {quoted(source)}, line {line} {_FAULTS.get(fault, 'does not fit the table')}{others}. "
            "Correct the file, or choose to skip bad rows."
        )
    return number


def _name_columns(database: sql.Connection, table: Table, titles: list[str]) -> Table:
    """Give every column a name of its own, and pass over those with neither a title nor a value."""
    for i, title in enumerate(titles):
        if title or database.execute(f"FROM {table.sql} WHERE trim(c{i}) <> '' LIMIT 1").fetchall():
            table.fields[unique_name(title or f"column {i + 1}", table.fields)] = f"c{i}"
    return table
