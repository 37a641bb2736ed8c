"""Read a file of analogies (A, B, C, D) or of rated pairs (A, B, number), as text, CSV or a workbook."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from embedx.datasets.archives import is_zip
from embedx.datasets.names import name_words
from embedx.datasets.streams import detect_encoding, text_blocks
from embedx.datasets.workbook import read_sheet
from embedx.errors import EmbedxError, quoted
from embedx.progress import silent

MAX_CHARACTERS = 10_000_000
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")
_RATING = {"score", "rating", "similarity", "sim", "human", "mean", "gold"}
_PLACES = (("a", "b", "c", "d"), ("first", "second", "third", "fourth"), ("word1", "word2", "word3", "word4"))
_FORMS = (
    "Each line needs four items, for A is to B as C is to D, or two items and a number that rates how alike they are."
)


class Analogies(NamedTuple):
    questions: list[list[str]]
    sections: list[str]  # beside each question


class RatedPairs(NamedTuple):
    pairs: list[list[str]]
    ratings: list[float]


class _Line(NamedTuple):
    number: int
    cells: list[str]
    section: str


def read_test(path: Path) -> Analogies | RatedPairs:
    """Lines that start with # are comments, and those that start with a colon name a section."""
    text = _text(path)
    separator = max("\t;,| ", key=lambda mark: sum(len(line.cells) > 2 for line in _lines(text[:20_000], mark)))
    lines = list(dropwhile(lambda line: len(line.cells) < 2, _lines(text, separator)))  # titles
    columns = _named_columns(lines[0].cells) if lines else None
    lines = (
        lines[1:] if columns or (lines and len(lines[0].cells) == 3 and _rating(lines[0].cells[2]) is None) else lines
    )
    width = len(columns) if columns else Counter(len(line.cells) for line in lines).most_common(1)[0][0] if lines else 0
    if not lines or width not in (3, 4):
        raise EmbedxError(f"{quoted(path.name)} holds no questions. {_FORMS}")
    rows = [[(line.cells + [""] * 999)[i] for i in columns] if columns else line.cells for line in lines]
    for line, cells in zip(lines, rows, strict=True):
        if len(cells) != width or not all(cells) or (width == 3 and _rating(cells[2]) is None):
            shown = quoted(separator.join(line.cells))
            raise EmbedxError(f"Line {line.number} of {quoted(path.name)}, {shown}, does not fit the others. {_FORMS}")
    if width == 4:
        return Analogies(rows, [line.section for line in lines])
    return RatedPairs([row[:2] for row in rows], [_rating(row[2]) or 0.0 for row in rows])


def _lines(text: str, separator: str) -> Iterator[_Line]:
    reader, section = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), "all"
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            start = " ".join(cells[:2])[:4]
            if start.startswith(": "):
                section = " ".join(cells).strip(": ")
            elif any(cells) and not start.startswith(("# ", "sep=")):
                yield _Line(reader.line_num, cells[: max(i for i, cell in enumerate(cells) if cell) + 1], section)
    except csv.Error:  # a quotation mark that is never closed
        yield _Line(reader.line_num, ['"', "…"], section)


def _named_columns(titles: list[str]) -> list[int] | None:
    """Where a header puts the items and the rating; None if this line is no header."""
    lower = [title.lower().replace(" ", "") for title in titles]
    if places := next((places for places in _PLACES if set(places) <= set(lower)), None):
        return list(map(lower.index, places))
    rating = next((i for i, title in enumerate(titles) if name_words(title) & _RATING), None)
    items = sorted(
        (i for i, title in enumerate(lower) if i != rating and title not in ("", "id", "no", "index")),
        key=lambda i: not lower[i][-1].isdigit(),
    )
    is_header = rating is not None and len(items) > 1 and all(_rating(title) is None for title in titles)
    return [*sorted(items[:2], key=lower.__getitem__), rating] if is_header and rating is not None else None


def _rating(cell: str) -> float | None:
    cell = unicodedata.normalize("NFKC", cell)
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _text(path: Path) -> str:
    text = ""
    for block in (
        read_sheet(path, None)[2] if is_zip(path) else text_blocks(path, detect_encoding(path, silent), silent)
    ):
        if len(text := text + block) > MAX_CHARACTERS:
            raise EmbedxError(f"{quoted(path.name)} is over {MAX_CHARACTERS // 10**6} MB. Use a part of it.")
    return unicodedata.normalize("NFC", text)
