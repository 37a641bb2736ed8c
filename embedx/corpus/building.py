"""Follow a recipe."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx.corpus.corpus import Corpus, map_sentences, release
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import Recipe, Sequences, Text
from embedx.corpus.sequences import write_sequences
from embedx.corpus.text import write_text
from embedx.datasets.roles import hinted
from embedx.datasets.selection import Rows
from embedx.embedding.vocabulary import Vocabulary
from embedx.errors import EmbedxError, quoted
from embedx.progress import Progress, silent

_BLOCK_SENTENCES = 1 << 16


def build_corpus(rows: Rows, recipe: Recipe, folder: Path, progress: Progress = silent) -> None:
    """Write the corpus into the empty `folder`. `rows` are already joined and filtered as the recipe says."""
    draft = _write(rows, recipe, folder, progress)
    left_out = {"filtered out": rows.table.rows - rows.count() if recipe.where else 0} | draft.left_out
    tokens, offsets = map_sentences(folder)
    support = draft.counts - _count_alone(tokens, offsets, len(draft.counts))
    if not support.any():
        raise EmbedxError(draft.all_alone)
    vocabulary = Vocabulary(
        draft.items,
        draft.counts,
        support,
        draft.details,
        _label(recipe, draft.details),
        words=isinstance(recipe, Text),
        parts=draft.parts,
    )
    left_out = {reason: number for reason, number in left_out.items() if number}
    Corpus(tokens, offsets, vocabulary, draft.unordered, left_out, rows.notes + draft.notes).save(folder)


def _count_alone(tokens: np.ndarray, offsets: np.ndarray, size: int) -> np.ndarray:
    """How often each token is a sentence by itself."""
    counts = np.zeros(size, np.int64)
    for start in range(0, len(offsets), _BLOCK_SENTENCES):
        block = offsets[start : start + _BLOCK_SENTENCES + 1]
        np.add.at(counts, tokens[block[:-1][np.diff(block) == 1]], 1)
        release(tokens, offsets)
    return counts


def _write(rows: Rows, recipe: Recipe, folder: Path, progress: Progress) -> Draft:
    if isinstance(recipe, Sequences):
        return write_sequences(rows, recipe, folder, progress)
    assert isinstance(recipe, Text)
    return write_text(rows, recipe, folder, progress)


def _label(recipe: Recipe, details: dict[str, pa.Array]) -> str | None:
    if recipe.label is None:
        # "chapter name" names a chapter: an item's name is mostly its own.
        own = [name for name in hinted(list(details), "name") if _mostly_distinct(details[name].drop_null())]
        return own[0] if own and not isinstance(recipe, Text) else None
    if recipe.label and recipe.label not in details:
        raise EmbedxError(f"{quoted(recipe.label)} is not among the item details. Add it there to use it as the name.")
    return recipe.label or None


def _mostly_distinct(values: pa.Array) -> bool:
    return len(values.unique()) > len(values) / 2
