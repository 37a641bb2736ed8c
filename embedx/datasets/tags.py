"""Guess what separates the tags in a cell."""

from embedx.datasets.names import hinted, name_words
from embedx.datasets.rows import Rows

SEPARATORS = {
    "space": "Spaces",
    "comma": "Commas",
    "semicolon": "Semicolons",
    "bar": "Bars: a|b",
    "angle": "Angle brackets: <a><b>",
    "list": "Lists: [a, b]",
    "words": "Words of a text",
    "none": "One tag in each cell",
}
NOUNS = {"words": "word", "none": "value"}  # and otherwise "tag"


def guess_separator(cells: list[str], column: str) -> str:
    """Spaces separate only in a column named like tags; elsewhere `linear algebra` is one value."""
    for name, (first, last) in {"list": ("[", "]"), "angle": ("<", ">")}.items():
        if cells and all(cell.startswith(first) and cell.endswith(last) for cell in cells):
            return name
    if sum(cell.count(" ") for cell in cells) > 7 * len(cells) and not hinted([column], "tags"):
        return "words"
    marked = {
        name: sum(mark in cell for cell in cells) for name, mark in {"bar": "|", "semicolon": ";", "comma": ","}.items()
    }
    if max(marked.values()) > 0.02 * len(cells):
        return max(marked, key=lambda name: marked[name])
    words = [word for cell in set(cells) for word in cell.split()]
    recombined = len(set(words)) <= len(set(cells)) < len(words)
    return "space" if name_words(column) & {"tags", "labels"} or recombined else "none"


def suggest_separator(rows: Rows, column: str) -> str:
    cells = rows.database.execute(f"SELECT v FROM {rows.query(v=rows.cell(column))} WHERE v NOTNULL LIMIT 5000")
    return guess_separator([cell for (cell,) in cells.fetchall()], column)
