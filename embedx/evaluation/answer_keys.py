"""Read a file of analogies (A, B, C, D) or of rated pairs (A, B, number), as text, CSV or a workbook."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from embedx.datasets.archives import is_zip
from embedx.datasets.streams import detect_encoding, text_blocks
from embedx.datasets.workbook import read_sheet
from embedx.embedding.vocabulary import typed
from embedx.errors import EmbedxError, quoted
from embedx.progress import silent

MAX_CHARACTERS = 10_000_000
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")
_TITLE = re.compile(r"(?i)((word|item|term) ?_?)?[a-d1-4]|answer|expected|first|second|third|fourth")
_FORMS = (
    "Each line needs four items, for A is to B as C is to D, or two items and a number that rates how alike they are."
)


class Analogies(NamedTuple):
    questions: list[list[str]]
    sections: list[str]  # beside each question


class RatedPairs(NamedTuple):
    pairs: list[list[str]]
    ratings: list[float]


def read_test(path: Path) -> Analogies | RatedPairs:
    """Lines that start with # are comments, and those that start with a colon name a section."""
    lines = [
        (number, line.strip()) for number, line in enumerate(io.StringIO(_text(path), None), 1) if line.strip(" \t\n,;")
    ]
    body = [line for _, line in lines if not re.match(r'"?(# |#$|: |sep=)', line)]
    separator = max(
        "\t;,| ", key=lambda mark: max(Counter(len(_cells(line, mark)) for line in body[:200])[n] for n in (3, 4))
    )
    width = max((4, 3), key=Counter(len(_cells(line, separator)) for line in body[:200]).__getitem__)
    rows, sections, section, in_body = list[list[str]](), [], "all", set(body)
    for number, line in lines:
        cells = _cells(line, separator)
        if line not in in_body:
            section = line.strip('":,;\t ') if line.lstrip('"').startswith(":") else section
        elif len(cells) == width and (
            _NUMBER.fullmatch(cells[2])
            if width == 3
            else not all(map(_TITLE.fullmatch, cells)) or rows or cells[0].isdigit()
        ):
            rows.append(cells)
            sections.append(section)
        elif rows or number > 5:  # before the first question, it is a title or a header
            raise EmbedxError(
                f"Line {number} of {quoted(path.name)}, {quoted(line)}, does not fit the others. {_FORMS}"
            )
    if not rows:
        raise EmbedxError(f"{quoted(path.name)} holds no questions. {_FORMS}")
    if (
        width == 4
        and all(_NUMBER.fullmatch(row[3]) and row[0].isdigit() and not row[1].isdigit() for row in rows[1:])
        and rows[1:]
    ):
        rows, width = [row[1:] for row in rows if _NUMBER.fullmatch(row[3])], 3  # rated pairs that are numbered
    if width == 4:
        return Analogies(rows, sections)
    return RatedPairs([row[:2] for row in rows], [float(row[2].replace(",", ".")) for row in rows])


def _text(path: Path) -> str:
    text = ""
    for block in (
        read_sheet(path, None)[2] if is_zip(path) else text_blocks(path, detect_encoding(path, silent), silent)
    ):
        if len(text := text + block) > MAX_CHARACTERS:
            raise EmbedxError(f"{quoted(path.name)} is over {MAX_CHARACTERS // 10**6} MB. Use a part of it.")
    return text


def _cells(line: str, separator: str) -> list[str]:
    cells = [typed(cell) for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))]
    return [cell for cell in cells if cell]
