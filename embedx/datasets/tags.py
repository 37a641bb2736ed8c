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
    """`linear algebra` is one value, unless the column is named like tags, or its words recombine or are hyphenated."""
    for name, (first, last) in {"list": ("[{", "]}"), "angle": ("<", ">")}.items():
        if cells and all(cell[:1] in first and cell[-1:] in last for cell in filter(None, cells)):
            return name
    if sum(cell.count(" ") for cell in cells) > 7 * len(cells) and not hinted([column], "tags"):
        return "words"
    marked = {
        name: sum(mark in cell for cell in cells) for name, mark in {"bar": "|", "semicolon": ";", "comma": ","}.items()
    }
    words = [word for cell in set(cells) for word in cell.split()]
    recombined = len(set(words)) <= len(set(cells)) < len(words)
    slugs = (
        len(words) > len(set(cells)) and sum("-" in word[1:-1] and word.islower() for word in words) > len(words) / 10
    )
    named = bool(name_words(column) & {"tags", "labels"})
    if max(marked.values()) > (0 if named and not (recombined or slugs) else 0.02 * len(cells)):
        return max(marked, key=lambda name: marked[name])
    return "space" if named or recombined or slugs else "none"


def suggest_separator(rows: Rows, column: str) -> str:
    cells = rows.database.execute(f"SELECT v FROM {rows.query(v=rows.cell(column))} WHERE v NOTNULL LIMIT 5000")
    return guess_separator([cell for (cell,) in cells.fetchall()], column)
