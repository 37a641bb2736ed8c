"""The Text and Documents recipes: the words of a row are a sentence."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.cleaning import check_spaces
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE, token_blocks
from embedx.corpus.details import commonest_values
from embedx.corpus.documents import with_documents
from embedx.corpus.draft import Draft
from embedx.corpus.phrases import Block, Phrases
from embedx.corpus.recipes import Documents, Text
from embedx.corpus.words import Chunks, Lexicon, cut
from embedx.datasets.rows import Rows
from embedx.errors import EmbedxError, listing
from embedx.parallel import map_ahead
from embedx.progress import Progress, Step

_BATCH_ROWS = 4096


def write_text(rows: Rows, recipe: Text, folder: Path, progress: Progress) -> Draft:
    if not recipe.columns:
        raise EmbedxError("Choose at least one column that holds text.")
    check_spaces(first_texts(rows, recipe, 200), recipe.cleaning)
    described = [] if isinstance(recipe, Documents) else [rows.column(column) for column in recipe.details or ()]
    lexicon, phrases = Lexicon(recipe.cleaning), None

    def encoded(label: str) -> Iterator[tuple[pa.RecordBatch, Block]]:
        seen, batches = 0, _batches(rows, recipe, described)
        cuts = map_ahead(lambda own: (own.drop_columns("text"), cut(own["text"], recipe.cleaning)), batches)
        for batch, block in _encoded(cuts, lexicon):
            yield batch, phrases.join(*block) if phrases else block
            seen += len(batch)
            progress(Step(label, seen / rows.count()))

    if recipe.cleaning.phrases:
        phrases = Phrases(lexicon, (block for _, block in encoded("Finding phrases")))
    tallies, wordless = _write(encoded("Splitting the text into words"), folder, len(described))
    words = phrases.words if phrases else lexicon.words
    if not len(words):
        raise EmbedxError(f"There are no words in {listing(list(recipe.columns))}. Choose a column that holds text.")
    order, counts = _renumber(folder / TOKENS_FILE, len(words))
    details = {}
    for column, found in zip(described, tallies, strict=True):
        rows.database.register("tallies", pa.concat_tables(found))
        details[column] = commonest_values(rows.database, "tallies", len(words)).take(arrays.from_numpy(order))
    rows.left_out["no words"] = len(wordless)
    draft = Draft(
        words.take(arrays.from_numpy(order)),
        counts,
        details,
        "No row has two words, so no two words are ever seen together. Choose a column of sentences, "
        "with spaces between the words, or treat the values as IDs in groups.",
    )
    return with_documents(draft, rows, recipe, wordless) if isinstance(recipe, Documents) else draft


def _write(
    blocks: Iterator[tuple[pa.RecordBatch, Block]], folder: Path, details: int
) -> tuple[list[list[pa.Table]], np.ndarray]:
    """Returns each detail's tallies by word, and the places of the rows without words."""
    tallies: list[list[pa.Table]] = [[] for _ in range(details)]
    wordless = []
    with (folder / TOKENS_FILE).open("wb") as tokens, (folder / OFFSETS_FILE).open("wb") as offsets:
        offsets.write(np.zeros(1, np.int64).data)
        for batch, (ids, lengths) in blocks:
            offsets.write((tokens.tell() // 4 + np.cumsum(lengths[lengths > 0])).data)
            tokens.write(ids.data)
            for found, values in zip(tallies, batch.columns[1:], strict=True):
                found.append(_tally(ids, lengths, values))
            wordless.append(arrays.to_numpy(batch["place"])[lengths == 0])
    return tallies, np.concatenate(wordless)


def first_texts(rows: Rows, recipe: Text, most: int) -> list[str]:
    """The starts of the first rows that have words, as typed."""
    texts = rows.query(text=f"left({rows.text(recipe.columns)}, 1000)")
    query = rf"SELECT text FROM (FROM {texts} WHERE regexp_matches(text, '[\pL\pN]') LIMIT {most}) ORDER BY place"
    return [text for (text,) in rows.database.execute(query).fetchall()]


def _batches(rows: Rows, recipe: Text, described: list[str]) -> pa.RecordBatchReader:
    """The place and text of each row, then its details."""
    selected = rows.query(
        text=rows.text(recipe.columns), **{f"d{i}": rows.cell(column) for i, column in enumerate(described)}
    )
    order = "ORDER BY place" if recipe.join or rows.count() < rows.table.rows else ""  # a bare scan keeps it anyway
    return rows.database.sql(f"FROM {selected} {order}").to_arrow_reader(_BATCH_ROWS)


def _encoded(cuts: Iterable[tuple[pa.RecordBatch, Chunks]], lexicon: Lexicon) -> Iterator[tuple[pa.RecordBatch, Block]]:
    """Encode in waves that grow with the vocabulary, which keeps the total cost linear."""
    batches, wave = [], []
    for batch, chunks in cuts:
        batches.append(batch)
        wave.append(chunks)
        if sum(len(c.distinct) + len(c.codes) // 16 for c in wave) > 2 * len(lexicon.chunks):
            yield from zip(batches, lexicon.encode(wave), strict=True)
            batches, wave = [], []
    yield from zip(batches, lexicon.encode(wave), strict=True)


def _tally(ids: np.ndarray, lengths: np.ndarray, values: pa.Array) -> pa.Table:
    each = values.take(arrays.from_numpy(np.repeat(np.arange(len(lengths)), lengths)))
    pairs = pa.table({"id": arrays.from_numpy(ids), "value": each})
    return pairs.group_by(["id", "value"]).aggregate([([], "count_all")]).rename_columns({"count_all": "n"})


def _renumber(path: Path, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Rewrite the tokens so that the commonest word is 0. Returns the old ids in the new order, and their counts."""
    counts = np.zeros(size, np.int64)
    for block in token_blocks(path):
        counts += np.bincount(block, minlength=size)
    order = np.argsort(-counts, kind="stable")
    renumbered = np.argsort(order).astype(np.int32)
    order = order[: np.count_nonzero(counts)]  # a word may now occur only inside phrases
    with path.open("r+b") as file:
        for block in token_blocks(path):
            file.write(renumbered[block].data)
    return order, counts[order]
