"""Follow a recipe."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from embedx.corpus.corpus import Corpus, map_sentences, release
from embedx.corpus.draft import Draft
from embedx.corpus.interactions import write_interactions
from embedx.corpus.marks import apply_marking, outcome_values
from embedx.corpus.recipes import Marking, Recipe, Sequences, Text
from embedx.corpus.selecting import select
from embedx.corpus.sequences import write_sequences
from embedx.corpus.tag_sets import write_tag_sets
from embedx.corpus.text import write_text
from embedx.datasets.joins import check_join
from embedx.datasets.outcomes import full_mark
from embedx.datasets.roles import suggest_outcome
from embedx.datasets.rows import Rows
from embedx.datasets.table import Table
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError
from embedx.progress import Progress, Step, silent

_BLOCK_SENTENCES = 1 << 16
_WRITERS: dict[str, Callable[[Rows, Any, Path, Progress], Draft]] = {
    "text": write_text,
    "documents": write_text,
    "sequences": write_sequences,
    "results": write_sequences,
    "interactions": write_interactions,
    "tags": write_tag_sets,
}
_UNIFORM = (
    "Everyone did the same items in the same order, so these sentences teach only that order. "
    "Where there are marks, similarity by results says more: which items the same students got right."
)


def build_corpus(table: Table, joined: Table | None, recipe: Recipe, folder: Path, progress: Progress = silent) -> None:
    """Write the corpus into the empty `folder`. `joined` is the table that the recipe's join names."""
    progress(Step("Choosing the rows"))
    with select(table, recipe, joined) as rows:
        if isinstance(recipe, Sequences):
            recipe = _marked(rows, recipe)
        if recipe.join and joined:
            check_join(rows, joined, recipe.join.left, recipe.join.right)
        draft = _WRITERS[recipe.kind](rows, recipe, folder, progress)
    tokens, offsets = map_sentences(folder)
    support = draft.counts - _count_alone(tokens, offsets, len(draft.counts))
    if not support.any() and not draft.documents:
        raise EmbedxError(draft.all_alone)
    cleaning = recipe.cleaning if isinstance(recipe, Text) else None
    vocabulary = Vocabulary(draft.items, draft.counts, support, draft.details, draft.label, cleaning, draft.parts)
    left_out = {reason: number for reason, number in rows.left_out.items() if number}
    notes = rows.notes + [_UNIFORM] * draft.uniform
    Corpus(
        tokens,
        offsets,
        vocabulary,
        draft.unordered,
        left_out,
        notes,
        draft.method,
        draft.uniform,
        None,
        draft.documents,
    ).save(folder)


def _marked(rows: Rows, recipe: Sequences) -> Sequences:
    """Read the outcomes. For plain sequences, a column that clearly holds them gives the share correct unasked."""
    if recipe.marking:
        marking, values = recipe.marking, outcome_values(rows, recipe.marking.column)
    else:
        column = suggest_outcome(rows.table.head(20_000))
        if column is None or column in map(rows.column, (recipe.item, recipe.group)):
            return recipe
        marking, values = Marking(column), outcome_values(rows, column)
        if full_mark(values) != 1:
            return recipe  # what such marks are out of is for the user to confirm
    apply_marking(rows, marking, values, strict=recipe.kind != "sequences")
    return replace(recipe, marking=marking)


def _count_alone(tokens: np.ndarray, offsets: np.ndarray, size: int) -> np.ndarray:
    """How often each token is a sentence by itself."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(offsets), _BLOCK_SENTENCES):
        block = offsets[start : start + _BLOCK_SENTENCES + 1]
        np.add.at(counts, tokens[block[:-1][np.diff(block) == 1]], 1)
        release(tokens, offsets)
    return counts
