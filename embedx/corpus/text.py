"""The Text recipe: the words of a row are a sentence."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa

from embedx import arrays
from embedx.corpus.corpus import OFFSETS_FILE, TOKENS_FILE, token_blocks
from embedx.corpus.details import commonest_values
from embedx.corpus.draft import Draft
from embedx.corpus.recipes import Text
from embedx.corpus.words import Chunks, Lexicon, cut
from embedx.datasets.selection import Rows
from embedx.errors import EmbedxError, listing
from embedx.progress import Progress, Step

_BATCH_ROWS = 4096


def write_text(rows: Rows, recipe: Text, folder: Path, progress: Progress) -> Draft:
    if not recipe.columns:
        raise EmbedxError("Choose at least one column that holds text.")
    described = [rows.column(column) for column in recipe.details or ()]
    tallies: list[list[pa.Table]] = [[] for _ in described]
    lexicon, total = Lexicon(), rows.count()
    seen = wordless = 0
    with (folder / TOKENS_FILE).open("wb") as tokens, (folder / OFFSETS_FILE).open("wb") as offsets:
        offsets.write(np.zeros(1, np.int64).data)
        for batch, (ids, lengths) in _encoded(_cut_ahead(_batches(rows, recipe, described)), lexicon):
            offsets.write((tokens.tell() // 4 + np.cumsum(lengths[lengths > 0])).data)
            tokens.write(ids.data)
            for found, values in zip(tallies, batch.columns, strict=True):
                found.append(_tally(ids, lengths, values))
            seen, wordless = seen + len(lengths), wordless + int((lengths == 0).sum())
            progress(Step("Splitting the text into words", seen / total))
    if not len(lexicon.words):
        raise EmbedxError(f"There are no words in {listing(list(recipe.columns))}. Choose a column that holds text.")
    order, counts = _renumber(folder / TOKENS_FILE, len(lexicon.words))
    details = {}
    for column, found in zip(described, tallies, strict=True):
        rows.database.register("tallies", pa.concat_tables(found))
        details[column] = commonest_values(rows.database, "tallies", len(order)).take(arrays.from_numpy(order))
    return Draft(
        lexicon.words.take(arrays.from_numpy(order)),
        counts,
        details,
        {"no words": wordless},
        "No row has two words, so no two words are ever seen together. Choose a column of sentences, "
        "with spaces between the words, or treat the values as IDs in groups.",
    )


def _batches(rows: Rows, recipe: Text, described: list[str]) -> pa.RecordBatchReader:
    """The text of each row, then its details."""
    text = f"concat_ws(' ', {', '.join(rows.raw(column) for column in recipe.columns)})"
    selected = rows.query(text=text, **{f"d{i}": rows.cell(column) for i, column in enumerate(described)})
    order = "ORDER BY place" if recipe.join else ""  # only a join disturbs the file's order
    return rows.database.sql(f"SELECT * EXCLUDE (place) FROM {selected} {order}").to_arrow_reader(_BATCH_ROWS)


def _cut_ahead(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[pa.RecordBatch, Chunks]]:
    """Cut the next batches on other cores while the caller works on this one."""
    waiting: deque[Future[tuple[pa.RecordBatch, Chunks]]] = deque()
    with ThreadPoolExecutor(2) as pool:
        for batch in batches:
            waiting.append(pool.submit(lambda b: (b.drop_columns("text"), cut(b["text"])), batch))
            if len(waiting) > 2:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _encoded(
    cuts: Iterable[tuple[pa.RecordBatch, Chunks]], lexicon: Lexicon
) -> Iterator[tuple[pa.RecordBatch, tuple[np.ndarray, np.ndarray]]]:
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
    with path.open("r+b") as file:
        for block in token_blocks(path):
            file.write(renumbered[block].data)
    return order, counts[order]
