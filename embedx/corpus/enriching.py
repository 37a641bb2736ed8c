"""The user's own table, with numbers from a model added as columns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from embedx.corpus.cleaning import words_of
from embedx.corpus.recipes import Interactions, Recipe, Sequences, TagSets, Text
from embedx.corpus.tagging import split_cells
from embedx.datasets import sql
from embedx.datasets.rows import Rows
from embedx.datasets.tags import suggest_separator
from embedx.embedding.model import Model, unit
from embedx.embedding.tagged import OUTCOMES, Tagged
from embedx.errors import EmbedxError
from embedx.files import unique_name
from embedx.progress import Progress, Step

_BATCH_CELLS = 2_000_000


class Added(NamedTuple):
    names: list[str]
    values: np.ndarray  # a row for each of the model's items


def enriched(rows: Rows, recipe: Recipe, model: Model, added: Added, progress: Progress) -> pa.RecordBatchReader:
    """Every row, as typed and in order. The new cells are empty for rows that are filtered out or hold no known item.

    A row of text or tags gets the mean of its items. An interaction gets its question's vector without the outcome,
    which another model must not be told.
    """
    table, names = rows.table, list(rows.table.columns)
    for name in added.names:
        names.append(unique_name(name, names))
    kinds = [pa.large_string()] * len(table.columns) + [pa.float32()] * len(added.names)
    keys = rows.query(**_keys(rows, recipe))
    query = f"""SELECT {", ".join(table.fields.values())}, k.key, k.tags FROM {table.sql} t
        LEFT JOIN {keys} k ON t.file_row_number = k.place ORDER BY t.file_row_number"""
    column = recipe.column if isinstance(recipe, TagSets) else recipe.tags if isinstance(recipe, Interactions) else None
    separator = column and (getattr(recipe, "separator", None) or suggest_separator(rows, column))

    def batches() -> Iterator[pa.RecordBatch]:
        done, size = 0, max(_BATCH_CELLS // len(names), 1)
        for whole in sql.stream(rows.database, query, "Matching the rows", progress):
            for batch in (whole.slice(start, size) for start in range(0, len(whole), size)):
                tags = split_cells("", batch["tags"], separator) if separator else [()] * len(batch)
                pairs = list(zip(batch["key"].to_pylist(), tags, strict=True))
                distinct = {pair: i for i, pair in enumerate(dict.fromkeys(pairs))}
                values = np.array([_values(model, recipe, added, *pair) for pair in distinct], np.float32)
                cells = [pa.array(own, mask=np.isnan(own)) for own in values[[distinct[pair] for pair in pairs]].T]
                yield pa.RecordBatch.from_arrays([c.cast(pa.large_string()) for c in batch.columns[:-2]] + cells, names)
                progress(Step("Adding the columns", (done := done + len(batch)) / table.rows))

    return pa.RecordBatchReader.from_batches(pa.schema(zip(names, kinds, strict=True)), batches())


def _phrased(model: Model, words: list[str]) -> list[str]:
    joined = list[str]()
    for word in words:
        if joined and model.vocabulary.rows_of([f"{joined[-1]}_{word}"]):
            joined[-1] += f"_{word}"
        else:
            joined.append(word)
    return joined


def _keys(rows: Rows, recipe: Recipe) -> dict[str, str]:
    if isinstance(recipe, TagSets):
        return {"key": "''", "tags": rows.cell(recipe.column)}
    if isinstance(recipe, Text):
        return {"key": rows.text(recipe.columns), "tags": "''"}
    assert isinstance(recipe, Sequences)
    return {"key": rows.cell(recipe.item), "tags": rows.cell(recipe.tags) if recipe.tags else "''"}


def _values(model: Model, recipe: Recipe, added: Added, key: str | None, tags: tuple[str, ...]) -> np.ndarray:
    nothing, is_vectors = np.full(len(added.names), np.nan), added.values is model.vectors
    if key is None:
        return nothing
    if isinstance(recipe, Interactions):
        question = Tagged(tags, item=key if recipe.own_id or not recipe.tags else None)
        if is_vectors and model.parts:
            vector = model.parts.compose(np.array(question.parts, object)) if question.parts else None
            return nothing if vector is None else vector
        items = [question._replace(outcome=outcome).label for outcome in OUTCOMES]
    elif model.of_documents:
        if not is_vectors:
            raise EmbedxError("Documents have no progression to add. Add their vectors instead.")
        vector = model.document(key)
        return nothing if vector is None else unit(vector)
    else:
        items = (
            words_of(key, recipe.cleaning)
            if isinstance(recipe, Text)
            else list(tags)
            if isinstance(recipe, TagSets)
            else [key]
        )
    found = model.vocabulary.rows_of(
        _phrased(model, items) if isinstance(recipe, Text) and recipe.cleaning.phrases else items
    )
    return added.values[found].mean(axis=0) if found else nothing
