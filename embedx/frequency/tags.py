"""Count the tags in a column."""

from dataclasses import dataclass

import numpy as np

from embedx import arrays
from embedx.datasets import sql
from embedx.datasets.roles import hinted
from embedx.datasets.selection import Rows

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


@dataclass(frozen=True)
class TagCounts:
    """The commonest tag first. A tag counts once for each row that has it."""

    tags: list[str]
    counts: np.ndarray
    rows: int
    untagged: int

    def cdf(self) -> tuple[np.ndarray, np.ndarray]:
        """Each count that occurs, and the share of tags that occur at most that often."""
        counts, tags = np.unique(self.counts, return_counts=True)
        return counts, np.cumsum(tags) / len(self.counts)


def guess_separator(cells: list[str], column: str) -> str:
    """Spaces separate only in a column named like tags; elsewhere `linear algebra` is one value."""
    for name, (first, last) in {"list": "[]", "angle": "<>"}.items():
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
    return "space" if hinted([column], "tags") or recombined else "none"


def suggest_separator(rows: Rows, column: str) -> str:
    cells = rows.database.execute(f"SELECT v FROM {rows.query(v=rows.cell(column))} WHERE v NOTNULL LIMIT 5000")
    return guess_separator([cell for (cell,) in cells.fetchall()], column)


def tag_list(cell: str, separator: str) -> str:
    """SQL for the distinct tags in a cell."""
    cell = f"lower({cell})" if separator == "words" else cell
    pieces = f"regexp_split_to_array({cell}, {sql.literal(SEPARATORS[separator][1])})"
    return f"list_distinct([nullif(trim(piece), '') FOR piece IN {pieces}])"


def count_tags(rows: Rows, column: str, separator: str) -> TagCounts:
    cells = f"SELECT cell, count(*) AS n FROM {rows.query(cell=rows.cell(column))} GROUP BY cell"
    rows.database.execute(
        f"CREATE OR REPLACE TEMP TABLE tagged AS SELECT {tag_list('cell', separator)} AS tags, n FROM ({cells})"
    )
    total, tagged = sql.one_row(rows.database, "SELECT sum(n), coalesce(sum(n) FILTER (len(tags) > 0), 0) FROM tagged")
    counted = rows.database.sql(
        "SELECT tag, sum(n)::BIGINT AS uses FROM (SELECT unnest(tags) AS tag, n FROM tagged) "
        "GROUP BY tag ORDER BY uses DESC, tag"
    ).to_arrow_table()
    return TagCounts(counted["tag"].to_pylist(), arrays.to_numpy(counted["uses"]), total, total - tagged)
