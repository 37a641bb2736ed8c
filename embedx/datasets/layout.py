"""How a text file is laid out: plain lines, or a table with its separator, title rows and header."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Literal

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
NO_SEPARATOR = "\x1f"  # a table of one column
TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ T-]*")
_SAMPLE_ROWS = 300

csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class Layout:
    kind: Literal["table", "lines"] = "lines"
    encoding: str = "utf-8"
    separator: str = NO_SEPARATOR
    quotes: bool = True  # whether a cell in double quotes may hold separators and line ends
    title_rows: int = 0
    header: bool = True
    skip_bad_rows: bool = False


def sample_rows(start: str, separator: str, quotes: bool = True) -> list[list[str]]:
    quoting = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    rows = csv.reader(io.StringIO(start), delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
    return list(islice(rows, _SAMPLE_ROWS))


def guess_layout(start: str, suffix: str, encoding: str) -> Layout:
    """Guess from the start of the text. A suffix such as .csv promises a table; other files must clearly be one."""
    promised = suffix in TABLE_SUFFIXES
    fits = [(fit, separator) for separator in SEPARATORS if (fit := _fit(start, separator, promised))]
    if fits:
        (*_, title_rows), separator = max(fits, key=lambda pair: pair[0])
    elif promised:
        separator = NO_SEPARATOR
        title_rows = next((i for i, row in enumerate(sample_rows(start, separator)) if _filled(row)), 0)
    else:
        return Layout("lines", encoding)
    quotes = _uses_quotes(start, separator)
    header = _has_header(sample_rows(start, separator, quotes)[title_rows:])
    return Layout("table", encoding, separator, quotes, title_rows, header)


def _uses_quotes(start: str, separator: str) -> bool:
    """Comma and semicolon files always do. In others, a cell such as `"Hi" she said` shows that quotes are text."""
    return separator in ",;" or not re.search(rf'(?m)(^|[{separator}])"(?:[^"]|"")*+"[^{separator}\n]', start)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _fit(start: str, separator: str, promised: bool) -> tuple[float, int, int] | None:
    """The share of rows with the table's width, that width, and the title rows; None if this is no table."""
    rows = sample_rows(start, separator, _uses_quotes(start, separator))
    used = [row for row in rows if _filled(row)]
    widths = Counter(map(len, used))
    width = max(widths, key=lambda w: (widths[w], w), default=0)
    if width < 2:
        return None
    usual = sorted(map(_filled, used))[len(used) // 2]
    top = next((i for i, row in enumerate(rows) if len(row) >= width and _filled(row) > max(usual, 2) / 2), None)
    if top is None:
        return None
    body = [row for row in rows[top:] if _filled(row)]
    regular = sum(len(row) in (width, len(rows[top])) for row in body)
    if promised:
        is_table = len(body) == len(used) or regular >= 0.8 * len(body)
    else:
        is_prose = separator != "\t" and any(cell.startswith(" ") for cell in rows[top][1:])
        is_table = len(body) > 1 and regular >= 0.75 * len(used) and not is_prose
    return (regular / len(used), width, top) if is_table else None


def _has_header(rows: list[list[str]]) -> bool:
    """The first row is data only if no cell of it looks like a title and some cell looks like its column."""
    like_data = False
    for i, cell in enumerate(cell.strip() for cell in (rows[0] if rows else [])):
        below = [row[i].strip() for row in rows[1:] if i < len(row) and row[i].strip() and row != rows[0]]
        numeric = bool(below) and all(_NUMBER_OR_DATE.fullmatch(value) for value in below)
        if numeric and cell and not _NUMBER_OR_DATE.fullmatch(cell):
            return True
        like_data |= bool(cell) and (numeric or cell in below)
    return not like_data
