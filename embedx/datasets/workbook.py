"""Read a sheet of an Excel or OpenDocument workbook as CSV text."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from embedx.datasets.archives import is_zip, open_zip
from embedx.datasets.limits import MAX_WORKBOOK_BYTES, check_columns, check_size
from embedx.errors import EmbedxError, listing, quoted


def read_sheet(path: Path, wanted: str | None) -> tuple[str, list[str], Iterator[str]]:
    """The sheet's name, those of all that hold something, and its rows. By default it is the one with the most."""
    from python_calamine import CalamineError, CalamineWorkbook

    if is_zip(path):
        with open_zip(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_size(path.name, size, path.stat().st_size, MAX_WORKBOOK_BYTES)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            every = {name: workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names}
    except CalamineError as error:
        raise EmbedxError(
            f"{quoted(path.name)} is not a workbook that embedx can open, or it has a password. "
            "Save it as .xlsx, CSV or plain text."
        ) from error
    sheets = {name: sheet for name, sheet in every.items() if sheet.height}
    if not sheets:
        raise EmbedxError(f"{quoted(path.name)} is empty. Choose a file that holds some data.")
    name = wanted or max(sheets, key=lambda name: sheets[name].height)
    if name not in sheets:
        raise EmbedxError(
            f"{quoted(path.name)} has no filled sheet {quoted(name)}. Choose {listing(list(sheets), 'or')}."
        )
    check_columns(path.name, sheets[name].width)
    return name, list(sheets), _as_csv(sheets[name].iter_rows())


def _as_csv(rows: Iterator[list[Any]]) -> Iterator[str]:
    while block := list(islice(rows, 2000)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_shown, row) for row in block)
        yield text.getvalue().replace("\r\n", "\n").replace("\r", "\n")


def _shown(cell: Any) -> str:
    """As the spreadsheet shows it: 7 and not 7.0, and a date without a time of midnight."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
