"""Split a cell into tags."""

import pyarrow as pa

from embedx.datasets import sql
from embedx.datasets.names import hinted, name_words
from embedx.datasets.rows import Rows

# Each separator's title, and the pattern that splits a cell on it.
SEPARATORS = {
    "space": ("Spaces", r"\s+"),
    "comma": ("Commas", ","),
    "semicolon": ("Semicolons", ";"),
    "bar": ("Bars: a|b", r"\|"),
    "angle": ("Angle brackets: <a><b>", r"^<|>\s*<|>$"),
    "list": ("Lists: [a, b]", r"""^\[\s*['"]?|['"]?\s*,\s*['"]?|['"]?\s*\]$"""),
    "words": ("Words of a text", r"[^\pL\pN\pM']+"),
    "none": ("One tag in each cell", r"\x00"),
}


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


def tag_list(cell: str, separator: str) -> str:
    """SQL for the distinct tags in a cell."""
    cell = f"lower({cell})" if separator == "words" else cell
    pieces = f"regexp_split_to_array({cell}, {sql.literal(SEPARATORS[separator][1])})"
    return f"list_distinct([nullif(trim(piece), '') FOR piece IN {pieces}])"


def split_cells(column: str, cells: pa.Array, separator: str | None) -> list[tuple[str, ...]]:
    """The tags in some of the column's cells, each sorted so that their order in the file does not matter."""
    separator = separator or guess_separator(cells.drop_null()[:5000].to_pylist(), column)
    with sql.in_memory() as database:
        database.register("cells", pa.Table.from_arrays([cells], ["cell"]))
        split = database.execute(f"SELECT {tag_list('cell', separator)} FROM cells").fetchall()
    return [tuple(sorted(tags or (), key=lambda tag: (len(tag) if tag.isdecimal() else 1e9, tag))) for (tags,) in split]
