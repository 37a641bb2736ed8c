"""How a file is read. Every field is guessed, and the user can correct any of them."""

from dataclasses import dataclass
from typing import NamedTuple

KINDS = {
    "table": "A table with separators",
    "lines": "Plain text, a sentence a line",
    "baskets": "One basket a line",
    "labels": "fastText's __label__ lines",
    "jsonl": "JSON Lines",
    "workbook": "A workbook",
    "parquet": "Parquet",
}
TEXT_KINDS = ("table", "lines", "baskets", "labels", "jsonl")
NO_SEPARATOR = "\x1f"  # a table of one column
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces", NO_SEPARATOR: "nothing"}


@dataclass(frozen=True)
class Layout:
    kind: str = "lines"
    encoding: str = "utf-8"
    separator: str = NO_SEPARATOR
    quotes: bool = True  # whether a cell in double quotes may hold separators and line ends
    title_rows: int = 0
    header: bool = True
    skip_bad_rows: bool = False
    sheet: str | None = None
    gradebook: bool = False  # a column for each exercise, to be turned into a row for each result


class Purpose(NamedTuple):
    """What a table that is read once, and not kept, is wanted for."""

    columns: tuple[str, ...] = ()  # those that the user named, which show where the header is
    only: bool = False  # others are at most compared to find duplicates, so their long texts can go
    every_row: bool = False  # a row of empty cells stays, so that results line up with the file

    @property
    def titles(self) -> set[str]:
        return set(map(folded, self.columns))


KEPT = Purpose()  # a table that may be used for anything


def folded(title: str) -> str:
    """As titles are compared: case and stray spaces are forgiven."""
    return " ".join(title.split()).casefold()
