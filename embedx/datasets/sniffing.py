"""Guess a text file's layout from its start."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import Any

from embedx.datasets.layout import NO_SEPARATOR, Layout, folded
from embedx.datasets.names import hinted, name_words
from embedx.datasets.outcomes import mark_columns

_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_CANDIDATES = "\t;,|"
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ T-]*(e[-+]?\d+)?")
_SAMPLE_ROWS = 300
_POSTS = {"title", "body", "text", "question"}

csv.field_size_limit(1 << 30)


def sample_rows(start: str, separator: str, quotes: bool = True) -> list[list[str]]:
    quoting = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    rows = csv.reader(io.StringIO(start), delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
    return list(islice(rows, _SAMPLE_ROWS))


def guess_layout(start: str, suffix: str, given: dict[str, Any], named: set[str]) -> Layout:
    """The `given` fields stand, and the others are guessed to suit them and the folded titles that the user `named`."""
    guess = _guess(start, suffix, given)
    if not named or guess.kind in ("jsonl", "labels"):
        return guess

    def found(layout: Layout) -> set[str]:
        rows = sample_rows(start, layout.separator, layout.quotes)[layout.title_rows :]
        return named & set(map(folded, rows[0])) if rows and layout.kind == "table" and layout.header else set()

    if found(guess) != named:
        plain = [Layout("table", separator=own, quotes=_uses_quotes(start, own)) for own in NO_SEPARATOR + _CANDIDATES]
        guess = max([guess, *(replace(own, **given) for own in plain)], key=lambda own: len(found(own)))
    reshaped = bool(named & {"exercise", "result"} - found(guess))  # the columns that a gradebook gets
    return replace(guess, gradebook=given.get("gradebook", guess.gradebook and reshaped))


def _guess(start: str, suffix: str, given: dict[str, Any]) -> Layout:
    """A suffix such as .csv promises a table; other files must clearly be one."""
    kind, promised = (
        given.get("kind"),
        suffix in _TABLE_SUFFIXES or bool({"separator", "header", "title_rows"} & set(given)),
    )
    candidates = given.get("separator", _CANDIDATES)
    kind = kind or _kind_of_lines(start, suffix)
    baskets = max(candidates, key=lambda separator: (_basket_score(start, separator), start.count(separator)))
    others = [separator for separator in "\t;," if separator in candidates and separator != baskets]
    is_even = any(_is_even(start, separator) for separator in others)  # then the ragged part is a column of tags
    if kind == "baskets" or (not kind and not is_even and _basket_score(start, baskets) > 0.5):
        if not kind and folded(start.partition("\n")[0]) in ("tags", "labels", "keywords"):  # a column's title
            return replace(Layout("table"), **given)
        separator, top = baskets if baskets in start else " ", int(start.startswith("sep="))
        return replace(Layout("baskets", separator=separator, title_rows=top, header=False), **given)
    fits = [
        (fit, separator) for separator in candidates if (fit := _fit(start, separator, promised or kind == "table"))
    ]
    if (kind or ("table" if fits or promised else "lines")) != "table":
        return replace(Layout(kind or "lines"), **given)
    separator = max(fits)[1] if fits else given.get("separator", NO_SEPARATOR)
    quotes = given.get("quotes", _uses_quotes(start, separator))
    rows = sample_rows(start, separator, quotes)
    top = max(fits)[0][2] if fits else next((i for i, row in enumerate(rows) if _filled(row)), 0)
    top = given.get("title_rows", top)
    gradebook = _is_gradebook(rows[top:])
    header = gradebook or _has_header(rows[top:])
    return replace(Layout("table", "utf-8", separator, quotes, top, header, gradebook=gradebook), **given)


def _kind_of_lines(start: str, suffix: str) -> str | None:
    lines = [line.strip() for line in start.split("\n", 50)[:50] if line.strip()]
    if suffix in (".jsonl", ".ndjson", ".json") or (lines and all(line.startswith('{"') for line in lines[:3])):
        return "jsonl"
    return "labels" if sum(line.startswith("__label__") for line in lines) > len(lines) / 2 else None


def _is_even(start: str, separator: str) -> bool:
    widths = {len(row) for row in sample_rows(start, separator) if _filled(row)}
    return len(widths) == 1 and min(widths) > 1


def _basket_score(start: str, separator: str) -> float:
    """In baskets, rows differ in length and have no gaps, and an item turns up in any column."""
    rows = [[cell.strip() for cell in row] for row in sample_rows(start, separator) if _filled(row)]
    lengths = Counter(map(_filled, rows))
    if not rows or max(lengths.values()) > 0.8 * len(rows) or not all(all(row[: _filled(row)]) for row in rows):
        return 0
    if _filled(rows[0]) == max(lengths) and not {cell for row in rows[1:] for cell in row} & set(rows[0]) - {""}:
        return 0  # a header
    columns: dict[str, set[int]] = {}
    for row in rows:
        for i, cell in enumerate(filter(None, row)):
            columns.setdefault(cell, set()).add(i)
    return sum(len(columns[cell]) > 1 for row in rows for cell in filter(None, row)) / sum(map(_filled, rows))


def _is_gradebook(rows: list[list[str]]) -> bool:
    """A row for each student, and at least three columns of marks, at least as many as the other columns."""
    body = [[cell.strip() for cell in row] for row in rows[1:] if _filled(row)]
    if len(body) < 2 or len({tuple(row[:2]) for row in body}) < len(body):
        return False
    titles, marks = [title.strip() for title in rows[0]], mark_columns(rows[0], body)
    others = [title for i, title in enumerate(titles) if i not in marks and title]
    has_person = not titles[0] or bool(hinted(others, "person"))
    unnumbered = [title for title in titles if not re.search(r"(?i)\d|task", title)]  # "Writing task" holds marks
    is_long = bool(hinted(unnumbered, "item")) or (len({row[0] for row in body}) < 0.6 * len(body))
    students = [titles.index(title) for title in hinted(titles, "student")]
    is_long |= bool(students) and all(len({tuple(row[i : i + 1]) for row in body}) < 0.6 * len(body) for i in students)
    of_posts = hinted(others, "tags") or any(name_words(title) & _POSTS for title in others)
    return has_person and not (is_long or of_posts) and len(marks) >= max(3, len(others))


def _uses_quotes(start: str, separator: str) -> bool:
    """Comma and semicolon files always do. In others, a cell such as `"Hi" she said` shows that quotes are text."""
    if separator in ",;" or '"' not in start:
        return True
    ends = re.escape(separator) + "\n"
    return not any(cell[1] for cell in re.finditer(rf'"(?:[^"]|"")*+"([^{ends}])?|[^{ends}]+', start))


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
    indexed = width == 2 and len(rows[0]) == 2 and not rows[0][0] and _filled(rows[0])  # as pandas writes one column
    full = (i for i, row in enumerate(rows) if len(row) >= width and _filled(row) > max(usual, 2) / 2)
    top = 0 if indexed else next(full, None)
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
