"""Import files as a Table."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from embedx.datasets import reshaping, sql
from embedx.datasets.archives import is_zip, list_files, unzip
from embedx.datasets.delimited import read_delimited
from embedx.datasets.layout import KEPT, TEXT_KINDS, Layout, Purpose
from embedx.datasets.limits import check_columns, check_size
from embedx.datasets.sniffing import guess_layout
from embedx.datasets.streams import detect_encoding, text_blocks, whole_lines
from embedx.datasets.table import ROWS_FILE, Table
from embedx.datasets.workbook import read_sheet
from embedx.errors import EmbedxError, listing, quoted
from embedx.progress import Progress, Step, silent

Corrections = dict[str, Any]  # fields of a Layout, which overrule the guess
_SPLITTERS = {"labels": reshaping.split_labels, "baskets": reshaping.split_baskets, "jsonl": reshaping.split_json}


def read_table(
    paths: Sequence[Path],
    folder: Path,
    corrections: Corrections | None = None,
    progress: Progress = silent,
    purpose: Purpose = KEPT,
) -> Table:
    """Store files, folders or zips as one table in the empty `folder`."""
    given, scratch = _checked(corrections or {}), folder / "scratch"
    files = [file for i, path in enumerate(list_files(paths)) for file in unzip(path, scratch / f"zip{i}")]
    if len(files) == 1:
        table = _read_file(files[0], folder, given, progress, purpose)
    else:
        table = _read_many(files, folder, given, progress, purpose._replace(only=False))
    shutil.rmtree(scratch, ignore_errors=True)
    if not table.rows:
        problem = "has column names but no rows" if table.columns not in ([], ["text"]) else "is empty"
        raise EmbedxError(f"{quoted(table.source)} {problem}. Choose a file that holds some data.")
    table.save()
    return table


def _checked(given: Corrections) -> Corrections:
    if unknown := [name for name in given if name not in {field.name for field in fields(Layout)}]:
        raise EmbedxError(f"{quoted(unknown[0])} is not a way to correct how a file is read.")
    if given.get("kind", "table") not in TEXT_KINDS:
        raise EmbedxError(f"There is no layout {quoted(given['kind'])}. Choose {listing(list(TEXT_KINDS), 'or')}.")
    separator = given.get("separator", ",")
    if len(separator) != 1 or separator in '"\n\r\0' or given.get("title_rows", 0) < 0:
        raise EmbedxError("The separator must be one character, and the number of title rows at least 0.")
    return given


def plain_name(path: Path) -> Path:
    """The file's name without the .gz of its packing."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def _read_many(files: list[Path], folder: Path, given: Corrections, progress: Progress, purpose: Purpose) -> Table:
    tables: list[Table] = []
    for i, file in enumerate(files):
        progress(Step("Reading the files", i / len(files)))
        (own := folder / "scratch" / str(i)).mkdir(parents=True)
        tables.append(_read_file(file, own, given, silent, purpose))
    if any(table.layout.kind == "lines" for table in tables):  # among texts, a short one can look like a table
        lines = given | {"kind": "lines"}
        is_stray = [
            t.layout.kind != "lines" and plain_name(f).suffix == ".txt" for t, f in zip(tables, files, strict=True)
        ]
        tables = [
            _read_file(f, t.folder, lines, silent, purpose) if s else t
            for t, f, s in zip(tables, files, is_stray, strict=True)
        ]
    filled = [table for table in tables if table.rows]
    if not filled:
        return tables[0]
    stacked = reshaping.stack(filled, folder, progress)
    empty = [table.source for table in tables if not table.rows]
    return replace(stacked, notes=stacked.notes + [f"These files are empty: {listing(empty)}."] * bool(empty))


def _read_file(path: Path, folder: Path, given: Corrections, progress: Progress, purpose: Purpose) -> Table:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        table = _read_parquet(path, folder, given, progress)
    elif is_zip(path) or magic == b"\xd0\xcf\x11\xe0":
        table = _read_workbook(path, folder, given, progress, purpose)
    else:
        encoding = given.get("encoding") or detect_encoding(path, progress)
        blocks = text_blocks(path, encoding, progress)
        table = _read_text(
            blocks, path, plain_name(path).suffix.lower(), folder, given | {"encoding": encoding}, progress, purpose
        )
    reshape = reshaping.melt_gradebook if table.layout.gradebook else _SPLITTERS.get(table.layout.kind)
    if reshape and table.rows:
        with sql.connect(folder) as database:
            return reshape(database, table, progress)
    return table


def _read_text(
    blocks: Iterator[str],
    path: Path,
    suffix: str,
    folder: Path,
    given: Corrections,
    progress: Progress,
    purpose: Purpose,
) -> Table:
    start = next(blocks, "")
    layout = guess_layout(start, suffix, given, purpose.titles)
    if layout.kind == "table":
        return read_delimited(start, blocks, path, folder, layout, progress, purpose)
    return _read_lines(chain([start], blocks), path.name, folder, layout)


def _read_lines(blocks: Iterable[str], source: str, folder: Path, layout: Layout) -> Table:
    rows = blank = 0
    schema = pa.schema([("c0", pa.large_string())])
    with pq.ParquetWriter(folder / ROWS_FILE, schema, use_dictionary=False, write_statistics=False) as writer:
        for lines in whole_lines(blocks, source):
            kept = lines.filter(pc.utf8_length(pc.utf8_ltrim_whitespace(lines)).cast(pa.bool_()))
            writer.write_table(pa.Table.from_arrays([kept], schema=schema))
            rows, blank = rows + len(kept), blank + len(lines) - len(kept)
    return Table(folder, source, {"text": "c0"}, rows, layout, {"empty": blank} if blank else {}, [])


def _read_workbook(path: Path, folder: Path, given: Corrections, progress: Progress, purpose: Purpose) -> Table:
    progress(Step("Opening the workbook"))
    sheet, sheets, blocks = read_sheet(path, given.get("sheet"))
    table = _read_text(blocks, path, ".csv", folder, given | {"separator": ",", "sheet": sheet}, progress, purpose)
    others = [name for name in sheets if name != sheet]
    notes = [f"The sheet {quoted(sheet)} was read, and not {listing(others, 'or')}."] if others else []
    layout = replace(table.layout, kind="workbook") if table.layout.kind == "table" else table.layout
    return replace(table, layout=layout, sheets=sheets, notes=table.notes + notes)


def _read_parquet(path: Path, folder: Path, given: Corrections, progress: Progress) -> Table:
    table = Table(folder, path.name, {}, 0, Layout("parquet", gradebook=given.get("gradebook", False)), {}, [])
    try:
        with pq.ParquetFile(path) as file, sql.connect(folder) as database:
            names, groups = file.schema_arrow.names, map(file.metadata.row_group, range(file.num_row_groups))
            check_columns(path.name, len(names))
            check_size(path.name, size := sum(group.total_byte_size for group in groups), size)
            database.register("source", pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches()))
            cells = [
                f"to_json(#{i})" if pa.types.is_nested(f.type) else f"#{i}" for i, f in enumerate(file.schema_arrow, 1)
            ]
            columns = [(name, f"({cell})::VARCHAR") for name, cell in zip(names, cells, strict=True)]
            return reshaping.store(database, table, columns, "source", progress)
    except (pa.ArrowInvalid, sql.InvalidInput) as error:
        raise EmbedxError(f"{quoted(path.name)} is damaged or cut short. Download or save it again.") from error
