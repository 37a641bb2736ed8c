"""Read which rows have which tags, once. Every figure is then worked out from this, without the table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.marks import apply_marking, outcome_cell, outcome_values
from embedx.corpus.recipes import Marking
from embedx.corpus.tagging import by_count, read_tags
from embedx.datasets import sql
from embedx.datasets.filters import first_rows
from embedx.datasets.rows import Rows
from embedx.progress import Progress, silent

MOST_GROUPS = 2000
EMPTY = "(empty)"


@dataclass(frozen=True)
class Question:
    column: str
    separator: str
    identity: tuple[str, ...]  # rows that agree in these columns are duplicates
    by: str | None = None  # the column to split by
    marking: Marking | None = None


@dataclass(frozen=True, eq=False)
class Uses:
    """Each line of `has` stands for `rows` rows of the table that are alike in all that matters here."""

    tags: pa.Array
    has: Any  # sparse, lines by tags
    rows: np.ndarray
    places: np.ndarray  # in the table, of one of those rows
    repeated: np.ndarray  # whether they repeat an earlier row
    groups: list[str]  # the commonest first
    group: np.ndarray
    scores: np.ndarray | None  # from 0 to 1; NaN for rows that are no answers

    def weights(self, groups: tuple[str, ...] = (), distinct: bool = False) -> np.ndarray:
        """How many rows each line stands for within these groups, or else all, and perhaps without duplicates."""
        chosen = np.isin(self.group, [i for i, name in enumerate(self.groups) if name in groups]) if groups else True
        return self.rows * (chosen & ~(self.repeated & distinct))


def read_uses(rows: Rows, question: Question, progress: Progress = silent) -> Uses:
    cells = {"cell": rows.raw(question.column), "value": outcome_cell(rows, question.marking)}
    cells["own"] = f"coalesce({rows.cell(question.by)}, {sql.literal(EMPTY)})" if question.by else "NULL"
    source = rows.query(**cells, mark=rows.fingerprint(question.identity))
    columns = ", ".join(
        ["cell", *["own"] * bool(question.by), *["coalesce(score, 'nan'::FLOAT) AS score"] * bool(question.marking)]
    )
    if question.marking:
        apply_marking(rows, question.marking, outcome_values(rows, question.marking.column), strict=False)
        source += " JOIN marks USING (value)"
    # Where cells recur, as questions do in a log of answers, the rows that are alike become one line.
    sample = f"(FROM {rows.query(cell=cells['cell'])} LIMIT 100000)"
    if sql.one_row(rows.database, f"SELECT count(DISTINCT cell) < count(*) / 3 FROM {sample}")[0]:
        again = f"(place NOT IN ({first_rows(rows, question.identity)}))::TINYINT AS again"
        query = f"SELECT {columns}, {again}, min(place) AS first, count(*) AS n FROM {source} GROUP BY ALL"
    else:
        query = f"SELECT {columns}, place AS first, mark FROM {source}"
    tags, has, others = read_tags(rows, query, question.separator, progress)
    numbers = {name: arrays.to_numpy(others[name]) for name in others.column_names if name != "own"}
    places, weights = numbers["first"], numbers.get("n", np.ones(len(others), np.int32))
    repeated = numbers["again"].astype(bool) if "again" in numbers else _repeated(numbers["mark"], places)
    return Uses(tags, has, weights, places, repeated, *_groups(others, weights), numbers.get("score"))


def _repeated(marks: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether an earlier place has the same mark."""
    bits = int(places.max()).bit_length()
    keys = marks >> bits << bits | places.view(np.uint64)  # sorting these is several times as fast as an argsort
    keys.sort()
    pairs = np.flatnonzero(keys[1:] ^ keys[:-1] < 2**bits)
    earlier, later = (keys[pairs + step].view(np.int64) % 2**bits for step in (0, 1))
    mark_at, repeated = np.zeros(2**bits, np.uint64), np.zeros(2**bits, bool)
    mark_at[places], repeated[later] = marks, True
    for start in set(mark_at[later[mark_at[earlier] != mark_at[later]]] >> bits << bits):  # alike only by chance
        own = keys[np.searchsorted(keys, start) : np.searchsorted(keys, start + (2**bits - 1), "right")] % 2**bits
        repeated[own[np.unique(mark_at[own], return_index=True)[1]]] = False
    return repeated[places]


def _groups(others: pa.Table, weights: np.ndarray) -> tuple[list[str], np.ndarray]:
    if "own" not in others.column_names:
        return [], np.zeros(len(weights), np.int8)
    encoded = others["own"].combine_chunks().dictionary_encode()
    codes = arrays.to_numpy(encoded.indices)
    order = by_count(encoded.dictionary, np.bincount(codes, weights))
    return encoded.dictionary.take(arrays.from_numpy(order[:MOST_GROUPS])).to_pylist(), np.argsort(order)[codes]


def example_rows(rows: Rows, places: np.ndarray) -> pa.Table:
    cells = {f"v{i}": f"left({rows.raw(column)}, 300)" for i, column in enumerate(rows.columns)}
    wanted = ", ".join(map(str, places.tolist()))
    query = f"SELECT * EXCLUDE (place) FROM {rows.query(**cells)} WHERE place IN ({wanted}) ORDER BY place"
    return rows.database.sql(query).to_arrow_table().rename_columns(rows.columns)
