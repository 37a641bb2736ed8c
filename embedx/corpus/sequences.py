"""The Sequences and Results recipes: the IDs in a homework, a student's history or a basket are a sentence."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.corpus import SCORES_FILE, map_sentences
from embedx.corpus.details import label_of
from embedx.corpus.draft import Draft
from embedx.corpus.events import Events
from embedx.corpus.marks import note_uneven_scales
from embedx.corpus.recipes import Results, Sequences
from embedx.corpus.tagging import split_cells
from embedx.datasets.rows import Rows
from embedx.embedding.tagged import Tagged
from embedx.errors import quoted
from embedx.files import unique_name
from embedx.progress import Progress

SHARE_CORRECT = "share correct"
_SAMPLE_TOKENS = 500_000


def write_sequences(rows: Rows, recipe: Sequences, folder: Path, progress: Progress) -> Draft:
    events, by_results = Events(rows, recipe, progress), isinstance(recipe, Results)
    score = (
        ", coalesce(score, 'nan'::FLOAT) AS score FROM kinds JOIN marks USING (value)" if by_results else " FROM kinds"
    )
    tokens = f"(SELECT item, value, id {score} JOIN items USING (item))"
    events.write(folder, tokens, **({"score": SCORES_FILE} if by_results else {}))
    items = rows.database.sql("SELECT item, n FROM items ORDER BY id").to_arrow_table()
    details, parts = events.details(), None
    if recipe.marking:
        note_uneven_scales(rows, recipe.marking)
        details[unique_name(SHARE_CORRECT, details)] = share_correct(rows, "items", "kinds JOIN items USING (item)")
    if recipe.tags and not by_results:
        tagged = zip(
            split_cells(recipe.tags, events.detail(recipe.tags), recipe.separator),
            items["item"].to_pylist(),
            strict=True,
        )
        parts = arrays.from_lists([Tagged(tags, item=item).parts for tags, item in tagged])
    return Draft(
        items["item"].combine_chunks(),
        arrays.to_numpy(items["n"]),
        details,
        all_alone(recipe),
        recipe.unordered,
        parts,
        label_of(recipe.label, details),
        method="results" if by_results else "sentences",
        uniform=not by_results and is_uniform(folder, np.arange(len(items)), recipe.unordered),
    )


def all_alone(recipe: Sequences) -> str:
    return (
        f"Every {quoted(recipe.group)} has only one row, so no two items are ever seen together. "
        "Group by a column whose values repeat, such as the student or the homework."
    )


def share_correct(rows: Rows, ids: str, answers: str) -> pa.Array:
    """For each id, the mean score of its answers, partial credit included. `answers` joins `kinds` to the ids."""
    shares = f"""SELECT id, sum(kinds.n * score) / sum(kinds.n) AS share
        FROM {answers} JOIN marks ON kinds.value = marks.value WHERE score NOTNULL GROUP BY id"""
    query = f"SELECT printf('%.2f', share) AS share FROM {ids} LEFT JOIN ({shares}) USING (id) ORDER BY id"
    return rows.database.sql(query).to_arrow_table()["share"].combine_chunks()


def is_uniform(folder: Path, item_of: np.ndarray, unordered: bool) -> bool:
    """Did nearly every group hold nearly all the items, in the same order? Then sentences teach only that order."""
    (tokens, offsets), items = map_sentences(folder), int(item_of.max()) + 1
    offsets = offsets[: np.searchsorted(offsets, _SAMPLE_TOKENS, "right")]
    if len(offsets) < 4 or items < 3:
        return False
    tokens, owners = item_of[tokens[: offsets[-1]]], np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    if np.median(np.bincount(np.unique(owners * items + tokens) // items)) < 0.8 * items:
        return False
    steps = (owners[1:] == owners[:-1]) & (tokens[1:] != tokens[:-1])
    pairs, uses = np.unique((tokens[:-1] * items + tokens[1:])[steps], return_counts=True)
    usual = np.zeros(items, np.int64)  # how often each item is followed by its commonest successor
    np.maximum.at(usual, pairs // items, uses)
    return unordered or bool(usual.sum() >= 0.8 * uses.sum())
