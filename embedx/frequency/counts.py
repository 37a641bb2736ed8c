"""Count the tags in a column."""

from dataclasses import dataclass

import numpy as np

from embedx import arrays
from embedx.datasets import sql
from embedx.datasets.rows import Rows
from embedx.datasets.tags import tag_list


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
